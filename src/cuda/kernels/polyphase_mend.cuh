// The tiled filters pad both taps and samples with zeros, and zero times NaN or infinity is NaN. So
// where up and down are 1, each output that is not finite is summed again from its own terms alone.
#pragma once

#include "cuda/kernels/lanes.cuh"

namespace cisoid::kernels {

// It is also false if their total overflows.
template <int Count, typename T>
CISOID_INLINE bool all_finite(const T* values) {
  T total = values[0];
  CISOID_UNROLL
  for (int k = 1; k < Count; ++k) total = total + values[k];
  return !math::isnan(total - total);
}

// `sums` are those of `count` neighbouring outputs, from `first` on.
template <typename Params, typename Point, typename T>
CISOID_INLINE void mend(const Params& params, Point point, Int64 first, T* sums, int count) {
  using Index = typename Params::Index;
  for (Int64 output = first; output < first + count && output < params.outputs; ++output, ++sums) {
    if (all_finite<1>(sums)) continue;
    const Int64 newest = output + params.offset;
    const Int64 end = math::minimum<Int64>(newest + 1, params.samples);
    T sum = {};
    for (Int64 sample = math::maximum<Int64>(newest - params.tap_count + 1, 0); sample < end;
         ++sample) {
      point[Params::rank - 1] = static_cast<Index>(sample);
      sum =
          sum + params.load(Spread<1, 1, 1>(), point, AllLanes())[0] * params.taps[newest - sample];
    }
    *sums = sum;
  }
}

}  // namespace cisoid::kernels
