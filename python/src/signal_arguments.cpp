#include "signal_arguments.hpp"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace cisoid::python {
namespace {

void flatten(Call& call, const Argument& argument, std::vector<double>& values, int depth = 0) {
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
  for (const nb::handle item : items_of(object).subspan(1)) {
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
Whole Parser<Whole>::parse(Call& call, const Argument& argument) {
  if (PyLong_Check(argument.object.ptr())) return {Parser<std::int64_t>::parse(call, argument)};
  const double value = Parser<Checked<double>>::parse(call, argument).value;
  if (value != std::rint(value) || std::abs(value) > 0x1p53) {
    throw std::invalid_argument(
        fmt::format("{}: {} is {}, but must be an integer", call.function(), argument.name, value));
  }
  return {static_cast<std::int64_t>(value)};
}

template <>
Flattened Parser<Flattened>::parse(Call& call, const Argument& argument) {
  Flattened result;
  flatten(call, argument, result.values);
  // To the library, no weights mean the default ones.
  if (result.values.empty()) {
    throw std::invalid_argument(
        fmt::format("{}: {} is empty; give at least one number", call.function(), argument.name));
  }
  return result;
}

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

}  // namespace cisoid::python
