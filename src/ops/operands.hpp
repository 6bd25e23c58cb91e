// Type rules and operand handling that the array functions share.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/elementwise.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid::ops {

using graph::Op;

// The type that an operand has by itself.
DType own_type(const Operand& operand);

// The type of arithmetic between two operands, where only a plain number's kind counts.
DType common_type(const Operand& a, const Operand& b);

// The narrowest floating-point type that keeps a type's values, as far as any does.
DType floating_type(DType dtype);

// NumPy's promotion, in which a wide integer does widen a float.
DType value_preserving_type(DType a, DType b);

// False only for an integer outside an integer type's range.
bool fits(const Scalar& value, DType dtype);

// Refuses a conversion that would drop an imaginary part.
void check_cast(std::string_view function, DType from, DType to);

// As check_cast, and refuses an integer that does not fit.
void check_scalar(std::string_view function, const Scalar& value, DType dtype);

// Refuses a type that the operation is not defined for.
void check_op_type(std::string_view function, Op op, DType dtype);

// x itself if it has the type already.
Array as_type(const Array& x, DType dtype);

// x as a read-only view of a shape that it broadcasts to.
Array stretch(std::string_view function, const Array& x, const Shape& shape);

// Runs a formula into options.out if there is one, or else into a new array.
Array deliver(std::string_view function, const OutOptions& options,
              const std::function<Array()>& body);

// The same for body(parameters, x). A new array comes from graph::prepared.
template <typename Body, typename Parameters>
Array deliver(std::string_view function, const OutOptions& options, const Body& body,
              const Parameters& parameters, const Array& x) {
  if (!options.out && !graph::is_tracing()) return graph::prepared(body, parameters, x);
  return deliver(function, options, [&] { return body(parameters, x); });
}

// The shape and the device on which the operands of one element-wise call meet.
class Domain {
 public:
  Domain(std::string_view function, std::initializer_list<const Operand*> operands,
         const OutOptions& options = {});

  // The operand with this shape and a dtype.
  [[nodiscard]] Array lift(const Operand& operand, DType dtype) const;

 private:
  std::string_view function_;
  Shape shape_;
  std::optional<Device> device_;
};

}  // namespace cisoid::ops
