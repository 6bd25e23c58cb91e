// The parts of a search for peaks that read every sample.
#pragma once

#include "cpu/parts.hpp"
#include "math/peaks.hpp"

namespace cisoid::cpu {

template <typename T>
struct PeakKernels {
  // Lists each i in [first, last) with x[i - 1] < x[i] >= x[i + 1] and x[i] >= floor. Returns the
  // list's end.
  int64_t* (*list_tops)(const T* x, int64_t first, int64_t last, T floor, int64_t* tops);
  // So many nodes of a pyramid's first level.
  void (*take_extremes)(const T* x, int64_t count, math::Extremes<T>* nodes);
};

template <typename T>
PeakKernels<T> peak_kernels();
template <>
PeakKernels<float> peak_kernels();
template <>
PeakKernels<double> peak_kernels();

}  // namespace cisoid::cpu
