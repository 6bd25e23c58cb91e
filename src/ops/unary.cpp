// Element-wise functions of one array.
#include "cisoid/elementwise.hpp"
#include "core/dtypes.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

using ops::Op;

struct Unary {
  Op op;
  DType dtype;
  DType result;
};

Array applied(const Unary& unary, const Array& x) {
  return graph::apply(unary.op, unary.result, {ops::as_type(x, unary.dtype)});
}

// An operation on x converted to dtype.
Array unary(Op op, DType dtype, const Array& x, const OutOptions& options) {
  const std::string_view function = backend::info(op).name;
  ops::check_op_type(function, op, dtype);
  const DType result = op == Op::isnan || op == Op::isinf                  ? bool_
                       : op == Op::abs || op == Op::real || op == Op::imag ? core::real_type(dtype)
                                                                           : dtype;
  return ops::deliver(function, options, applied, Unary{op, dtype, result}, x);
}

Array floating(Op op, const Array& x, const OutOptions& options) {
  return unary(op, ops::floating_type(x.dtype()), x, options);
}

// For an operation that changes nothing in some types.
Array unary_or_copy(Op op, bool changes, const Array& x, const OutOptions& options) {
  if (changes) return unary(op, x.dtype(), x, options);
  return ops::deliver(backend::info(op).name, options, [&] { return graph::cast(x, x.dtype()); });
}

// For an operation that gives zeros of a dtype in some types.
Array unary_or_zeros(Op op, bool varies, DType dtype, const Array& x, const OutOptions& options) {
  if (varies) return unary(op, x.dtype(), x, options);
  return ops::deliver(backend::info(op).name, options,
                      [&] { return graph::constant(0, dtype, x.shape(), x.device()); });
}

// NumPy squares and inverts bools as small integers.
Array as_number(const Array& x) { return x.dtype() == bool_ ? graph::cast(x, int8) : x; }

}  // namespace

Array invert(const Array& x, const OutOptions& options) {
  return unary(Op::invert, x.dtype(), x, options);
}

Array negative(const Array& x, const OutOptions& options) {
  return unary(Op::negative, x.dtype(), x, options);
}

Array sign(const Array& x, const OutOptions& options) {
  return unary(Op::sign, x.dtype(), x, options);
}

Array abs(const Array& x, const OutOptions& options) {
  return unary_or_copy(Op::abs, x.dtype() != bool_, x, options);
}

Array conj(const Array& x, const OutOptions& options) {
  return unary_or_copy(Op::conj, is_complex(x.dtype()), x, options);
}

Array real(const Array& x, const OutOptions& options) {
  return unary_or_copy(Op::real, is_complex(x.dtype()), x, options);
}

Array floor(const Array& x, const OutOptions& options) {
  return unary_or_copy(Op::floor, is_inexact(x.dtype()), x, options);
}

Array ceil(const Array& x, const OutOptions& options) {
  return unary_or_copy(Op::ceil, is_inexact(x.dtype()), x, options);
}

Array trunc(const Array& x, const OutOptions& options) {
  return unary_or_copy(Op::trunc, is_inexact(x.dtype()), x, options);
}

Array imag(const Array& x, const OutOptions& options) {
  return unary_or_zeros(Op::imag, is_complex(x.dtype()), x.dtype(), x, options);
}

Array isnan(const Array& x, const OutOptions& options) {
  return unary_or_zeros(Op::isnan, is_inexact(x.dtype()), bool_, x, options);
}

Array isinf(const Array& x, const OutOptions& options) {
  return unary_or_zeros(Op::isinf, is_inexact(x.dtype()), bool_, x, options);
}

Array isfinite(const Array& x, const OutOptions& options) {
  return ops::deliver("isfinite", options, [&] { return !(isnan(x) || isinf(x)); });
}

Array signbit(const Array& x, const OutOptions& options) {
  ops::check_op_type("signbit", Op::copysign, ops::floating_type(x.dtype()));
  return ops::deliver("signbit", options, [&] { return copysign(1, x) < 0; });
}

Array logical_not(const Array& x, const OutOptions& options) {
  return ops::deliver("logical_not", options, [&] { return invert(ops::as_type(x, bool_)); });
}

Array angle(const Array& x, const OutOptions& options) {
  const auto phase = [](const bool& /*none*/, const Array& z) { return arctan2(imag(z), real(z)); };
  return ops::deliver("angle", options, phase, false, x);
}

Array square(const Array& x, const OutOptions& options) {
  return ops::deliver("square", options, [&] {
    const Array number = as_number(x);
    return number * number;
  });
}

Array reciprocal(const Array& x, const OutOptions& options) {
  return ops::deliver("reciprocal", options, [&] {
    if (is_inexact(x.dtype())) return 1 / x;
    const Array number = as_number(x);
    return where(abs(number) == 1, number, 0);
  });
}

#define CISOID_FLOATING_FUNCTION(name) \
  Array name(const Array& x, const OutOptions& options) { return floating(Op::name, x, options); }

CISOID_FLOATING_FUNCTION(rint)
CISOID_FLOATING_FUNCTION(sqrt)
CISOID_FLOATING_FUNCTION(exp)
CISOID_FLOATING_FUNCTION(expm1)
CISOID_FLOATING_FUNCTION(log)
CISOID_FLOATING_FUNCTION(log2)
CISOID_FLOATING_FUNCTION(log10)
CISOID_FLOATING_FUNCTION(log1p)
CISOID_FLOATING_FUNCTION(sin)
CISOID_FLOATING_FUNCTION(cos)
CISOID_FLOATING_FUNCTION(tan)
CISOID_FLOATING_FUNCTION(arcsin)
CISOID_FLOATING_FUNCTION(arccos)
CISOID_FLOATING_FUNCTION(arctan)
CISOID_FLOATING_FUNCTION(sinh)
CISOID_FLOATING_FUNCTION(cosh)
CISOID_FLOATING_FUNCTION(tanh)
CISOID_FLOATING_FUNCTION(arcsinh)
CISOID_FLOATING_FUNCTION(arccosh)
CISOID_FLOATING_FUNCTION(arctanh)
CISOID_FLOATING_FUNCTION(sinc)

#undef CISOID_FLOATING_FUNCTION

}  // namespace cisoid
