// The layouts of a real transform of 2 m samples, which runs as a complex one of m points.
//
// Samples 2 j and 2 j + 1 are the parts of point j. With Z their transform, a = Z[k],
// b = conj(Z[m - k]) and u = -i exp(-i pi k / m) / 2, the samples' own bins are
//   X[k] = (a + b) / 2 + u (a - b),    X[m - k] = conj((a + b) / 2 - u (a - b)).
// A thread finds both for each of its points below m / 2, so only the upper half of Z goes through
// shared memory. With conj(u), the same step leads from bins 0 to m back to a Z, whose inverse
// transform is the real part of theirs.
#pragma once

#include "cuda/kernels/row_share.cuh"

namespace cisoid::kernels {

template <typename Params, typename F>
struct RealSamples {
  using Value = typename Params::Real;
  static constexpr int size = 2 * F::count * F::radix;

  template <bool Once>
  static CISOID_INLINE void for_each(const RowShare<Params>& share, auto visit) {
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      if (Once && !F::has(share.thread, b)) continue;
      visit(2 * b * F::radix, Spread<2 * F::radix, 2, 2 * F::in_row>(),
            share.at(2 * F::number(share.thread, b)));
    }
  }

  static CISOID_INLINE F to_fragment(const auto& /*share*/, const Lanes<Value, size>& values) {
    F x;
    CISOID_UNROLL
    for (int k = 0; k < size / 2; ++k)
      x.butterflies[k / F::radix][k % F::radix] = {values[2 * k], values[2 * k + 1]};
    return x;
  }

  static CISOID_INLINE Lanes<Value, size> from_fragment(const auto& /*share*/, const F& x) {
    Lanes<Value, size> values;
    CISOID_UNROLL
    for (int k = 0; k < size / 2; ++k) {
      values[2 * k] = x.butterflies[k / F::radix][k % F::radix].re;
      values[2 * k + 1] = x.butterflies[k / F::radix][k % F::radix].im;
    }
    return values;
  }
};

// For each butterfly, its own `lower` bins and then their mirror images, both in rising order. At
// an odd radix two threads find the middle pair. At an even one, bin m / 2 is one more value, of
// the row's first thread.
template <typename Params, typename F>
class RealBins {
  using Real = typename Params::Real;
  static constexpr int lower = (F::radix + 1) / 2;
  static constexpr int upper = F::radix / 2;
  static constexpr bool is_even = lower == upper;

 public:
  using Value = Complex<Real>;
  static constexpr int size = 2 * F::count * lower + (is_even ? 1 : 0);

  template <bool Once>
  static CISOID_INLINE void for_each(const RowShare<Params>& share, auto visit) {
    constexpr int count = Once ? upper : lower;
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      if (Once && !F::has(share.thread, b)) continue;
      const unsigned j = F::number(share.thread, b);
      visit(own(b, 0), Spread<lower, 1, F::in_row>(), share.at(j));
      visit(mirror(b, count - 1), Mirrored<count>(),
            share.at(Params::length - j - (count - 1) * F::in_row));
    }
    if constexpr (is_even || Once) {
      if (share.thread == 0)
        visit(is_even ? size - 1 : mirror(0, upper), Spread<1, 1, 0>(),
              share.at(lower * F::in_row));
    }
  }

  static CISOID_INLINE Lanes<Value, size> from_fragment(const RowShare<Params>& share, const F& z) {
    barrier();
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      if (!F::has(share.thread, b)) continue;
      CISOID_UNROLL
      for (int r = upper; r < F::radix; ++r)
        slot(share, F::number(share.thread, b) + (r - upper) * F::in_row) = z.butterflies[b][r];
    }
    if (share.thread == 0) slot(share, lower * F::in_row) = z.butterflies[0][0];
    barrier();

    Lanes<Value, size> bins;
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      const unsigned j = F::number(share.thread, b);
      const Value first = first_factor(j);
      CISOID_UNROLL
      for (int r = 0; r < lower; ++r) {
        bins[own(b, r)] = z.butterflies[b][r];
        bins[mirror(b, r)] = slot(share, (lower - r) * F::in_row - j);
        combine<false>(bins[own(b, r)], bins[mirror(b, r)], first, r);
      }
    }
    if constexpr (is_even) bins[size - 1] = math::conj(z.butterflies[0][lower]);
    // With -0 there, a negative bin's angle would be -pi.
    if (share.thread == 0) bins[own(0, 0)].im = bins[mirror(0, 0)].im = 0;
    return bins;
  }

  static CISOID_INLINE F to_fragment(const RowShare<Params>& share, Lanes<Value, size> bins) {
    if (share.thread == 0) {
      bins[own(0, 0)] = {2 * bins[own(0, 0)].re, 0};
      bins[mirror(0, 0)] = {2 * bins[mirror(0, 0)].re, 0};
    }
    F z;
    barrier();
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      const unsigned j = F::number(share.thread, b);
      const Value first = first_factor(j);
      CISOID_UNROLL
      for (int r = 0; r < lower; ++r) {
        combine<true>(bins[own(b, r)], bins[mirror(b, r)], first, r);
        z.butterflies[b][r] = bins[own(b, r)];
        if (F::has(share.thread, b)) slot(share, (lower - r) * F::in_row - j) = bins[mirror(b, r)];
      }
    }
    if (is_even && share.thread == 0) slot(share, 0) = math::conj(bins[size - 1]);
    barrier();
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      CISOID_UNROLL
      for (int r = lower; r < F::radix; ++r)
        z.butterflies[b][r] = slot(share, F::number(share.thread, b) + (r - upper) * F::in_row);
    }
    return z;
  }

 private:
  // A type of its own gives each call of a visitor its own copy, which is then sure to be inlined.
  template <int Count>
  struct Mirrored : Spread<Count, 1, F::in_row> {};

  static constexpr int own(int b, int r) { return 2 * b * lower + r; }
  static constexpr int mirror(int b, int r) { return 2 * (b + 1) * lower - 1 - r; }

  // Slot s is for point upper * in_row + s.
  static CISOID_INLINE Value& slot(const RowShare<Params>& share, unsigned s) {
    return shared_memory<Value>()[Params::interleaved
                                      ? s * Params::rows_per_block + share.row_in_block
                                      : share.row_in_block * Params::mirror_pitch + s];
  }

  // u for the first point of butterfly j.
  static CISOID_INLINE Value first_factor(unsigned j) {
    const Value w = unit_phasor(static_cast<Real>(j) * (Real{-1} / Params::length));
    return {w.im / 2, w.re / -2};
  }

  template <bool Inverse>
  static CISOID_INLINE void combine(Value& low, Value& high, Value first, int r) {
    constexpr Roots<Value, 2 * F::radix> roots;
    constexpr Real half = 0.5;
    const Value u = r == 0 ? first : first * Value{roots.at[r].re, roots.at[r].im};
    const Value sum = low + math::conj(high);
    const Value turned = twiddled<Inverse>(low - math::conj(high), u);
    low = sum * half + turned;
    high = math::conj(sum * half - turned);
  }
};

}  // namespace cisoid::kernels
