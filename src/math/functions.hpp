// Every operation of backend/op.hpp: the complex ones here, and the real ones by inclusion.
#pragma once

#include "math/numbers.hpp"
#include "math/real_functions.hpp"

namespace cisoid::math {

template <Float T>
CISOID_INLINE Complex<T> make_complex(T re, T im) {
  return {re, im};
}
template <Float T>
CISOID_INLINE T real(Complex<T> z) {
  return z.re;
}
template <Float T>
CISOID_INLINE T imag(Complex<T> z) {
  return z.im;
}
template <Float T>
CISOID_INLINE Complex<T> conj(Complex<T> z) {
  return {z.re, -z.im};
}
template <Float T>
CISOID_INLINE Complex<T> negative(Complex<T> z) {
  return {-z.re, -z.im};
}
template <Float T>
CISOID_INLINE Complex<T> rint(Complex<T> z) {
  return {rint(z.re), rint(z.im)};
}
template <Float T>
CISOID_INLINE T abs(Complex<T> z) {
  return hypot(z.re, z.im);
}

template <Float T>
CISOID_INLINE Complex<T> ldexp(Complex<T> z, Int64 exponent) {
  return {ldexp(z.re, exponent), ldexp(z.im, exponent)};
}

template <Float T>
CISOID_INLINE Complex<T> divide(Complex<T> a, T b) {
  return {a.re / b, a.im / b};
}

// Smith's method, which squares nothing. Operands near the top of the range are halved, so that its
// sums stay finite.
template <Float T>
CISOID_INLINE Complex<T> divide(Complex<T> a, Complex<T> b) {
  if (b.re == 0 && b.im == 0) return divide(a, T{0});
  if (isinf(abs(a.re) + abs(a.im)) || isinf(abs(b.re) + abs(b.im))) {
    a = a * T{0.5};
    b = b * T{0.5};
  }
  if (abs(b.re) < abs(b.im)) {
    a = {a.im, -a.re};
    b = {b.im, -b.re};
  }
  const T ratio = b.im / b.re;
  return divide(Complex<T>{a.re + a.im * ratio, a.im - a.re * ratio}, b.re + b.im * ratio);
}

// Powers of two first bring z to where its magnitude neither overflows nor is subnormal.
template <Float T>
CISOID_INLINE Complex<T> sign(Complex<T> z) {
  if (isinf(z.re) != isinf(z.im)) {
    return isinf(z.re) ? Complex<T>{sign(z.re), 0} : Complex<T>{0, sign(z.im)};
  }
  const Complex<T> w = z * (abs(z.re) + abs(z.im) > 1 ? T{0.5} : T{0x1p60});
  const T magnitude = abs(w);
  return magnitude == 0 ? Complex<T>{0, 0} : divide(w, magnitude);
}

template <Float T>
CISOID_INLINE Complex<T> times_i(Complex<T> z) {
  return {-z.im, z.re};
}
template <Float T>
CISOID_INLINE Complex<T> over_i(Complex<T> z) {
  return {z.im, -z.re};
}

template <Float T>
inline Complex<T> sqrt(Complex<T> z) {
  if (isinf(z.im)) return {abs(z.im), z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  // Scaling by a square keeps abs(z) + abs(z.re) finite and clear of the subnormals.
  const T root_of_scale = abs(z.re) + abs(z.im) > 1 ? T{0.5} : T{0x1p30};
  const Complex<T> w = z * (root_of_scale * root_of_scale);
  const T large = sqrt((abs(w) + abs(w.re)) / 2) / root_of_scale;
  const T small = abs(z.im) / (2 * large);
  if (z.re >= 0) return {large, copysign(small, z.im)};
  return {small, copysign(large, z.im)};
}

// Up to here the real exp, sinh and cosh are finite.
template <Float T>
inline constexpr T exp_limit = is_same<T, float> ? 88 : 709;

// e^x * factor, which may be finite where e^x is not.
template <Float T>
CISOID_INLINE Complex<T> exp_times(T x, Complex<T> factor) {
  const T root = exp(x / 2);
  return factor * root * root;
}

template <Float T>
CISOID_INLINE Complex<T> exp(Complex<T> z) {
  const Complex<T> phasor = {cos(z.im), sin(z.im)};
  if (abs(z.re) > exp_limit<T> && z.im != 0) {
    if (!isinf(z.re) || !isnan(phasor.re)) return exp_times(z.re, phasor);
    return z.re < 0 ? Complex<T>{0, 0} : Complex<T>{z.re, phasor.im};
  }
  const T magnitude = exp(z.re);
  return {magnitude * phasor.re, z.im == 0 ? z.im : magnitude * phasor.im};
}

template <Float T>
inline Complex<T> expm1(Complex<T> z) {
  const Complex<T> whole = exp(z);
  if (abs(z.re) > 1) return {whole.re - 1, whole.im};
  const T half_sine = sin(z.im / 2);
  return {expm1(z.re) * cos(z.im) - 2 * half_sine * half_sine, whole.im};
}

// log(abs(z)), without abs(z): that may overflow or be subnormal, and near the unit circle it has
// lost the digits that the logarithm is made of.
template <Float T>
inline T log_magnitude(Complex<T> z) {
  const T large = maximum(abs(z.re), abs(z.im));
  const T small = minimum(abs(z.re), abs(z.im));
  if (large == 0 || isinf(z)) return log(abs(z));
  if (large > T{0.5} && large < 2) return log1p((large - 1) * (large + 1) + small * small) / 2;
  const T ratio = small / large;
  return log(large) + log1p(ratio * ratio) / 2;
}

template <Float T>
inline Complex<T> log(Complex<T> z) {
  return {log_magnitude(z), arctan2(z.im, z.re)};
}

template <Float T>
inline Complex<T> log2(Complex<T> z) {
  return log(z) * static_cast<T>(1.4426950408889634074);
}
template <Float T>
inline Complex<T> log10(Complex<T> z) {
  return log(z) * static_cast<T>(0.43429448190325182765);
}

template <Float T>
inline Complex<T> log1p(Complex<T> z) {
  if (isinf(z) || abs(z.re) + abs(z.im) > T{0.5}) return log(Complex<T>{z.re + 1, z.im});
  return {log1p(z.re * (2 + z.re) + z.im * z.im) / 2, arctan2(z.im, z.re + 1)};
}

// Small whole exponents multiply, as in NumPy, so that their results are exact where they can be.
template <Float T>
inline Complex<T> power(Complex<T> base, Complex<T> exponent) {
  if (exponent.im == 0 && exponent.re == rint(exponent.re) && abs(exponent.re) < 100) {
    Complex<T> result = {1, 0};
    for (int rest = static_cast<int>(abs(exponent.re)); rest != 0; rest >>= 1) {
      if ((rest & 1) != 0) result = result * base;
      base = base * base;
    }
    return exponent.re < 0 ? divide(Complex<T>{1, 0}, result) : result;
  }
  if (base.re == 0 && base.im == 0 && exponent.re > 0) return {0, 0};
  return exp(exponent * log(base));
}

// Whether an angle has no sine or cosine. As in C, a part of the result that is zero or infinite at
// every angle then keeps that value.
template <Float T>
CISOID_INLINE bool is_no_angle(T angle) {
  return isnan(angle) || isinf(angle);
}

template <Float T>
inline Complex<T> sinh(Complex<T> z) {
  if (z.im == 0) return {sinh(z.re), z.im};
  if (is_no_angle(z.im) && (z.re == 0 || isinf(z.re))) return {z.re, sin(z.im)};
  if (abs(z.re) > exp_limit<T>) {
    return exp_times(abs(z.re), Complex<T>{sign(z.re) * cos(z.im) / 2, sin(z.im) / 2});
  }
  return {sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)};
}

template <Float T>
inline Complex<T> cosh(Complex<T> z) {
  if (z.im == 0) return {cosh(z.re), z.im * copysign(T{1}, z.re)};
  if (is_no_angle(z.im) && z.re == 0) return {cos(z.im), z.re};
  if (abs(z.re) > exp_limit<T>) return sinh(z) * sign(z.re);
  return {cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)};
}

// This and the inverse functions use the identities in Kahan's "Branch cuts for complex elementary
// functions".
template <Float T>
inline Complex<T> tanh(Complex<T> z) {
  if (isinf(z.re) && is_no_angle(z.im)) return {sign(z.re), copysign(T{0}, z.im)};
  if (z.re == 0 && is_no_angle(z.im)) return {z.re, sin(z.im)};
  if (isnan(z.re) && z.im == 0) return z;
  if (abs(z.re) > 22)
    return {copysign(T{1}, z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * abs(z.re))};
  const T tangent = tan(z.im);
  const T secant_squared = 1 + tangent * tangent;
  const T s = sinh(z.re);
  return divide(Complex<T>{secant_squared * sqrt(1 + s * s) * s, tangent},
                1 + secant_squared * s * s);
}

template <Float T>
inline Complex<T> sin(Complex<T> z) {
  return over_i(sinh(times_i(z)));
}
template <Float T>
inline Complex<T> cos(Complex<T> z) {
  return cosh(times_i(z));
}
template <Float T>
inline Complex<T> tan(Complex<T> z) {
  return over_i(tanh(times_i(z)));
}

// Whether 1 is lost beside z squared. The inverse functions then take their asymptotic forms, which
// cannot overflow.
template <Float T>
CISOID_INLINE bool is_far(Complex<T> z) {
  return abs(z.re) > T{0x1p30} || abs(z.im) > T{0x1p30};
}

template <Float T>
CISOID_INLINE T far_arcsin_imag(Complex<T> z) {
  return copysign(log_magnitude(z) + static_cast<T>(0.69314718055994530942), z.im);
}

template <Float T>
inline Complex<T> arcsin(Complex<T> z) {
  if (z.re == 0 && isnan(z.im)) return z;
  if (is_far(z)) return {arctan2(z.re, abs(z.im)), far_arcsin_imag(z)};
  const Complex<T> a = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> b = sqrt(Complex<T>{1 + z.re, z.im});
  return {arctan2(z.re, a.re * b.re - a.im * b.im), arcsinh(a.re * b.im - a.im * b.re)};
}

template <Float T>
inline Complex<T> arccos(Complex<T> z) {
  if (z.re == 0 && isnan(z.im)) return {static_cast<T>(pi / 2), z.im};
  if (is_far(z)) return {arctan2(abs(z.im), z.re), -far_arcsin_imag(z)};
  const Complex<T> a = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> b = sqrt(Complex<T>{1 + z.re, z.im});
  return {2 * arctan2(a.re, b.re), arcsinh(b.re * a.im - b.im * a.re)};
}

template <Float T>
inline Complex<T> arctan(Complex<T> z) {
  if (isnan(z.re) && z.im == 0) return z;
  if (is_far(z)) {
    const Complex<T> tail =
        isinf(z) ? Complex<T>{0, copysign(T{0}, z.im)} : divide(divide(z, abs(z)), abs(z));
    return {isnan(z.re) ? z.re : copysign(static_cast<T>(pi / 2), z.re) - tail.re, tail.im};
  }
  const T height = abs(z.im);
  const T to_pole = hypot(z.re, 1 - height);
  const T imag = to_pole < T{0.25} ? (log(hypot(z.re, 1 + height)) - log(to_pole)) / 2
                                   : log1p(4 * height / (to_pole * to_pole)) / 4;
  return {arctan2(2 * z.re, (1 - height) * (1 + height) - z.re * z.re) / 2, copysign(imag, z.im)};
}

template <Float T>
inline Complex<T> arcsinh(Complex<T> z) {
  return over_i(arcsin(times_i(z)));
}
template <Float T>
inline Complex<T> arccosh(Complex<T> z) {
  const Complex<T> w = arccos(z);
  return {abs(w.im), copysign(w.re, z.im)};
}
template <Float T>
inline Complex<T> arctanh(Complex<T> z) {
  return over_i(arctan(times_i(z)));
}

// As for a real number, whole numbers are taken off before pi comes in.
template <Float T>
inline Complex<T> sinc(Complex<T> z) {
  if (z.im == 0) return {sinc(z.re), 0};
  const T whole = rint(z.re);
  const Complex<T> sine = sin(Complex<T>{z.re - whole, z.im} * static_cast<T>(pi));
  return divide(is_odd(whole) ? negative(sine) : sine, z * static_cast<T>(pi));
}

}  // namespace cisoid::math
