// Transform passes and filters, compiled for each vector set. No lane of a pass meets another.
#include "cpu/kernels.hpp"
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/signal.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using math::Complex;

template <typename T>
using Vector = hn::Vec<hn::ScalableTag<T>>;
template <typename T>
constexpr int64_t lanes = hn::MaxLanes(hn::ScalableTag<T>());

template <typename V>
HWY_INLINE V splat(V /*like*/, double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

#include "math/butterflies.inl"

template <typename T>
struct Point {
  Vector<T> re;
  Vector<T> im;
};

template <typename T>
HWY_INLINE Point<T> load(Parts<T> from, int64_t at) {
  const hn::ScalableTag<T> d;
  return {hn::LoadU(d, from.re + at), hn::LoadU(d, from.im + at)};
}

template <typename T>
HWY_INLINE void store(const Point<T>& point, Parts<T> to, int64_t at) {
  const hn::ScalableTag<T> d;
  hn::StoreU(point.re, d, to.re + at);
  hn::StoreU(point.im, d, to.im + at);
}

template <typename T>
HWY_INLINE Point<T> broadcast(const Complex<T>& z) {
  const hn::ScalableTag<T> d;
  return {hn::Set(d, z.re), hn::Set(d, z.im)};
}

// Bins k and radix - k share their products with the sums and the differences of mirrored points.
// Radix is the same as `radix`, or 0 for one that is not known until run time.
template <int Radix, typename T>
HWY_INLINE void odd_butterfly(Point<T>* x, int radix, const Complex<T>* roots) {
  constexpr int most_pairs = (Radix == 0 ? largest_radix : Radix) / 2;
  const int pairs = Radix == 0 ? radix / 2 : most_pairs;
  Point<T> sums[most_pairs + 1];
  Point<T> differences[most_pairs + 1];
  const Point<T> first = x[0];
#pragma GCC unroll 3
  for (int j = 1; j <= pairs; ++j) {
    sums[j] = point_sum(x[j], x[radix - j]);
    differences[j] = point_difference(x[radix - j], x[j]);
    x[0] = point_sum(x[0], sums[j]);
  }
#pragma GCC unroll 3
  for (int k = 1; k <= pairs; ++k) {
    Point<T> w = broadcast(roots[k]);
    Point<T> even = {first.re + w.re * sums[1].re, first.im + w.re * sums[1].im};
    Point<T> odd = {w.im * differences[1].re, w.im * differences[1].im};
    int turn = k;
#pragma GCC unroll 2
    for (int j = 2; j <= pairs; ++j) {
      turn += turn + k < radix ? k : k - radix;
      w = broadcast(roots[turn]);
      even = {even.re + w.re * sums[j].re, even.im + w.re * sums[j].im};
      odd = {odd.re + w.im * differences[j].re, odd.im + w.im * differences[j].im};
    }
    quarter_butterfly<false>(even, odd);
    x[k] = even;
    x[radix - k] = odd;
  }
}

template <int Radix, bool Twiddle, typename T>
HWY_INLINE void butterflies(Parts<T> from, Parts<T> to, int radix, int64_t stride, int64_t span,
                            const Complex<T>* roots, const Complex<T>* twiddles) {
  for (int64_t q = 0; q < span; q += lanes<T>) {
    if constexpr (Radix == 0) {
      Point<T> x[largest_radix];
      x[0] = load(from, q);
      for (int j = 1; j < radix; ++j) x[j] = load(from, q + j * stride);
      odd_butterfly<0>(x, radix, roots);
      for (int k = 0; k < radix; ++k) {
        store(Twiddle && k > 0 ? twiddled<false>(x[k], broadcast(twiddles[k])) : x[k], to,
              q + k * span);
      }
    } else {
      Point<T> x[Radix];
      CISOID_UNROLL
      for (int j = 0; j < Radix; ++j) x[j] = load(from, q + j * stride);
      if constexpr (Radix % 2 == 0) {
        power_of_two_butterfly<Radix, false>(x);
      } else {
        odd_butterfly<Radix>(x, Radix, roots);
      }
      CISOID_UNROLL
      for (int k = 0; k < Radix; ++k) {
        store(Twiddle && k > 0 ? twiddled<false>(x[k], broadcast(twiddles[k])) : x[k], to,
              q + k * span);
      }
    }
  }
}

template <int Radix, typename T>
HWY_NOINLINE void pass_of(Parts<T> from, Parts<T> to, int radix, int64_t groups, int64_t span,
                          const Complex<T>* roots) {
  butterflies<Radix, false>(from, to, radix, groups * span, span, roots, roots);
  for (int64_t group = 1; group < groups; ++group) {
    butterflies<Radix, true>(from + group * span, to + group * radix * span, radix, groups * span,
                             span, roots, roots + group * (radix - 1));
  }
}

template <typename T>
void pass(Parts<T> from, Parts<T> to, int radix, int64_t groups, int64_t span,
          const Complex<T>* roots) {
  switch (radix) {
    case 2: return pass_of<2>(from, to, radix, groups, span, roots);
    case 3: return pass_of<3>(from, to, radix, groups, span, roots);
    case 4: return pass_of<4>(from, to, radix, groups, span, roots);
    case 5: return pass_of<5>(from, to, radix, groups, span, roots);
    case 7: return pass_of<7>(from, to, radix, groups, span, roots);
    case 8: return pass_of<8>(from, to, radix, groups, span, roots);
    case 16: return pass_of<16>(from, to, radix, groups, span, roots);
    default: return pass_of<0>(from, to, radix, groups, span, roots);
  }
}

template <bool ByPoint, bool ByRow, typename T>
HWY_INLINE void multiply_by(Matrix<T> from, Matrix<T> to, int64_t rows, int64_t width,
                            Matrix<T> factors, const Complex<T>* row_factors) {
  for (int64_t row = 0; row < rows; ++row) {
    const Point<T> row_factor = broadcast(ByRow ? row_factors[row] : Complex<T>{1, 0});
    for (int64_t i = 0; i < width; i += lanes<T>) {
      Point<T> z = load(from.parts, row * from.pitch + i);
      if constexpr (ByPoint) z = twiddled<false>(z, load(factors.parts, row * factors.pitch + i));
      if constexpr (ByRow) z = twiddled<false>(z, row_factor);
      store(z, to.parts, row * to.pitch + i);
    }
  }
}

template <typename T>
void multiply(Matrix<T> from, Matrix<T> to, int64_t rows, int64_t width, Matrix<T> factors,
              const Complex<T>* row_factors) {
  if (factors.parts.re != nullptr && row_factors != nullptr) {
    multiply_by<true, true>(from, to, rows, width, factors, row_factors);
  } else if (factors.parts.re != nullptr) {
    multiply_by<true, false>(from, to, rows, width, factors, row_factors);
  } else if (row_factors != nullptr) {
    multiply_by<false, true>(from, to, rows, width, factors, row_factors);
  } else {
    multiply_by<false, false>(from, to, rows, width, factors, row_factors);
  }
}

// Longer sums are halved, so that their error grows with the logarithm of the length.
constexpr int64_t longest_plain_sum = 64;

template <typename T>
void filter(const T* x, const T* taps, int64_t length, T* y, bool add) {
  const hn::ScalableTag<T> d;
  constexpr int sum_count = filter_outputs * filter_vectors;
  constexpr int64_t width = filter_vectors * lanes<T>;
  Vector<T> sums[sum_count];
  if (length > longest_plain_sum) {
    const int64_t half = length / 2;
    HWY_ALIGN T halves[sum_count * lanes<T>];
    filter(x, taps, half, halves, false);
    filter(x + half * width, taps + half * filter_outputs, length - half, halves, true);
    CISOID_UNROLL
    for (int s = 0; s < sum_count; ++s) sums[s] = hn::Load(d, halves + s * lanes<T>);
  } else {
    CISOID_UNROLL
    for (int s = 0; s < sum_count; ++s) sums[s] = hn::Zero(d);
    for (int64_t k = 0; k < length; ++k, x += width, taps += filter_outputs) {
      CISOID_UNROLL
      for (int s = 0; s < sum_count; ++s) {
        sums[s] = hn::MulAdd(hn::LoadU(d, x + s % filter_vectors * lanes<T>),
                             hn::Set(d, taps[s / filter_vectors]), sums[s]);
      }
    }
  }
  CISOID_UNROLL
  for (int s = 0; s < sum_count; ++s) {
    T* out = y + s * lanes<T>;
    hn::StoreU(add ? sums[s] + hn::LoadU(d, out) : sums[s], d, out);
  }
}

template <typename T>
T dot(const T* a, const T* b, int64_t length) {
  const hn::ScalableTag<T> d;
  constexpr int64_t step = 4 * lanes<T>;
  if (length > longest_plain_sum * step) {
    const int64_t half = round_up(length / 2, step);
    return dot(a, b, half) + dot(a + half, b + half, length - half);
  }
  Vector<T> sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  int64_t i = 0;
  for (; i + step <= length; i += step) {
    CISOID_UNROLL
    for (int s = 0; s < 4; ++s) {
      const int64_t at = i + s * lanes<T>;
      sums[s] = hn::MulAdd(hn::LoadU(d, a + at), hn::LoadU(d, b + at), sums[s]);
    }
  }
  Vector<T> sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; i < length; i += lanes<T>) {
    const auto inside = hn::FirstN(d, length - i);
    sum = hn::MulAdd(hn::IfThenElseZero(inside, hn::LoadU(d, a + i)),
                     hn::IfThenElseZero(inside, hn::LoadU(d, b + i)), sum);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

template <typename T>
constexpr SignalKernels<T> kernels_of = {lanes<T>, pass<T>, multiply<T>, filter<T>, dot<T>};

SignalKernels<float> single_kernels() { return kernels_of<float>; }
SignalKernels<double> double_kernels() { return kernels_of<double>; }

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(single_kernels);
HWY_EXPORT(double_kernels);

template <>
SignalKernels<float> signal_kernels() {
  return HWY_DYNAMIC_DISPATCH(single_kernels)();
}

template <>
SignalKernels<double> signal_kernels() {
  return HWY_DYNAMIC_DISPATCH(double_kernels)();
}

}  // namespace cisoid::cpu
#endif
