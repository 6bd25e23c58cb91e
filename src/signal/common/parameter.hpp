// An argument that is a number or an array, in the parameters of graph::prepared.
#pragma once

#include <string_view>
#include <variant>

#include "cisoid/array.hpp"
#include "core/check.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid::signal {

// A number is a part of the call's key. An array has the call traced anew.
using Parameter = std::variant<double, Array>;

// Checks that the operand is real, and that an array may meet x.
inline Parameter real_parameter(std::string_view function, std::string_view argument,
                                const Operand& operand, const Array& x) {
  const Array* array = operand.array();
  if (is_complex(array != nullptr ? array->dtype() : operand.scalar()->dtype())) {
    core::fail<DTypeError>(function, "{} is complex, but must be real", argument);
  }
  if (array == nullptr) return operand.scalar()->value().real();
  core::check_can_join(function, x, *array);
  return *array;
}

// The same for one that is used element by element with x.
inline Parameter broadcast_parameter(std::string_view function, std::string_view argument,
                                     const Operand& operand, const Array& x) {
  if (const Array* array = operand.array()) {
    core::check_broadcast(function, x.shape(), array->shape());
  }
  return real_parameter(function, argument, operand, x);
}

// As a float64 array, which for a number is 0-D.
inline Array in_double(const Parameter& parameter, Device device) {
  if (const auto* number = std::get_if<double>(&parameter)) {
    return graph::constant(*number, float64, {}, device);
  }
  return graph::cast(std::get<Array>(parameter).to(device), float64);
}

}  // namespace cisoid::signal
