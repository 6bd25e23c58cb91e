// a * b + c for the numbers of a recursive filter: real or complex, in single, double or twice
// double precision.
#pragma once

#include "cuda/kernels/lanes.cuh"

namespace cisoid::kernels {

// The unevaluated sum high + low, good to about 32 digits.
struct DoubleDouble {
  double high;
  double low;

  CISOID_INLINE DoubleDouble operator-() const { return {-high, -low}; }
};

template <math::Float T>
CISOID_INLINE T multiply_add(T a, T b, T c) {
  return CISOID_LIBM::fma(a, b, c);
}

CISOID_INLINE DoubleDouble multiply_add(DoubleDouble a, DoubleDouble b, DoubleDouble c) {
  // The compiler would fuse a * b into the sum, whose rounding error would then be unknown.
  const double product = multiply_add(a.high, b.high, 0.0);
  const double sum = product + c.high;
  const double from_c = sum - product;
  double low = multiply_add(a.high, b.high, -product) + c.low;
  low = multiply_add(a.high, b.low, multiply_add(a.low, b.high, low));
  low += (product - (sum - from_c)) + (c.high - from_c);
  const double high = sum + low;
  return {high, low - (high - sum)};
}

template <typename T>
CISOID_INLINE Complex<T> multiply_add(T a, Complex<T> b, Complex<T> c) {
  return {multiply_add(a, b.re, c.re), multiply_add(a, b.im, c.im)};
}

template <typename T>
CISOID_INLINE Complex<T> multiply_add(Complex<T> a, Complex<T> b, Complex<T> c) {
  return multiply_add(a.re, b, multiply_add(a.im, Complex<T>{-b.im, b.re}, c));
}

CISOID_INLINE DoubleDouble widened(double x) { return {x, 0}; }
CISOID_INLINE Complex<DoubleDouble> widened(Complex<double> z) { return {{z.re, 0}, {z.im, 0}}; }

// To double precision, if it has more.
template <typename T>
CISOID_INLINE T rounded(T x) {
  return x;
}
CISOID_INLINE double rounded(DoubleDouble x) { return x.high; }
CISOID_INLINE Complex<double> rounded(Complex<DoubleDouble> z) { return {z.re.high, z.im.high}; }

// Double precision, or complex double.
template <typename T>
using WideOf = math::If<math::ComplexFloat<T>, Complex<double>, double>;

}  // namespace cisoid::kernels
