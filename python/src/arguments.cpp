#include "arguments.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "numpy.hpp"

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
nb::object plain_value(nb::handle object) {
  if (is_plain_number(object) || is_sequence(object) || !nb::hasattr(object, "item")) {
    return nb::borrow(object);
  }
  return object.attr("item")();
}

}  // namespace

void refuse(const Call& call, const Argument& argument, std::string_view expected) {
  throw nb::type_error(fmt::format("{}: {} must be {}, not {}", call.function(), argument.name,
                                   expected, Py_TYPE(argument.object.ptr())->tp_name)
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

bool is_plain_number(nb::handle object) {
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

template <>
Array Parser<Array>::parse(Call& call, const Argument& argument) {
  return call.input(argument);
}

template <>
Unmoved Parser<Unmoved>::parse(Call& call, const Argument& argument) {
  return {call.unmoved_input(argument)};
}

template <>
Operand Parser<Operand>::parse(Call& call, const Argument& argument) {
  if (is_plain_number(argument.object)) return Parser<Scalar>::parse(call, argument);
  return call.input(argument);
}

template <>
OutOptions Parser<OutOptions>::parse(Call& call, const Argument& argument) {
  if (argument.object.is_none()) return {};
  return {call.output(argument)};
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
  const nb::object number = plain_value(argument.object);
  if (PyBool_Check(number.ptr())) return number.is(Py_True);
  if (PyLong_Check(number.ptr())) return integer_scalar(call, {number, argument.name});
  if (PyFloat_Check(number.ptr())) return PyFloat_AsDouble(number.ptr());
  return Parser<std::complex<double>>::parse(call, argument);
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
  const double value = PyFloat_AsDouble(plain_value(argument.object).ptr());
  if (value == -1 && PyErr_Occurred() != nullptr)
    refuse_conversion(call, argument, "a real number");
  return value;
}

template <>
std::complex<double> Parser<std::complex<double>>::parse(Call& call, const Argument& argument) {
  const Py_complex value = PyComplex_AsCComplex(argument.object.ptr());
  if (value.real == -1 && PyErr_Occurred() != nullptr)
    refuse_conversion(call, argument, "a number");
  return {value.real, value.imag};
}

template <>
std::string Parser<std::string>::parse(Call& call, const Argument& argument) {
  if (!PyUnicode_Check(argument.object.ptr())) refuse(call, argument, "a string");
  return choice_text(argument.object);
}

}  // namespace cisoid::python
