// The number types of kernels. Every header in this folder is read by both back ends, and on the
// GPU it is compiled at run time with no standard library.
#pragma once

#ifdef __CUDACC_RTC__
#define CISOID_INLINE __forceinline__
#define CISOID_UNROLL _Pragma("unroll")
#define CISOID_LIBM
#define CISOID_COPY_BYTES memcpy
#else
#include <cmath>
#define CISOID_INLINE inline __attribute__((always_inline))
#define CISOID_UNROLL _Pragma("GCC unroll 32")
#define CISOID_LIBM std
#define CISOID_COPY_BYTES __builtin_memcpy
#endif

namespace cisoid::math {

using Int64 = decltype(0L);
using UInt64 = decltype(0UL);
static_assert(sizeof(Int64) == 8, "kernels assume a 64-bit long");

template <typename T>
struct alignas(2 * sizeof(T)) Complex {
  T re;
  T im;
};

template <typename A, typename B>
inline constexpr bool is_same = false;
template <typename T>
inline constexpr bool is_same<T, T> = true;

template <bool Condition, typename A, typename B>
struct Select {
  using Type = A;
};
template <typename A, typename B>
struct Select<false, A, B> {
  using Type = B;
};
template <bool Condition, typename A, typename B>
using If = typename Select<Condition, A, B>::Type;

template <typename T>
concept Float = is_same<T, float> || is_same<T, double>;
template <typename T>
concept ComplexFloat = is_same<T, Complex<float>> || is_same<T, Complex<double>>;
// bool counts.
template <typename T>
concept Integer = !Float<T> && !ComplexFloat<T>;
template <typename T>
concept Signed = Integer<T> && (static_cast<T>(-1) < static_cast<T>(0));

template <typename T>
using RealOf = If<is_same<T, Complex<float>>, float, If<is_same<T, Complex<double>>, double, T>>;

inline constexpr double pi = 3.141592653589793238462643383279502884;

template <typename T>
CISOID_INLINE Complex<T> operator+(Complex<T> a, Complex<T> b) {
  return {a.re + b.re, a.im + b.im};
}

template <typename T>
CISOID_INLINE Complex<T> operator-(Complex<T> a, Complex<T> b) {
  return {a.re - b.re, a.im - b.im};
}

template <typename T>
CISOID_INLINE Complex<T> operator*(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename T>
CISOID_INLINE Complex<T> operator*(Complex<T> a, T b) {
  return {a.re * b, a.im * b};
}

// A float becomes an integer by truncation. It saturates, and NaN gives 0, on every device.
template <typename To, typename From>
CISOID_INLINE To cast(From x) {
  if constexpr (ComplexFloat<From> && is_same<To, bool>) {
    return x.re != 0 || x.im != 0;
  } else if constexpr (ComplexFloat<From>) {
    return {static_cast<RealOf<To>>(x.re), static_cast<RealOf<To>>(x.im)};
  } else if constexpr (ComplexFloat<To>) {
    return {static_cast<RealOf<To>>(x), 0};
  } else if constexpr (Float<From> && Integer<To> && !is_same<To, bool>) {
    constexpr int value_bits = 8 * sizeof(To) - (Signed<To> ? 1 : 0);
    constexpr auto highest = static_cast<To>(~UInt64{0} >> (64 - value_bits));
    constexpr auto lowest = static_cast<To>(~highest);
    if (x >= static_cast<From>(highest)) return highest;
    if (x > static_cast<From>(lowest)) return static_cast<To>(x);
    return x < 0 ? lowest : To{0};
  } else {
    return static_cast<To>(x);
  }
}

}  // namespace cisoid::math
