// Element-wise functions of two or three operands, other than comparisons.
#include <limits>

#include "cisoid/elementwise.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

using ops::common_type;
using ops::Op;
using ops::own_type;

struct Binary {
  std::string_view function;
  Op op;
  DType dtype;
};

// An operation on operands that are both converted to dtype.
Array binary(std::string_view function, Op op, DType dtype, const Operand& a, const Operand& b,
             const OutOptions& options) {
  // A number may differ in each call, so only a call on two arrays is worth keeping.
  if (a.array() != nullptr && b.array() != nullptr && !options.out && !graph::is_tracing()) {
    const auto traced = [](const Binary& whole, const Array& x, const Array& y) {
      return binary(whole.function, whole.op, whole.dtype, x, y, {});
    };
    return graph::prepared(traced, Binary{function, op, dtype}, *a.array(), *b.array());
  }
  ops::check_op_type(function, op, dtype);
  const ops::Domain domain(function, {&a, &b}, options);
  // A real factor stays real: that halves the work, and an infinite part does not meet a zero.
  const bool scales = (op == Op::multiply || op == Op::divide) && !is_complex(own_type(b));
  return ops::deliver(function, options, [&] {
    return graph::apply(
        op, op == Op::make_complex ? core::complex_type(dtype) : dtype,
        {domain.lift(a, dtype), domain.lift(b, scales ? core::real_type(dtype) : dtype)});
  });
}

Array binary(Op op, DType dtype, const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(backend::info(op).name, op, dtype, a, b, options);
}

// For operations in which NumPy counts bools as small integers.
DType numeric_type(const Operand& a, const Operand& b) {
  const DType dtype = common_type(a, b);
  return dtype == bool_ ? int8 : dtype;
}

// Whether a bound of clip lies past the end of x's type on the side where it changes nothing.
bool is_idle_bound(const Array& x, const Operand& bound, bool lower) {
  const Scalar* number = bound.scalar();
  return number != nullptr && !ops::fits(*number, x.dtype()) &&
         (number->value().real() < 0) == lower;
}

}  // namespace

Array add(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::add, common_type(a, b), a, b, options);
}

Array subtract(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::subtract, common_type(a, b), a, b, options);
}

Array minimum(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::minimum, common_type(a, b), a, b, options);
}

Array maximum(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::maximum, common_type(a, b), a, b, options);
}

Array bitwise_and(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::bitwise_and, common_type(a, b), a, b, options);
}

Array bitwise_or(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::bitwise_or, common_type(a, b), a, b, options);
}

Array bitwise_xor(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::bitwise_xor, common_type(a, b), a, b, options);
}

Array floor_divide(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::floor_divide, numeric_type(a, b), a, b, options);
}

Array remainder(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::remainder, numeric_type(a, b), a, b, options);
}

Array left_shift(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::left_shift, numeric_type(a, b), a, b, options);
}

Array right_shift(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::right_shift, numeric_type(a, b), a, b, options);
}

Array arctan2(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::arctan2, ops::floating_type(common_type(a, b)), a, b, options);
}

Array hypot(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::hypot, ops::floating_type(common_type(a, b)), a, b, options);
}

Array copysign(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::copysign, ops::floating_type(common_type(a, b)), a, b, options);
}

Array nextafter(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::nextafter, ops::floating_type(common_type(a, b)), a, b, options);
}

Array logaddexp(const Operand& a, const Operand& b, const OutOptions& options) {
  const DType dtype = ops::floating_type(common_type(a, b));
  ops::check_op_type("logaddexp", Op::hypot, dtype);
  const ops::Domain domain("logaddexp", {&a, &b}, options);
  return ops::deliver("logaddexp", options, [&] {
    const Array x = domain.lift(a, dtype);
    const Array y = domain.lift(b, dtype);
    // Equal infinities have no difference.
    return maximum(x, y) + log1p(exp(where(x == y, 0, -abs(x - y))));
  });
}

Array make_complex(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::make_complex, ops::floating_type(common_type(a, b)), a, b, options);
}

Array logical_and(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary("logical_and", Op::bitwise_and, bool_, a, b, options);
}

Array logical_or(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary("logical_or", Op::bitwise_or, bool_, a, b, options);
}

Array logical_xor(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary("logical_xor", Op::bitwise_xor, bool_, a, b, options);
}

Array divide(const Operand& a, const Operand& b, const OutOptions& options) {
  return binary(Op::divide, core::inexact_type(common_type(a, b)), a, b, options);
}

Array multiply(const Operand& a, const Operand& b, const OutOptions& options) {
  if (!is_complex(own_type(a)) && is_complex(own_type(b))) {
    const ops::Domain checked_in_the_order_given("multiply", {&a, &b}, options);
    return multiply(b, a, options);
  }
  return binary(Op::multiply, common_type(a, b), a, b, options);
}

Array power(const Operand& a, const Operand& b, const OutOptions& options) {
  const DType dtype = numeric_type(a, b);
  if (const Array* exponents = b.array()) {
    if (!is_integer(dtype) || !is_integer(exponents->dtype()) || is_unsigned(exponents->dtype())) {
      return binary(Op::power, dtype, a, b, options);
    }
    return ops::deliver("power", options, [&] {
      graph::require(
          all(*exponents >= 0),
          std::make_exception_ptr(std::invalid_argument(
              "power: an integer has no negative power; convert it to floating point first")));
      return binary(Op::power, dtype, a, b, {});
    });
  }

  const std::complex<double> exponent = b.scalar()->value();
  if (is_integer(dtype) && exponent.real() < 0) {
    core::fail("power", "an integer has no power {}; convert it to floating point first",
               b.scalar()->integer());
  }
  const ops::Domain domain("power", {&a}, options);
  return ops::deliver("power", options, [&] {
    const Array base = domain.lift(a, dtype);
    if (exponent == 2.0) return square(base);
    if (exponent == 1.0) return graph::cast(base, dtype);
    if (exponent == 0.5) return sqrt(base);
    if (exponent == -1.0) return reciprocal(base);
    return binary(Op::power, dtype, base, b, {});
  });
}

Array ldexp(const Operand& a, const Operand& b, const OutOptions& options) {
  if (is_inexact(own_type(b))) {
    core::fail<DTypeError>("ldexp", "the exponent is {}, but must be an integer",
                           name(own_type(b)));
  }
  const DType dtype = ops::floating_type(own_type(a));
  const ops::Domain domain("ldexp", {&a, &b}, options);
  return ops::deliver("ldexp", options, [&] {
    constexpr auto highest = std::numeric_limits<std::int64_t>::max();
    const Operand exponent = own_type(b) == uint64 ? minimum(domain.lift(b, uint64), highest) : b;
    return graph::apply(Op::ldexp, dtype, {domain.lift(a, dtype), domain.lift(exponent, int64)});
  });
}

Array where(const Array& condition, const Operand& a, const Operand& b) {
  const Operand test = condition;
  const DType dtype = common_type(a, b);
  const ops::Domain domain("where", {&test, &a, &b});
  return graph::formula([&] {
    return graph::apply(Op::where, dtype,
                        {domain.lift(test, bool_), domain.lift(a, dtype), domain.lift(b, dtype)});
  });
}

Array clip(const Array& x, const Operand& a_min, const Operand& a_max, const OutOptions& options) {
  const auto limit = [](const Array& values, const Operand& bound, Op op) {
    if (is_idle_bound(values, bound, op == Op::maximum)) return graph::cast(values, values.dtype());
    return binary("clip", op, common_type(values, bound), values, bound, {});
  };
  return ops::deliver("clip", options,
                      [&] { return limit(limit(x, a_min, Op::maximum), a_max, Op::minimum); });
}

}  // namespace cisoid
