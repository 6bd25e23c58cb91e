// Comparisons. They are exact between any two integers, whatever their types.
#include <optional>

#include "cisoid/elementwise.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

using ops::Op;
using ops::own_type;

// The outcome for operands that differ.
bool outcome(Op op, bool left_is_less) {
  return op == Op::not_equal || (op != Op::equal && left_is_less);
}

// Whether the left is less, where one operand is an integer outside the other's range.
std::optional<bool> order_by_range(const Operand& left, const Operand& right, DType dtype) {
  for (const Operand* operand : {&left, &right}) {
    const Scalar* number = operand->scalar();
    if (number != nullptr && !ops::fits(*number, dtype)) {
      return (number->value().real() < 0) == (operand == &left);
    }
  }
  return std::nullopt;
}

Array compare_in(const ops::Domain& domain, Op op, const Operand& left, const Operand& right) {
  const DType dtype = left.array() != nullptr && right.array() != nullptr
                          ? ops::value_preserving_type(own_type(left), own_type(right))
                          : ops::common_type(left, right);
  if (const auto left_is_less = order_by_range(left, right, dtype)) {
    return domain.lift(outcome(op, *left_is_less), bool_);
  }
  if (is_inexact(own_type(left)) || is_inexact(own_type(right)) || !is_inexact(dtype)) {
    return graph::apply(op, bool_, {domain.lift(left, dtype), domain.lift(right, dtype)});
  }

  // No type holds both uint64 and a signed type, so the sign is settled first.
  const bool left_is_signed = !is_unsigned(own_type(left));
  const Array a = domain.lift(left, own_type(left));
  const Array b = domain.lift(right, own_type(right));
  return where((left_is_signed ? a : b) < 0, outcome(op, left_is_signed),
               graph::apply(op, bool_, {ops::as_type(a, uint64), ops::as_type(b, uint64)}));
}

enum class Order { given, swapped };

Array compare(std::string_view function, Op op, const Operand& a, const Operand& b,
              const OutOptions& options, Order order = Order::given) {
  const ops::Domain domain(function, {&a, &b}, options);
  return ops::deliver(function, options, [&] {
    return order == Order::given ? compare_in(domain, op, a, b) : compare_in(domain, op, b, a);
  });
}

}  // namespace

Array equal(const Operand& a, const Operand& b, const OutOptions& options) {
  return compare("equal", Op::equal, a, b, options);
}

Array not_equal(const Operand& a, const Operand& b, const OutOptions& options) {
  return compare("not_equal", Op::not_equal, a, b, options);
}

Array less(const Operand& a, const Operand& b, const OutOptions& options) {
  return compare("less", Op::less, a, b, options);
}

Array less_equal(const Operand& a, const Operand& b, const OutOptions& options) {
  return compare("less_equal", Op::less_equal, a, b, options);
}

Array greater(const Operand& a, const Operand& b, const OutOptions& options) {
  return compare("greater", Op::less, a, b, options, Order::swapped);
}

Array greater_equal(const Operand& a, const Operand& b, const OutOptions& options) {
  return compare("greater_equal", Op::less_equal, a, b, options, Order::swapped);
}

}  // namespace cisoid
