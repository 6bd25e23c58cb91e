// Division and powers of integers, compiled for each vector set. No vector set divides integers,
// so that is done in floating point wherever it is exact there.
#include "cpu/kernels/branchless.hpp"
#include "cpu/kernels/formulas.hpp"
#include "cpu/kernels/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/integer_functions.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

using backend::Op;

template <typename T>
using RealFor = math::If<sizeof(T) <= 2, float, double>;

// The sum of this and a small whole number has that number in its lowest bits.
template <typename Real>
constexpr Real rounder = sizeof(Real) == 4 ? 0x1.8p23 : 0x1.8p52;

// 64-bit integers must be under this in magnitude.
constexpr std::uint64_t largest_exact = std::uint64_t{1} << 48;

template <typename T>
CISOID_INLINE RealFor<T> to_real(T x) {
  if constexpr (sizeof(T) == 8 || math::is_same<T, std::uint32_t>) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(x) +
                                 std::bit_cast<std::uint64_t>(rounder<double>)) -
           rounder<double>;
  } else {
    return static_cast<RealFor<T>>(x);
  }
}

// It wraps, as the lowest integer over -1 must.
template <typename T, typename Real>
CISOID_INLINE T to_integer(Real whole) {
  return static_cast<T>(std::bit_cast<BitsOf<Real>>(whole + rounder<Real>) -
                        std::bit_cast<BitsOf<Real>>(rounder<Real>));
}

template <typename T>
bool is_exact_as_real(const T* a, const T* b, int64_t count) {
  constexpr std::uint64_t shift = math::Signed<T> ? largest_exact : 0;
  std::uint64_t bits = 0;
  for (int64_t i = 0; i < count; ++i) bits |= (a[i] + shift) | (b[i] + shift);
  return bits < largest_exact + shift;
}

template <typename T>
bool are_all_equal(const T* x, int64_t count) {
  T differences = 0;
  for (int64_t i = 0; i < count; ++i) differences |= x[i] ^ x[0];
  return differences == 0;
}

template <Op Name, typename T>
void divide(AnyParts result, const AnyParts* operands, int64_t count) {
  using Real = RealFor<T>;
  const auto* const a = reinterpret_cast<const T*>(operands[0].re);
  const auto* const b = reinterpret_cast<const T*>(operands[1].re);
  auto* const y = reinterpret_cast<T*>(result.re);
  if constexpr (sizeof(T) == 8) {
    if (!is_exact_as_real(a, b, count)) {
      for (int64_t i = 0; i < count; ++i) y[i] = Function<Name>::call(a[i], b[i]);
      return;
    }
  }
  const auto outcome = [](Real dividend, Real divisor, Real ratio) HWY_ATTR {
    const Real quotient = std::floor(ratio);
    return Name == Op::remainder ? dividend - quotient * divisor : quotient;
  };
  const int64_t end = round_up(count, max_lanes);
  if (b[0] != 0 && are_all_equal(b, count)) {
    // Half a unit keeps the product clear of the whole numbers, so its rounding does not matter.
    const Real divisor = to_real(b[0]);
    const Real half = std::copysign(Real{0.5}, divisor);
    const Real inverse = 1 / divisor;
    CISOID_INDEPENDENT
    for (int64_t i = 0; i < end; ++i)
      y[i] = to_integer<T>(outcome(to_real(a[i]), divisor, (to_real(a[i]) + half) * inverse));
    return;
  }
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < end; ++i) {
    const Real dividend = to_real(a[i]);
    const Real divisor = to_real(b[i]);
    const Real value = outcome(dividend, divisor, dividend / divisor);
    y[i] = to_integer<T>(divisor == 0 ? 0 : value);
  }
}

// By repeated squaring, for as many bits as any exponent has.
template <typename T>
void power(AnyParts result, const AnyParts* operands, int64_t count) {
  using Word = BitsOf<T>;
  constexpr int64_t batch = 256;
  for (int64_t first = 0; first < count; first += batch) {
    const auto* const base = reinterpret_cast<const T*>(operands[0].re) + first;
    const auto* const exponent = reinterpret_cast<const T*>(operands[1].re) + first;
    auto* const y = reinterpret_cast<T*>(result.re) + first;
    const int64_t size = std::min(batch, count - first);
    T bits = 0;
    for (int64_t i = 0; i < size; ++i) bits |= exponent[i];
    if (math::is_negative(bits)) {
      for (int64_t i = 0; i < size; ++i) y[i] = math::power(base[i], exponent[i]);
      continue;
    }
    T square[batch];
    std::copy_n(base, size, square);
    std::fill_n(y, size, T{1});
    for (Word bit = 1; bit != 0 && bit <= static_cast<Word>(bits); bit <<= 1) {
      CISOID_INDEPENDENT
      for (int64_t i = 0; i < size; ++i) {
        const T factor = square[i];
        y[i] = math::multiply(y[i], (static_cast<Word>(exponent[i]) & bit) != 0 ? factor : T{1});
        square[i] = math::multiply(factor, factor);
      }
    }
  }
}

ComputeKernel find_formula(Op op, DType dtype) {
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) -> ComputeKernel {
    if constexpr (math::Integer<T> && !math::is_same<T, bool>) {
      if (op == Op::power) return power<T>;
      if (op == Op::remainder) return divide<Op::remainder, T>;
      if (op == Op::floor_divide) return divide<Op::floor_divide, T>;
    }
    return nullptr;
  });
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_formula);

ComputeKernel integer_formula_kernel(backend::Op op, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_formula)(op, dtype);
}

}  // namespace cisoid::cpu
#endif
