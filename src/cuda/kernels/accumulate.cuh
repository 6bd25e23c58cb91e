// Pushes a thread's lanes into an accumulator.
//
// Most cards run double precision at 1/64 of the rate of single, so where it loses nothing the
// lanes are first added to each other, in pairs.
#pragma once

#include "cuda/kernels/lanes.cuh"
#include "math/reducers.hpp"

namespace cisoid::kernels {

// add(a, b) must leave its sum in a. Returns the sum of the lanes in the mask, of 2^k in all.
template <typename L, typename T, typename Mask>
CISOID_INLINE T sum_in_pairs(const Lanes<T, L::count>& values, Mask mask, auto add) {
  CISOID_VALUE(sums, T, mask(d) ? values[l] : T{});
  CISOID_UNROLL
  for (int half = L::count / 2; half > 0; half /= 2) {
    CISOID_UNROLL
    for (int l = 0; l < L::count / 2; ++l) {
      if (l < half) add(sums[l], sums[l + half]);
    }
  }
  return sums[0];
}

template <typename Reducer>
inline constexpr bool is_extreme = false;
template <typename T, bool Greatest>
inline constexpr bool is_extreme<math::Extreme<T, Greatest>> = true;

// The first lane must be in the mask, and `position` is its.
// Squares cannot cancel, so their roundings need no making up.
template <typename L, bool AreSquares, typename Reducer, typename T, typename Mask>
CISOID_INLINE void push_lanes(Reducer& accumulator, const Lanes<T, L::count>& values, Mask mask,
                              Int64 position) {
  constexpr bool sums_many = math::is_same<Reducer, math::Sum<T>> && L::count >= 4;
  constexpr bool is_single = math::is_same<math::RealOf<T>, float>;
  if constexpr (sums_many && is_single) {
    T lost = {};
    const T sum = sum_in_pairs<L>(values, mask, [&](T& a, T b) {
      const T both = a + b;
      const T taken = both - a;
      lost = lost + ((a - (both - taken)) + (b - taken));
      a = both;
    });
    // A sum that has left the range of single precision is made again in double.
    if (!math::isnan(lost)) {
      accumulator.push(sum, position);
      accumulator.push(lost, position);
      return;
    }
  }
  if constexpr (is_extreme<Reducer>) {
    // Among the lanes the compiler knows the positions' order, and need not compare them.
    Reducer best = {values[0], 0};
    CISOID_EACH_LANE(if (l > 0 && mask(d)) best.push(values[l], d));
    accumulator.push(best.value, position + best.position);
  } else if constexpr (sums_many && AreSquares && !is_single) {
    accumulator.push(sum_in_pairs<L>(values, mask, [](T& a, T b) { a = a + b; }), position);
  } else {
    CISOID_EACH_LANE(if (mask(d)) accumulator.push(values[l], position + d);
                     if ((l + 1) % math::settle_every == 0 || l + 1 == L::count)
                         accumulator.settle());
  }
}

}  // namespace cisoid::kernels
