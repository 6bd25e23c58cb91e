// Array's arithmetic, comparison and bitwise operators.
#include <string>

#include "binding.hpp"
#include "dlpack.hpp"
#include "modules.hpp"
#include "numpy.hpp"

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

enum class Form { plain, reflected, in_place };

bool is_operand(nb::handle object) {
  return array_in(object) != nullptr || is_plain_number(object) || is_numpy_array(object) ||
         is_numpy_scalar(object) || is_list_or_tuple(object) || is_dlpack_producer(object);
}

void bind_operator(nb::class_<Array>& array, const Operator& entry, Form form) {
  const char* const prefix = form == Form::reflected  ? "__r"
                             : form == Form::in_place ? "__i"
                                                      : "__";
  array.def((prefix + std::string(entry.method) + "__").c_str(),
            [function = make_function(entry.name, "x1 x2 out", entry.function), form](
                nb::handle self, nb::handle other) -> nb::object {
              if (!is_operand(other)) return nb::not_implemented();
              if (form == Form::reflected) std::swap(self, other);
              const bool writes = form == Form::in_place && !is_value(self);
              PyObject* const arguments[] = {self.ptr(), other.ptr(),
                                             writes ? self.ptr() : Py_None};
              return function(arguments);
            },
            nb::arg().none());
}

void bind_unary(nb::class_<Array>& array, const char* method, const char* name,
                Array (*unary)(const Array&, const OutOptions&)) {
  array.def(method, [function = make_function(name, "x out", unary)](nb::handle self) {
    PyObject* const arguments[] = {self.ptr(), Py_None};
    return function(arguments);
  });
}

}  // namespace

void bind_operators(nb::class_<Array>& array) {
  for (const Operator& entry : arithmetic) {
    for (const Form form : {Form::plain, Form::reflected, Form::in_place}) {
      bind_operator(array, entry, form);
    }
  }
  for (const Operator& entry : comparisons) bind_operator(array, entry, Form::plain);
  bind_unary(array, "__neg__", "negative", negative);
  bind_unary(array, "__abs__", "abs", abs);
  bind_unary(array, "__invert__", "invert", invert);
  array.attr("__hash__") = nb::none();
}

}  // namespace cisoid::python
