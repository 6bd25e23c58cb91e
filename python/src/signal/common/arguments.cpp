#include "signal/common/arguments.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace cisoid::python {
namespace {

Window parse_window(Call& call, const Argument& argument) {
  const nb::handle object = argument.object;
  if (PyUnicode_Check(object.ptr())) return choice_text(object);
  if (!is_sequence(object) && PyNumber_Check(object.ptr()) != 0) {
    return {"kaiser", {parse<double>(call, argument)}};
  }
  if (!PyTuple_Check(object.ptr()) || items_of(object).empty()) {
    refuse(call, argument, "a name, a tuple of a name and parameters, or Kaiser's beta");
  }
  const auto name = parse<std::string>(call, {items_of(object)[0], "a window's first entry"});
  const bool has_center = name.starts_with("exponential") || name.starts_with("poisson");
  std::vector<double> parameters;
  const std::vector<PyObject*> items = items_of(object);
  for (const nb::handle item : std::span(items).subspan(1)) {
    if (item.is_none() && has_center && parameters.empty()) {
      parameters.push_back(Window::middle);
    } else {
      flatten(call, {item, "a window's parameter"}, parameters);
    }
  }
  return {name, parameters};
}

}  // namespace

template <>
Window Parser<Window>::parse(Call& call, const Argument& argument) {
  try {
    return parse_window(call, argument);
  } catch (const nb::builtin_exception& error) {
    throw std::invalid_argument(error.what());
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", call.function(), error.what()));
  }
}

template <>
WindowOrArray Parser<WindowOrArray>::parse(Call& call, const Argument& argument) {
  if (is_sequence(argument.object) && !PyTuple_Check(argument.object.ptr())) {
    return call.unmoved_input(argument);
  }
  return Parser<Window>::parse(call, argument);
}

template <>
CountOrArray Parser<CountOrArray>::parse(Call& call, const Argument& argument) {
  if (PyLong_Check(argument.object.ptr())) return Parser<std::int64_t>::parse(call, argument);
  return Parser<Array>::parse(call, argument);
}

}  // namespace cisoid::python
