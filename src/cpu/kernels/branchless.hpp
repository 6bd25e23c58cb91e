// Operations of src/math in forms that a compiler can put on vectors, with the same results.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "cpu/kernels/portable.hpp"

namespace cisoid::cpu {

// The unsigned integer of a real type's size.
template <typename T>
using BitsOf = math::If<sizeof(T) <= 2, math::If<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                        math::If<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

namespace branchless {

// NOLINTBEGIN(readability-implicit-bool-conversion, misc-redundant-expression)
template <typename T>
CISOID_INLINE bool isnan(T x) {
  if constexpr (math::ComplexFloat<T>) {
    return (x.re != x.re) | (x.im != x.im);
  } else {
    return x != x;
  }
}

template <typename T>
CISOID_INLINE bool isinf(T x) {
  if constexpr (math::ComplexFloat<T>) {
    const bool is_re_infinite = isinf(x.re);
    const bool is_im_infinite = isinf(x.im);
    return is_re_infinite | is_im_infinite;
  } else {
    return std::abs(x) == std::numeric_limits<T>::infinity();
  }
}

template <typename T>
CISOID_INLINE bool equal(T a, T b) {
  if constexpr (math::ComplexFloat<T>) {
    return (a.re == b.re) & (a.im == b.im);
  } else {
    return a == b;
  }
}

template <typename T>
CISOID_INLINE bool not_equal(T a, T b) {
  return !branchless::equal(a, b);
}

template <typename T>
CISOID_INLINE bool less(T a, T b) {
  if constexpr (math::ComplexFloat<T>) {
    return ((a.re < b.re) & (a.im == a.im) & (b.im == b.im)) | ((a.re == b.re) & (a.im < b.im));
  } else {
    return a < b;
  }
}

template <typename T>
CISOID_INLINE bool less_equal(T a, T b) {
  if constexpr (math::ComplexFloat<T>) {
    return ((a.re < b.re) & (a.im == a.im) & (b.im == b.im)) | ((a.re == b.re) & (a.im <= b.im));
  } else {
    return a <= b;
  }
}

template <typename T>
CISOID_INLINE T where(bool condition, T a, T b) {
  if constexpr (math::ComplexFloat<T>) {
    return {condition ? a.re : b.re, condition ? a.im : b.im};
  } else {
    return condition ? a : b;
  }
}

template <typename T>
CISOID_INLINE T minimum(T a, T b) {
  const bool is_nan = branchless::isnan(a);
  const bool is_first = branchless::less_equal(a, b);
  return branchless::where(is_nan | is_first, a, b);
}
template <typename T>
CISOID_INLINE T maximum(T a, T b) {
  const bool is_nan = branchless::isnan(a);
  const bool is_first = branchless::less_equal(b, a);
  return branchless::where(is_nan | is_first, a, b);
}
// NOLINTEND(readability-implicit-bool-conversion, misc-redundant-expression)

// Narrow numbers are shifted as 32 bits, which is the least that most vector sets can.
template <typename T>
CISOID_INLINE T left_shift(T x, T count) {
  using Word = math::Wrapping<T>;
  constexpr Word bits = 8 * sizeof(T);
  return static_cast<T>((count < bits ? Word{x} : 0) << (count & (bits - 1)));
}

template <typename T>
CISOID_INLINE T right_shift(T x, T count) {
  using Word = math::If<math::Signed<T>, std::make_signed_t<math::Wrapping<T>>, math::Wrapping<T>>;
  constexpr BitsOf<T> last = 8 * sizeof(T) - 1;
  const auto steps = static_cast<BitsOf<T>>(count);
  const Word kept = math::Signed<T> || steps <= last ? Word{x} : 0;
  return static_cast<T>(kept >> static_cast<Word>(std::min(steps, last)));
}

template <typename T>
CISOID_INLINE T nextafter(T from, T to) {
  const auto bits = std::bit_cast<BitsOf<T>>(from);
  const T step = std::bit_cast<T>((from < to) == (from > 0) ? bits + 1 : bits - 1);
  const T next = from == 0 ? std::copysign(std::numeric_limits<T>::denorm_min(), to) : step;
  const T moved = from == to ? to : next;
  return isnan(from) ? from : isnan(to) ? to : moved;
}

// Only the last product can round: a float's is exact in double, and a double's steps down stop
// short of the subnormals.
template <typename T>
CISOID_INLINE T ldexp(T x, std::int64_t exponent) {
  using std::int64_t;
  const auto limited = [&](int64_t low, int64_t high) {
    return exponent < low ? low : exponent > high ? high : exponent;
  };
  constexpr int64_t top = 1023;
  const auto two_to = [](int64_t n) { return std::bit_cast<double>((n + top) << 52); };
  if constexpr (math::ComplexFloat<T>) {
    return {ldexp(x.re, exponent), ldexp(x.im, exponent)};
  } else if constexpr (math::is_same<T, float>) {
    return static_cast<float>(x * two_to(limited(-300, 300)));
  } else {
    constexpr int64_t bottom = 1 - top;
    constexpr int64_t down = bottom + 53;
    int64_t n = limited(2 * down + bottom, 3 * top);
    CISOID_UNROLL
    for (int k = 0; k < 2; ++k) {
      const int64_t step = (n > top ? top : 0) + (n < bottom ? down : 0);
      x *= two_to(step);
      n -= step;
    }
    return x * two_to(n);
  }
}

// As math::cast, from a real floating-point type to an integer.
template <typename To, typename From>
CISOID_INLINE To saturated(From x) {
  using Limits = std::numeric_limits<To>;
  constexpr auto low = static_cast<From>(Limits::min());
  constexpr auto high = static_cast<From>(Limits::max());
  const From number = isnan(x) ? 0 : x;
  const From raised = number > low ? number : low;
  if constexpr (Limits::digits <= std::numeric_limits<From>::digits) {
    using Word = math::If<sizeof(To) < 4, std::int32_t, To>;
    return static_cast<To>(static_cast<Word>(raised < high ? raised : high));
  } else {
    return static_cast<To>(raised < high ? raised : 0) | (raised < high ? 0 : Limits::max());
  }
}

}  // namespace branchless

// The form above, or where there is none the one of src/math.
template <backend::Op Name>
struct Branchless : Function<Name> {};

#define CISOID_BRANCHLESS(name)                          \
  template <>                                            \
  struct Branchless<backend::Op::name> {                 \
    template <typename... Operands>                      \
    static CISOID_INLINE auto call(Operands... values) { \
      return branchless::name(values...);                \
    }                                                    \
  };
CISOID_BRANCHLESS(isnan)
CISOID_BRANCHLESS(isinf)
CISOID_BRANCHLESS(equal)
CISOID_BRANCHLESS(not_equal)
CISOID_BRANCHLESS(less)
CISOID_BRANCHLESS(less_equal)
CISOID_BRANCHLESS(where)
CISOID_BRANCHLESS(minimum)
CISOID_BRANCHLESS(maximum)
CISOID_BRANCHLESS(left_shift)
CISOID_BRANCHLESS(right_shift)
CISOID_BRANCHLESS(nextafter)
CISOID_BRANCHLESS(ldexp)
#undef CISOID_BRANCHLESS

}  // namespace cisoid::cpu
