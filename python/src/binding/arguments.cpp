#include "binding/arguments.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>
#include <utility>

#include "interop/numpy.hpp"

namespace cisoid::python {
namespace {

// After a conversion of Python's has failed: words a TypeError as ours, and passes on any other.
[[noreturn]] void refuse_conversion(const Call& call, const Argument& argument,
                                    std::string_view expected) {
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw nb::python_error();
  PyErr_Clear();
  refuse(call, argument, expected);
}

template <typename Integer>
Integer parse_integer(const Call& call, const Argument& argument) {
  int overflow = 0;
  const long long value = PyLong_AsLongLongAndOverflow(argument.object.ptr(), &overflow);
  if (value == -1 && PyErr_Occurred() != nullptr) refuse_conversion(call, argument, "an integer");
  if (overflow != 0 || !std::in_range<Integer>(value)) {
    throw std::invalid_argument(fmt::format("{}: {} is {}, which is out of range", call.function(),
                                            argument.name, nb::str(argument.object).c_str()));
  }
  return static_cast<Integer>(value);
}

// An integer past 64 bits becomes a float.
Scalar integer_scalar(Call& call, const Argument& argument) {
  int overflow = 0;
  const long long value = PyLong_AsLongLongAndOverflow(argument.object.ptr(), &overflow);
  if (overflow == 0) return value;
  const unsigned long long large = PyLong_AsUnsignedLongLong(argument.object.ptr());
  if (PyErr_Occurred() == nullptr) return large;
  PyErr_Clear();
  return parse<double>(call, argument);
}

// The Python number in a scalar or a 0-D array of any library; any other object as it is.
nb::object number_in(nb::handle object) {
  if (is_python_number(object) || is_sequence(object) || !nb::hasattr(object, "item")) {
    return nb::borrow(object);
  }
  return object.attr("item")();
}

}  // namespace

std::string type_name_of(nb::handle object) {
  const std::string module = nb::str(nb::getattr(object.type(), "__module__", nb::none())).c_str();
  const std::string name = nb::str(object.type().attr("__name__")).c_str();
  return module == "builtins" ? name : module + "." + name;
}

void refuse(const Call& call, const Argument& argument, std::string_view expected) {
  throw nb::type_error(fmt::format("{}: {} must be {}, not {}", call.function(), argument.name,
                                   expected, type_name_of(argument.object))
                           .c_str());
}

bool is_sequence(nb::handle object) {
  if (is_list_or_tuple(object)) return true;
  if (const Array* x = array_in(object)) return x->ndim() != 0;
  if (PySequence_Check(object.ptr()) == 0 || PyUnicode_Check(object.ptr())) return false;
  if (PySequence_Size(object.ptr()) >= 0) return true;
  PyErr_Clear();
  return false;
}

bool is_python_number(nb::handle object) {
  PyObject* const number = object.ptr();
  return PyLong_Check(number) || PyFloat_CheckExact(number) || PyComplex_CheckExact(number);
}

std::string choice_text(nb::handle object) {
  const nb::str text =
      PyUnicode_Check(object.ptr()) ? nb::borrow<nb::str>(object) : nb::repr(object);
  const char* bytes = text.c_str();
  if (bytes == nullptr) throw nb::python_error();
  return bytes;
}

void flatten(Call& call, const Argument& argument, std::vector<double>& values, int depth) {
  // The limit on depth stops at a list that holds itself.
  if (!is_sequence(argument.object) || depth == max_ndim) {
    values.push_back(parse<double>(call, argument));
    return;
  }
  // An array is read in one piece, which on a GPU is one download.
  const bool is_array = nb::hasattr(argument.object, "tolist");
  const nb::tuple items(is_array ? argument.object.attr("tolist")() : nb::borrow(argument.object));
  for (const nb::handle item : items) flatten(call, {item, argument.name}, values, depth + 1);
}

std::vector<double> parse_flattened(Call& call, const Argument& argument) {
  std::vector<double> values;
  flatten(call, argument, values);
  // To the library, no weights mean the default ones.
  if (values.empty()) {
    throw std::invalid_argument(
        fmt::format("{}: {} is empty; give at least one number", call.function(), argument.name));
  }
  return values;
}

template <>
Array Parser<Array>::parse(Call& call, const Argument& argument) {
  if (argument.manner.written) return call.output(argument);
  return argument.manner.unmoved ? call.unmoved_input(argument) : call.input(argument);
}

template <>
Operand Parser<Operand>::parse(Call& call, const Argument& argument) {
  if (is_python_number(argument.object)) return Parser<Scalar>::parse(call, argument);
  return call.input(argument);
}

template <>
Device Parser<Device>::parse(Call& call, const Argument& argument) {
  if (argument.object.is_none()) return call.returns_numpy() ? Device::cpu() : call.device();
  if (nb::isinstance<Device>(argument.object)) return nb::cast<Device>(argument.object);
  if (!PyUnicode_Check(argument.object.ptr())) refuse(call, argument, "a Device or its name");
  return Device(choice_text(argument.object));
}

template <>
DType Parser<DType>::parse(Call& call, const Argument& argument) {
  return dtype_from_python(call.function(), argument);
}

template <>
Scalar Parser<Scalar>::parse(Call& call, const Argument& argument) {
  const nb::object number = number_in(argument.object);
  if (PyBool_Check(number.ptr())) return number.is(Py_True);
  if (PyLong_Check(number.ptr())) return integer_scalar(call, {number, argument.name});
  if (PyFloat_Check(number.ptr())) return PyFloat_AsDouble(number.ptr());
  return Parser<std::complex<double>>::parse(call, argument);
}

template <>
Count Parser<Count>::parse(Call& call, const Argument& argument) {
  const bool is_integer = PyLong_Check(argument.object.ptr());
  if (!is_integer && argument.manner.whole) {
    const auto value =
        python::parse<double>(call, {argument.object, argument.name, {.checked = true}});
    if (value == std::rint(value) && std::abs(value) <= 0x1p53)
      return static_cast<std::int64_t>(value);
    throw std::invalid_argument(
        fmt::format("{}: {} is {}, but must be an integer", call.function(), argument.name, value));
  }
  if (!is_integer && argument.manner.truncated) {
    const nb::object integer = nb::steal(PyNumber_Long(argument.object.ptr()));
    if (integer.is_valid()) return parse_integer<std::int64_t>(call, {integer, argument.name});
    if (PyErr_ExceptionMatches(PyExc_Exception) == 0) throw nb::python_error();
    PyErr_Clear();  // It is refused below, by name.
  }
  return parse_integer<std::int64_t>(call, argument);
}

template <>
Bytes Parser<Bytes>::parse(Call& /*call*/, const Argument& argument) {
  const auto bytes = nb::cast<nb::bytes>(argument.object);
  return {std::string(bytes.c_str(), bytes.size())};
}

template <>
bool Parser<bool>::parse(Call& /*call*/, const Argument& argument) {
  return static_cast<bool>(nb::bool_(argument.object));
}

template <>
int Parser<int>::parse(Call& call, const Argument& argument) {
  return parse_integer<int>(call, argument);
}

template <>
std::int64_t Parser<std::int64_t>::parse(Call& call, const Argument& argument) {
  return parse_integer<std::int64_t>(call, argument);
}

template <>
double Parser<double>::parse(Call& call, const Argument& argument) {
  // NumPy's own complex scalars would convert, with only a warning.
  const double value = PyFloat_AsDouble(number_in(argument.object).ptr());
  if (value == -1 && PyErr_Occurred() != nullptr)
    refuse_conversion(call, argument, "a real number");
  return value;
}

template <>
std::complex<double> Parser<std::complex<double>>::parse(Call& call, const Argument& argument) {
  nb::object number = nb::borrow(argument.object);
  if (!PyComplex_Check(number.ptr()) && nb::hasattr(number.type(), "__complex__")) {
    number = nb::steal(PyObject_CallFunctionObjArgs(reinterpret_cast<PyObject*>(&PyComplex_Type),
                                                    number.ptr(), nullptr));
  }
  const double real = number.is_valid() ? PyComplex_RealAsDouble(number.ptr()) : -1;
  if (real == -1 && PyErr_Occurred() != nullptr) refuse_conversion(call, argument, "a number");
  return {real, PyComplex_ImagAsDouble(number.ptr())};
}

template <>
std::string Parser<std::string>::parse(Call& call, const Argument& argument) {
  if (!PyUnicode_Check(argument.object.ptr())) refuse(call, argument, "a string");
  return choice_text(argument.object);
}

}  // namespace cisoid::python
