// Element-wise functions, each as NumPy's of the same name.
//
// Operands broadcast, and must be on one device. Types follow result_type; a plain number takes the
// array's width, and throws std::overflow_error if it is an integer that does not fit. Functions
// with real-valued results, such as sqrt, give float32 for integers of up to 16 bits and float64
// for wider ones. Integers wrap, and integer division by zero gives 0.
#pragma once

#include <concepts>
#include <optional>

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct OutOptions {
  /// Receives the result and is returned. It may overlap the operands.
  std::optional<Array> out{};
};

Array add(const Operand& a, const Operand& b, const OutOptions& options = {});
Array subtract(const Operand& a, const Operand& b, const OutOptions& options = {});
Array multiply(const Operand& a, const Operand& b, const OutOptions& options = {});
/// True division: integers give float64.
Array divide(const Operand& a, const Operand& b, const OutOptions& options = {});
/// Rounds towards minus infinity, so a remainder has the sign of b.
Array floor_divide(const Operand& a, const Operand& b, const OutOptions& options = {});
Array remainder(const Operand& a, const Operand& b, const OutOptions& options = {});
Array power(const Operand& a, const Operand& b, const OutOptions& options = {});
/// A NaN in either operand gives NaN. Complex numbers are ordered by real, then imaginary part.
Array minimum(const Operand& a, const Operand& b, const OutOptions& options = {});
Array maximum(const Operand& a, const Operand& b, const OutOptions& options = {});
Array arctan2(const Operand& a, const Operand& b, const OutOptions& options = {});
Array hypot(const Operand& a, const Operand& b, const OutOptions& options = {});
/// a's magnitude with b's sign.
Array copysign(const Operand& a, const Operand& b, const OutOptions& options = {});
/// The floating-point number next to a, in the direction of b.
Array nextafter(const Operand& a, const Operand& b, const OutOptions& options = {});
/// log(exp(a) + exp(b)), with no overflow on the way.
Array logaddexp(const Operand& a, const Operand& b, const OutOptions& options = {});
/// a * 2^b, for an integer b.
Array ldexp(const Operand& a, const Operand& b, const OutOptions& options = {});
/// a + ib, for real a and b.
Array make_complex(const Operand& a, const Operand& b, const OutOptions& options = {});

Array equal(const Operand& a, const Operand& b, const OutOptions& options = {});
Array not_equal(const Operand& a, const Operand& b, const OutOptions& options = {});
Array less(const Operand& a, const Operand& b, const OutOptions& options = {});
Array less_equal(const Operand& a, const Operand& b, const OutOptions& options = {});
Array greater(const Operand& a, const Operand& b, const OutOptions& options = {});
Array greater_equal(const Operand& a, const Operand& b, const OutOptions& options = {});

Array logical_and(const Operand& a, const Operand& b, const OutOptions& options = {});
Array logical_or(const Operand& a, const Operand& b, const OutOptions& options = {});
Array logical_xor(const Operand& a, const Operand& b, const OutOptions& options = {});
Array logical_not(const Array& x, const OutOptions& options = {});
Array bitwise_and(const Operand& a, const Operand& b, const OutOptions& options = {});
Array bitwise_or(const Operand& a, const Operand& b, const OutOptions& options = {});
Array bitwise_xor(const Operand& a, const Operand& b, const OutOptions& options = {});
Array left_shift(const Operand& a, const Operand& b, const OutOptions& options = {});
Array right_shift(const Operand& a, const Operand& b, const OutOptions& options = {});
Array invert(const Array& x, const OutOptions& options = {});

Array negative(const Array& x, const OutOptions& options = {});
Array square(const Array& x, const OutOptions& options = {});
Array reciprocal(const Array& x, const OutOptions& options = {});
/// Does not overflow or underflow on the way, however large or small the parts are.
Array abs(const Array& x, const OutOptions& options = {});
/// x / abs(x), and 0 at 0.
Array sign(const Array& x, const OutOptions& options = {});
Array conj(const Array& x, const OutOptions& options = {});
/// A new array, not a view.
Array real(const Array& x, const OutOptions& options = {});
Array imag(const Array& x, const OutOptions& options = {});
/// The phase in radians, from -pi to pi.
Array angle(const Array& x, const OutOptions& options = {});

Array sqrt(const Array& x, const OutOptions& options = {});
Array exp(const Array& x, const OutOptions& options = {});
Array expm1(const Array& x, const OutOptions& options = {});
Array log(const Array& x, const OutOptions& options = {});
Array log2(const Array& x, const OutOptions& options = {});
Array log10(const Array& x, const OutOptions& options = {});
Array log1p(const Array& x, const OutOptions& options = {});
Array sin(const Array& x, const OutOptions& options = {});
Array cos(const Array& x, const OutOptions& options = {});
Array tan(const Array& x, const OutOptions& options = {});
Array arcsin(const Array& x, const OutOptions& options = {});
Array arccos(const Array& x, const OutOptions& options = {});
Array arctan(const Array& x, const OutOptions& options = {});
Array sinh(const Array& x, const OutOptions& options = {});
Array cosh(const Array& x, const OutOptions& options = {});
Array tanh(const Array& x, const OutOptions& options = {});
Array arcsinh(const Array& x, const OutOptions& options = {});
Array arccosh(const Array& x, const OutOptions& options = {});
Array arctanh(const Array& x, const OutOptions& options = {});
/// sin(pi x) / (pi x), and 1 at 0.
Array sinc(const Array& x, const OutOptions& options = {});

Array floor(const Array& x, const OutOptions& options = {});
Array ceil(const Array& x, const OutOptions& options = {});
Array trunc(const Array& x, const OutOptions& options = {});
/// To the nearest integer, and halves to the even one.
Array rint(const Array& x, const OutOptions& options = {});

Array isnan(const Array& x, const OutOptions& options = {});
Array isinf(const Array& x, const OutOptions& options = {});
Array isfinite(const Array& x, const OutOptions& options = {});
/// Whether the sign bit is set, as it is in -0.0.
Array signbit(const Array& x, const OutOptions& options = {});

/// a where the condition is not zero, and b elsewhere.
[[nodiscard]] Array where(const Array& condition, const Operand& a, const Operand& b);
Array clip(const Array& x, const Operand& a_min, const Operand& a_max,
           const OutOptions& options = {});

/// Two operands, of which at least one is an Array.
template <typename A, typename B>
concept ArrayOperands = (std::same_as<A, Array> && std::convertible_to<B, Operand>) ||
                        (std::convertible_to<A, Scalar> && std::same_as<B, Array>);

#define CISOID_OPERATOR(symbol, function)                       \
  template <typename A, typename B>                             \
    requires ArrayOperands<A, B>                                \
  [[nodiscard]] Array operator symbol(const A& a, const B& b) { \
    return function(a, b);                                      \
  }

CISOID_OPERATOR(+, add)
CISOID_OPERATOR(-, subtract)
CISOID_OPERATOR(*, multiply)
CISOID_OPERATOR(/, divide)
CISOID_OPERATOR(%, remainder)
CISOID_OPERATOR(==, equal)
CISOID_OPERATOR(!=, not_equal)
CISOID_OPERATOR(<, less)
CISOID_OPERATOR(<=, less_equal)
CISOID_OPERATOR(>, greater)
CISOID_OPERATOR(>=, greater_equal)
CISOID_OPERATOR(&, bitwise_and)
CISOID_OPERATOR(|, bitwise_or)
CISOID_OPERATOR(^, bitwise_xor)
CISOID_OPERATOR(&&, logical_and)
CISOID_OPERATOR(||, logical_or)

#undef CISOID_OPERATOR

[[nodiscard]] inline Array operator-(const Array& x) { return negative(x); }
[[nodiscard]] inline Array operator!(const Array& x) { return logical_not(x); }
[[nodiscard]] inline Array operator~(const Array& x) { return invert(x); }

}  // namespace cisoid
#pragma GCC visibility pop
