#include "cisoid/elementwise.hpp"

#include "binding/binding.hpp"

namespace cisoid::python {
namespace {

struct Unary {
  const char* name;
  Array (*function)(const Array&, const OutOptions&);
};

struct Binary {
  const char* name;
  Array (*function)(const Operand&, const Operand&, const OutOptions&);
};

#define CISOID_NAMED(function) {#function, function}

// clang-format off
constexpr Unary unary_functions[] = {
    CISOID_NAMED(logical_not), CISOID_NAMED(invert), CISOID_NAMED(negative), CISOID_NAMED(square),
    CISOID_NAMED(reciprocal), CISOID_NAMED(abs), CISOID_NAMED(sign), CISOID_NAMED(conj),
    CISOID_NAMED(real), CISOID_NAMED(imag), CISOID_NAMED(angle), CISOID_NAMED(sqrt),
    CISOID_NAMED(exp), CISOID_NAMED(expm1), CISOID_NAMED(log), CISOID_NAMED(log2),
    CISOID_NAMED(log10), CISOID_NAMED(log1p), CISOID_NAMED(sin), CISOID_NAMED(cos),
    CISOID_NAMED(tan), CISOID_NAMED(arcsin), CISOID_NAMED(arccos), CISOID_NAMED(arctan),
    CISOID_NAMED(sinh), CISOID_NAMED(cosh), CISOID_NAMED(tanh), CISOID_NAMED(sinc),
    CISOID_NAMED(floor), CISOID_NAMED(ceil), CISOID_NAMED(trunc), CISOID_NAMED(rint),
    CISOID_NAMED(isnan), CISOID_NAMED(isinf), CISOID_NAMED(isfinite), CISOID_NAMED(signbit),
    CISOID_NAMED(arcsinh), CISOID_NAMED(arccosh), CISOID_NAMED(arctanh)};

constexpr Binary binary_functions[] = {
    CISOID_NAMED(add), CISOID_NAMED(subtract), CISOID_NAMED(multiply), CISOID_NAMED(divide),
    CISOID_NAMED(floor_divide), CISOID_NAMED(remainder), CISOID_NAMED(power), CISOID_NAMED(minimum),
    CISOID_NAMED(maximum), CISOID_NAMED(arctan2), CISOID_NAMED(hypot), CISOID_NAMED(ldexp),
    CISOID_NAMED(make_complex), CISOID_NAMED(equal), CISOID_NAMED(not_equal), CISOID_NAMED(less),
    CISOID_NAMED(less_equal), CISOID_NAMED(greater), CISOID_NAMED(greater_equal),
    CISOID_NAMED(logical_and), CISOID_NAMED(logical_or), CISOID_NAMED(logical_xor),
    CISOID_NAMED(bitwise_and), CISOID_NAMED(bitwise_or), CISOID_NAMED(bitwise_xor),
    CISOID_NAMED(left_shift), CISOID_NAMED(right_shift), CISOID_NAMED(copysign),
    CISOID_NAMED(nextafter), CISOID_NAMED(logaddexp)};
// clang-format on

#undef CISOID_NAMED

}  // namespace

CISOID_BIND() {
  for (const auto& [name, function] : unary_functions) def(module, name, "x", function);
  for (const auto& [name, function] : binary_functions) def(module, name, "x1 x2", function);
  def(module, "where", "condition x y", where);
  def(module, "clip", "a a_min a_max", clip);
  def(module, "result_type", "a b", result_type);
}

}  // namespace cisoid::python
