// Recursive filters on runs of samples. They may work in place, and they move the states on.
//
// Once all of a section's states are subnormal they become zero, so a tail that dies away stays
// quick with no change to the floating-point mode. Those of a faint input are kept.
#pragma once

#include "cpu/fft/lookahead.hpp"
#include "cpu/parts.hpp"
#include "cpu/recurrence/cascade.hpp"

namespace cisoid::cpu {

// Sample t of lane i is at i * lane_stride + t * time_stride. Either the first stride is 1, or the
// second is 1 or -1. `im` is null for a real signal.
template <typename T>
struct Lanes {
  Parts<T> samples;
  int64_t lane_stride = 0;
  int64_t time_stride = 0;

  [[nodiscard]] Lanes from_lane(int64_t lane) const {
    const int64_t offset = lane * lane_stride;
    return {{samples.re + offset, samples.im == nullptr ? nullptr : samples.im + offset},
            lane_stride,
            time_stride};
  }
};

template <typename T>
struct LaneGroup {
  Lanes<T> input;
  Lanes<T> output;  // Null if only the states are wanted.
  int64_t count;
  Parts<double> states;  // State k of lane i is at k * state_pitch + i.
  int64_t state_pitch;
};

template <typename T>
struct RecurrenceKernels {
  int lanes;
  // Filters that many rows side by side, and fetches so many lines from `ahead` meanwhile.
  void (*many_rows)(const Cascade&, const LaneGroup<T>&, Lookahead& ahead, int64_t lines);
  // `work` has room for one_row_work numbers.
  void (*one_row)(const Cascade&, Parts<T> samples, int64_t count, Parts<double> states,
                  double* work);
};

inline int64_t one_row_work(int64_t count, int order) {
  return 3 * (count + Cascade::padding) + order;
}

template <typename T>
RecurrenceKernels<T> recurrence_kernels();
template <>
RecurrenceKernels<float> recurrence_kernels();
template <>
RecurrenceKernels<double> recurrence_kernels();

}  // namespace cisoid::cpu
