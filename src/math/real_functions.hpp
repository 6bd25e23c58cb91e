// The operations of backend/op.hpp on integers and real floats.
#pragma once

#include "math/numbers.hpp"

namespace cisoid::math {

// Integer arithmetic goes through an unsigned type, where wrapping is defined.
template <Integer T>
using Wrapping = If<sizeof(T) == 8, UInt64, unsigned>;

template <typename T>
CISOID_INLINE T add(T a, T b) {
  if constexpr (Integer<T>) {
    return static_cast<T>(static_cast<Wrapping<T>>(a) + static_cast<Wrapping<T>>(b));
  } else {
    return a + b;
  }
}

template <typename T>
CISOID_INLINE T subtract(T a, T b) {
  if constexpr (Integer<T>) {
    return static_cast<T>(static_cast<Wrapping<T>>(a) - static_cast<Wrapping<T>>(b));
  } else {
    return a - b;
  }
}

template <typename T, typename U>
CISOID_INLINE T multiply(T a, U b) {
  if constexpr (is_same<T, bool>) {
    return a && b;
  } else if constexpr (Integer<T>) {
    return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
  } else {
    return a * b;
  }
}

template <Integer T>
CISOID_INLINE T negative(T x) {
  return subtract(T{0}, x);
}
template <Float T>
CISOID_INLINE T negative(T x) {
  return -x;
}

template <Float T>
CISOID_INLINE T divide(T a, T b) {
  return a / b;
}

#define CISOID_FROM_LIBM(name, libm_name) \
  template <Float T>                      \
  CISOID_INLINE T name(T x) {             \
    return CISOID_LIBM::libm_name(x);     \
  }

CISOID_FROM_LIBM(abs, fabs)
CISOID_FROM_LIBM(floor, floor)
CISOID_FROM_LIBM(ceil, ceil)
CISOID_FROM_LIBM(trunc, trunc)
CISOID_FROM_LIBM(rint, rint)
CISOID_FROM_LIBM(sqrt, sqrt)
CISOID_FROM_LIBM(exp, exp)
CISOID_FROM_LIBM(expm1, expm1)
CISOID_FROM_LIBM(log, log)
CISOID_FROM_LIBM(log2, log2)
CISOID_FROM_LIBM(log10, log10)
CISOID_FROM_LIBM(log1p, log1p)
CISOID_FROM_LIBM(sin, sin)
CISOID_FROM_LIBM(cos, cos)
CISOID_FROM_LIBM(tan, tan)
CISOID_FROM_LIBM(sinh, sinh)
CISOID_FROM_LIBM(cosh, cosh)
CISOID_FROM_LIBM(tanh, tanh)
CISOID_FROM_LIBM(arcsin, asin)
CISOID_FROM_LIBM(arccos, acos)
CISOID_FROM_LIBM(arctan, atan)
CISOID_FROM_LIBM(arcsinh, asinh)
CISOID_FROM_LIBM(arccosh, acosh)
CISOID_FROM_LIBM(arctanh, atanh)

#undef CISOID_FROM_LIBM

template <Float T>
CISOID_INLINE T arctan2(T a, T b) {
  return CISOID_LIBM::atan2(a, b);
}
template <Float T>
CISOID_INLINE T hypot(T a, T b) {
  return CISOID_LIBM::hypot(a, b);
}
template <Float T>
CISOID_INLINE T copysign(T a, T b) {
  return CISOID_LIBM::copysign(a, b);
}
template <Float T>
CISOID_INLINE T nextafter(T a, T b) {
  return CISOID_LIBM::nextafter(a, b);
}
template <Float T>
CISOID_INLINE T power(T a, T b) {
  return CISOID_LIBM::pow(a, b);
}

template <Float T>
CISOID_INLINE T ldexp(T x, Int64 exponent) {
  constexpr Int64 saturated = 1 << 14;
  const Int64 limited = exponent > saturated    ? saturated
                        : exponent < -saturated ? -saturated
                                                : exponent;
  return CISOID_LIBM::ldexp(x, static_cast<int>(limited));
}

template <typename T>
CISOID_INLINE bool isnan(T x) {
  if constexpr (ComplexFloat<T>) {
    return isnan(x.re) || isnan(x.im);
  } else if constexpr (Float<T>) {
    return CISOID_LIBM::isnan(x);
  } else {
    return false;
  }
}

template <typename T>
CISOID_INLINE bool isinf(T x) {
  if constexpr (ComplexFloat<T>) {
    return isinf(x.re) || isinf(x.im);
  } else {
    return CISOID_LIBM::isinf(x);
  }
}

// Complex numbers are ordered as in NumPy: by the real part, then by the imaginary one.
template <typename T>
CISOID_INLINE bool equal(T a, T b) {
  if constexpr (ComplexFloat<T>) {
    return a.re == b.re && a.im == b.im;
  } else {
    return a == b;
  }
}

template <typename T>
CISOID_INLINE bool not_equal(T a, T b) {
  return !equal(a, b);
}

template <typename T>
CISOID_INLINE bool less(T a, T b) {
  if constexpr (ComplexFloat<T>) {
    return !isnan(a) && !isnan(b) && (a.re < b.re || (a.re == b.re && a.im < b.im));
  } else {
    return a < b;
  }
}

template <typename T>
CISOID_INLINE bool less_equal(T a, T b) {
  if constexpr (ComplexFloat<T>) {
    return less(a, b) || equal(a, b);
  } else {
    return a <= b;
  }
}

template <typename T>
CISOID_INLINE T minimum(T a, T b) {
  return isnan(a) || less_equal(a, b) ? a : b;
}
template <typename T>
CISOID_INLINE T maximum(T a, T b) {
  return isnan(a) || less_equal(b, a) ? a : b;
}

template <typename T>
CISOID_INLINE T where(bool condition, T a, T b) {
  return condition ? a : b;
}

template <Integer T>
CISOID_INLINE bool is_negative(T x) {
  if constexpr (Signed<T>) {
    return x < 0;
  } else {
    return false;
  }
}

template <Integer T>
CISOID_INLINE T abs(T x) {
  return is_negative(x) ? negative(x) : x;
}

template <Integer T>
CISOID_INLINE T sign(T x) {
  return static_cast<T>(is_negative(x) ? -1 : x == 0 ? 0 : 1);
}
template <Float T>
CISOID_INLINE T sign(T x) {
  return x > 0 ? T{1} : x < 0 ? T{-1} : x == 0 ? T{0} : x;
}

// Dividing by 0, or the lowest integer by -1, would trap on the CPU.
template <Integer T>
CISOID_INLINE T remainder(T a, T b) {
  if (b == 0 || (Signed<T> && b == static_cast<T>(-1))) return 0;
  const auto rest = static_cast<T>(a % b);
  return rest != 0 && is_negative(rest) != is_negative(b) ? static_cast<T>(rest + b) : rest;
}

template <Integer T>
CISOID_INLINE T floor_divide(T a, T b) {
  if (b == 0) return 0;
  if (Signed<T> && b == static_cast<T>(-1)) return negative(a);
  const bool rounded_up = a % b != 0 && is_negative(a) != is_negative(b);
  return static_cast<T>(a / b - (rounded_up ? 1 : 0));
}

template <Float T>
CISOID_INLINE T remainder(T a, T b) {
  const T rest = CISOID_LIBM::fmod(a, b);
  if (rest == 0) return copysign(T{0}, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

// From the exact remainder, since floor(a / b) is one too high where the quotient rounds up.
template <Float T>
CISOID_INLINE T floor_divide(T a, T b) {
  if (b == 0) return a / b;
  const T rest = CISOID_LIBM::fmod(a, b);
  const T quotient = rint((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0) ? 1 : 0);
  return quotient == 0 ? copysign(T{0}, a / b) : quotient;
}

// A negative exponent gives the true power, truncated towards zero.
template <Integer T>
CISOID_INLINE T power(T base, T exponent) {
  if (is_negative(exponent) && abs(base) != 1) return 0;
  T result = 1;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
  for (auto rest = static_cast<Wrapping<T>>(exponent); rest != 0; rest >>= 1) {
    if ((rest & 1) != 0) result = multiply(result, base);
    base = multiply(base, base);
  }
  return result;
}

template <Integer T>
CISOID_INLINE T bitwise_and(T a, T b) {
  return static_cast<T>(a & b);
}
template <Integer T>
CISOID_INLINE T bitwise_or(T a, T b) {
  return static_cast<T>(a | b);
}
template <Integer T>
CISOID_INLINE T bitwise_xor(T a, T b) {
  return static_cast<T>(a ^ b);
}

template <Integer T>
CISOID_INLINE T invert(T x) {
  if constexpr (is_same<T, bool>) {
    return !x;
  } else {
    return static_cast<T>(~x);
  }
}

// As in NumPy, a count that is negative or past the width shifts everything out.
template <Integer T>
CISOID_INLINE T left_shift(T x, T count) {
  if (static_cast<UInt64>(count) >= 8 * sizeof(T)) return 0;
  return static_cast<T>(static_cast<Wrapping<T>>(x) << count);
}

template <Integer T>
CISOID_INLINE T right_shift(T x, T count) {
  if (static_cast<UInt64>(count) >= 8 * sizeof(T)) return static_cast<T>(is_negative(x) ? -1 : 0);
  return static_cast<T>(x >> count);
}

template <Float T>
CISOID_INLINE bool is_odd(T whole) {
  return whole != 2 * rint(whole / 2);
}

// Whole numbers are taken off x before it meets pi, so the zeros are exact.
template <Float T>
CISOID_INLINE T sinc(T x) {
  if (x == 0) return 1;
  const T whole = rint(x);
  const T sine = sin(static_cast<T>(pi) * (x - whole));
  return sine == 0 ? T{0} : (is_odd(whole) ? -sine : sine) / (static_cast<T>(pi) * x);
}

}  // namespace cisoid::math
