// Complex arithmetic for kernels of your own. This header stands alone: it needs neither the
// library nor a CUDA header, and works in host and device code, from C++17 on.
//
// It gives cuComplex and cuDoubleComplex (and so cuFFT's types, float2 and double2) the operators
// + - * / == and their compound forms, with each other, with std::complex, and with real numbers
// and integers. std::complex gets the mixes that the standard leaves out, such as z * 2.
//
// A result has the wider precision of its complex operands, and a plain number never widens it. It
// is a CUDA type if either operand is.
//
// The operators are global. A namespace that declares operators of its own hides those for
// std::complex, until it says `using ::operator*;`.
#pragma once

#include <cmath>
#include <complex>
#include <cstdio>
#include <ostream>
#include <type_traits>

#ifndef CISOID_HOST_DEVICE
#ifdef __CUDACC__
#define CISOID_HOST_DEVICE __host__ __device__
#else
#define CISOID_HOST_DEVICE
#endif
#endif

struct float2;   // cuComplex
struct double2;  // cuDoubleComplex

namespace cisoid {
namespace complex_detail {

template <typename T>
inline constexpr bool is_cuda = std::is_same_v<T, float2> || std::is_same_v<T, double2>;

template <typename T>
inline constexpr bool is_double =
    std::is_same_v<T, double2> || std::is_same_v<T, std::complex<double>>;

template <typename T>
inline constexpr bool is_complex =
    is_cuda<T> || is_double<T> || std::is_same_v<T, std::complex<float>>;

template <typename T>
inline constexpr bool is_number = is_complex<T> || std::is_arithmetic_v<T>;

template <typename... T>
using Real = std::conditional_t<(is_double<T> || ...), double, float>;

template <typename Z, typename T>
inline constexpr bool is_standard =
    is_complex<Z> && !is_cuda<Z> && (std::is_same_v<T, Z> || std::is_same_v<T, Real<Z>>);

// The pairs that have no operators yet.
template <typename A, typename B>
inline constexpr bool are_operands =
    is_number<A> && is_number<B> && (is_complex<A> || is_complex<B>) && !is_standard<A, B> &&
    !is_standard<B, A>;

// std::complex's own compound operators take every number but the CUDA types.
template <typename A, typename B>
inline constexpr bool are_compound_operands =
    is_complex<A> && is_number<B> && (is_cuda<A> || is_cuda<B>);

template <bool Condition>
using If = std::enable_if_t<Condition, int>;

template <typename A, typename B>
using Result = std::conditional_t<is_cuda<A> || is_cuda<B>,
                                  std::conditional_t<is_double<A> || is_double<B>, double2, float2>,
                                  std::complex<Real<A, B>>>;

// Every type is cast through this one, since device code cannot call std::complex's members.
template <typename R>
struct Parts {
  R re;
  R im;
};

template <typename R, typename T>
CISOID_HOST_DEVICE Parts<R> parts(const T& value) {
  if constexpr (is_complex<T>) {
    const auto own = __builtin_bit_cast(Parts<Real<T>>, value);
    return {static_cast<R>(own.re), static_cast<R>(own.im)};
  } else {
    return {static_cast<R>(value), 0};
  }
}

template <typename Z>
CISOID_HOST_DEVICE Z make(Parts<Real<Z>> z) {
  return __builtin_bit_cast(Z, z);
}

template <typename R>
CISOID_HOST_DEVICE Parts<R> product(Parts<R> a, Parts<R> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename R>
CISOID_HOST_DEVICE Parts<R> scaled(Parts<R> z, int exponent) {
  return {std::ldexp(z.re, exponent), std::ldexp(z.im, exponent)};
}

template <typename R>
CISOID_HOST_DEVICE int exponent_of(Parts<R> z) {
  const R larger = std::fmax(std::fabs(z.re), std::fabs(z.im));
  return larger > 0 && std::isfinite(larger) ? std::ilogb(larger) : 0;
}

// Both operands are first scaled to near 1 by powers of two, which rounds nothing.
template <typename R>
CISOID_HOST_DEVICE Parts<R> quotient(Parts<R> a, Parts<R> b) {
  if (b.im == 0) return {a.re / b.re, a.im / b.re};
  if (std::isinf(b.re) || std::isinf(b.im)) return {a.re * 0, a.im * 0};
  const int a_exponent = exponent_of(a);
  const int b_exponent = exponent_of(b);
  b = scaled(b, -b_exponent);
  const Parts<R> top = product(scaled(a, -a_exponent), Parts<R>{b.re, -b.im});
  const R norm = b.re * b.re + b.im * b.im;
  return scaled(Parts<R>{top.re / norm, top.im / norm}, a_exponent - b_exponent);
}

template <char Operator, typename A, typename B>
CISOID_HOST_DEVICE Result<A, B> apply(const A& left, const B& right) {
  using Z = Result<A, B>;
  const auto a = parts<Real<Z>>(left);
  const auto b = parts<Real<Z>>(right);
  if constexpr (Operator == '+') {
    return make<Z>({a.re + b.re, a.im + b.im});
  } else if constexpr (Operator == '-') {
    return make<Z>({a.re - b.re, a.im - b.im});
  } else if constexpr (Operator == '/') {
    return make<Z>(quotient(a, b));
  } else if constexpr (!is_complex<A>) {  // A real factor has no zero to multiply an infinity by.
    return make<Z>({a.re * b.re, a.re * b.im});
  } else if constexpr (!is_complex<B>) {
    return make<Z>({a.re * b.re, a.im * b.re});
  } else {
    return make<Z>(product(a, b));
  }
}

}  // namespace complex_detail

/// Converts among std::complex, cuComplex and cuDoubleComplex, or from a real number.
///
///     complex_cast<cuComplex>(std::complex<double>(3, 2))
template <typename To, typename From,
          complex_detail::If<complex_detail::is_complex<To> && complex_detail::is_number<From>> = 0>
[[nodiscard]] CISOID_HOST_DEVICE To complex_cast(const From& z) {
  return complex_detail::make<To>(complex_detail::parts<complex_detail::Real<To>>(z));
}

/// The product, as a functor for CUB, Thrust and the standard algorithms.
///
///     cub::DeviceReduce::Reduce(scratch, bytes, values, result, count, ComplexProduct{},
///                               ComplexProduct::identity<cuComplex>());
struct ComplexProduct {
  template <typename A, typename B,
            complex_detail::If<complex_detail::is_complex<A> && complex_detail::is_complex<B>> = 0>
  CISOID_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return complex_detail::apply<'*'>(a, b);
  }

  /// 1 + 0i.
  template <typename Z, complex_detail::If<complex_detail::is_complex<Z>> = 0>
  [[nodiscard]] CISOID_HOST_DEVICE static Z identity() {
    return complex_cast<Z>(1);
  }
};

/// Prints `(re,im)` and a newline by printf, so also from a kernel.
template <typename Z, complex_detail::If<complex_detail::is_complex<Z>> = 0>
CISOID_HOST_DEVICE void print_complex(const Z& z) {
  const auto [re, im] = complex_detail::parts<double>(z);
  printf("(%g,%g)\n", re, im);
}

}  // namespace cisoid

#define CISOID_COMPLEX_OPERATOR(symbol, character)                                               \
  template <typename A, typename B,                                                              \
            cisoid::complex_detail::If<cisoid::complex_detail::are_operands<A, B>> = 0>          \
  CISOID_HOST_DEVICE auto operator symbol(const A& a, const B& b) {                              \
    return cisoid::complex_detail::apply<character>(a, b);                                       \
  }                                                                                              \
  template <typename A, typename B,                                                              \
            cisoid::complex_detail::If<cisoid::complex_detail::are_compound_operands<A, B>> = 0> \
  CISOID_HOST_DEVICE A& operator symbol##=(A & a, const B & b) {                                 \
    return a = cisoid::complex_cast<A>(a symbol b);                                              \
  }

CISOID_COMPLEX_OPERATOR(+, '+')
CISOID_COMPLEX_OPERATOR(-, '-')
CISOID_COMPLEX_OPERATOR(*, '*')
/// Overflows or underflows only if the quotient does.
CISOID_COMPLEX_OPERATOR(/, '/')

#undef CISOID_COMPLEX_OPERATOR

template <typename Z, cisoid::complex_detail::If<cisoid::complex_detail::is_cuda<Z>> = 0>
CISOID_HOST_DEVICE Z operator-(const Z& z) {
  return {-z.x, -z.y};
}

template <typename A, typename B,
          cisoid::complex_detail::If<cisoid::complex_detail::are_operands<A, B>> = 0>
CISOID_HOST_DEVICE bool operator==(const A& left, const B& right) {
  const auto a = cisoid::complex_detail::parts<double>(left);
  const auto b = cisoid::complex_detail::parts<double>(right);
  return a.re == b.re && a.im == b.im;
}

template <typename A, typename B,
          cisoid::complex_detail::If<cisoid::complex_detail::are_operands<A, B>> = 0>
CISOID_HOST_DEVICE bool operator!=(const A& left, const B& right) {
  return !(left == right);
}

/// As std::complex prints: `(0,10)`.
template <typename Z, cisoid::complex_detail::If<cisoid::complex_detail::is_cuda<Z>> = 0>
std::ostream& operator<<(std::ostream& stream, const Z& z) {
  return stream << std::complex(z.x, z.y);
}
