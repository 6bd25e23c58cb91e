// Array's arithmetic, comparison and bitwise operators.
#include <fmt/format.h>

#include <string>

#include "array/array.hpp"
#include "binding/binding.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/matmul.hpp"
#include "interop/foreign.hpp"
#include "interop/numpy.hpp"

namespace cisoid::python {
namespace {

struct Operator {
  const char* method;  // Without its underscores.
  const char* name;
  Array (*function)(const Operand&, const Operand&, const OutOptions&);
};

constexpr Operator arithmetic[] = {
    {"add", "add", add},
    {"sub", "subtract", subtract},
    {"mul", "multiply", multiply},
    {"truediv", "divide", divide},
    {"floordiv", "floor_divide", floor_divide},
    {"mod", "remainder", remainder},
    {"pow", "power", power},
    {"and", "bitwise_and", bitwise_and},
    {"or", "bitwise_or", bitwise_or},
    {"xor", "bitwise_xor", bitwise_xor},
    {"lshift", "left_shift", left_shift},
    {"rshift", "right_shift", right_shift},
};

constexpr Operator comparisons[] = {
    {"eq", "equal", equal},     {"ne", "not_equal", not_equal},
    {"lt", "less", less},       {"le", "less_equal", less_equal},
    {"gt", "greater", greater}, {"ge", "greater_equal", greater_equal},
};

enum class Form { normal, reflected, in_place };

bool is_operand(nb::handle object) {
  return array_in(object) != nullptr || is_python_number(object) || is_numpy_array(object) ||
         is_numpy_scalar(object) || is_list_or_tuple(object) || is_foreign_array(object);
}

// The stem is the method's name without its underscores.
void bind_operator(nb::class_<Array>& array, const char* stem, const Function& function,
                   Form form) {
  const char* const prefix = form == Form::reflected  ? "__r"
                             : form == Form::in_place ? "__i"
                                                      : "__";
  const std::string method = fmt::format("{}{}__", prefix, stem);
  const std::string signature = fmt::format("def {}(self, other: ArrayLike, /) -> Array", method);
  const auto apply = [function, form](nb::handle self, nb::handle other) -> nb::object {
    if (!is_operand(other)) return nb::not_implemented();
    if (form == Form::reflected) std::swap(self, other);
    const bool writes = form == Form::in_place && !is_value(self);
    return function(self, other, writes ? self : nb::handle(Py_None));
  };
  array.def(method.c_str(), apply, nb::arg().none(), nb::sig(signature.c_str()));
}

void bind_unary(nb::class_<Array>& array, const char* method, const char* name,
                Array (*unary)(const Array&, const OutOptions&)) {
  const Function function(name, "x", std::function(unary));
  array.def(
      method, [function](nb::handle self) { return function(self, nb::handle(Py_None)); },
      nb::sig(fmt::format("def {}(self) -> Array", method).c_str()));
}

}  // namespace

CISOID_BIND() {
  nb::class_<Array> array = array_class(module);
  const auto binary = [](const char* name, auto* function) {
    return Function(name, "x1 x2", std::function(function));
  };
  for (const Form form : {Form::normal, Form::reflected, Form::in_place}) {
    for (const auto& [stem, name, function] : arithmetic)
      bind_operator(array, stem, binary(name, function), form);
    bind_operator(array, "matmul", binary("matmul", matmul), form);
  }
  for (const auto& [stem, name, function] : comparisons)
    bind_operator(array, stem, binary(name, function), Form::normal);
  bind_unary(array, "__neg__", "negative", negative);
  bind_unary(array, "__abs__", "abs", abs);
  bind_unary(array, "__invert__", "invert", invert);
  array.attr("__hash__") = nb::none();
}

}  // namespace cisoid::python
