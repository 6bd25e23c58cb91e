// More parameter types for bound functions, which read their arguments as SciPy's functions do.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "arguments.hpp"
#include "cisoid/windows.hpp"

namespace cisoid::python {

// A T, where SciPy answers an object of the wrong type with ValueError and not TypeError.
template <typename T>
struct Checked {
  T value;
};

// An integer, or a float with no fraction.
struct Whole {
  std::int64_t value;
};

// One real number or more, nested to any depth.
struct Flattened {
  std::vector<double> values;
};

// A window's description, or a list or array of values, which stays on the CPU if it is host data.
using WindowOrArray = std::variant<Window, Array>;

// The dtype of a window or a filter.
inline DType design_type(std::optional<DType> dtype) { return dtype.value_or(float64); }

template <typename T>
struct Parser<Checked<T>> {
  static Checked<T> parse(Call& call, const Argument& argument) {
    try {
      return {Parser<T>::parse(call, argument)};
    } catch (const nb::builtin_exception& error) {
      throw std::invalid_argument(error.what());
    }
  }
};

// clang-format off
template <> Whole Parser<Whole>::parse(Call&, const Argument&);
template <> Flattened Parser<Flattened>::parse(Call&, const Argument&);
// A name, a tuple of a name and parameters, or Kaiser's beta.
template <> Window Parser<Window>::parse(Call&, const Argument&);
template <> WindowOrArray Parser<WindowOrArray>::parse(Call&, const Argument&);
// clang-format on

}  // namespace cisoid::python
