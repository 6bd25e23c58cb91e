// A thread's running sums of a filter's terms.
//
// The roundings of like terms do not cancel: a moving average of a constant is off by about 1e-8
// for each term in single precision. So a long filter's terms are added in groups, and then the
// groups.
#pragma once

#include "cuda/kernels/lanes.cuh"
#include "cuda/kernels/long_sums.hpp"

namespace cisoid::kernels {

// The caller adds StepTerms terms to each of `recent`, and then calls end_step.
template <typename T, int Count, int StepTerms, bool IsLong>
class FilterSums {
 public:
  Lanes<T, Count> recent = {};

  CISOID_INLINE void end_step() {
    if constexpr (IsLong) {
      if (++steps_ * StepTerms < terms_in_group) return;
      earlier_ = total();
      recent = {};
      steps_ = 0;
    }
  }

  CISOID_INLINE Lanes<T, Count> total() const {
    Lanes<T, Count> sums = recent;
    CISOID_UNROLL
    for (int k = 0; k < Count; ++k) {
      if constexpr (IsLong) sums[k] = earlier_[k] + recent[k];
    }
    return sums;
  }

 private:
  Lanes<T, Count> earlier_ = {};
  int steps_ = 0;
};

}  // namespace cisoid::kernels
