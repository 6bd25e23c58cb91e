// The innermost loops of a matrix product, on real numbers in the cache.
#pragma once

#include "cpu/parts.hpp"

namespace cisoid::cpu {

// The rows whose sums are in registers together.
inline constexpr int product_rows = 6;

// One or two products of a left panel and a right one, added up. A part of a complex product is
// two such terms.
//
// Element (i, t) of a left panel is at i * row_stride + t * depth_stride. A right panel is a run of
// strips of `strip_width` columns, each row-major and `depth` long. The last may be narrower.
// Or, if it has a `right_pitch`, it is row-major as a whole.
template <typename T>
struct PanelProduct {
  const T* left[2];
  const T* right[2];
  int terms;
  bool negates_first;  // Of two terms.
  int64_t rows;
  int64_t columns;  // Whole vectors, as is strip_width.
  int64_t depth;
  int64_t row_stride;
  int64_t depth_stride;
  int64_t strip_width;
  int64_t right_pitch;
  T* sums;    // Row-major.
  bool adds;  // To the sums that are there.
};

template <typename T>
struct MatmulKernels {
  int lanes;
  int widest_strip;
  void (*multiply)(const PanelProduct<T>&);
  // For few columns, of any number. It puts the depth in the lanes, so depth_stride is 1, and a
  // right panel has each column's whole depth in turn.
  void (*take_dots)(const PanelProduct<T>&);
};

template <typename T>
MatmulKernels<T> matmul_kernels();
template <>
MatmulKernels<float> matmul_kernels();
template <>
MatmulKernels<double> matmul_kernels();

}  // namespace cisoid::cpu
