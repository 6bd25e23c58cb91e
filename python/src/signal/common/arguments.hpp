// More parameter types for bound functions, which read their arguments as SciPy's functions do.
#pragma once

#include <cstdint>
#include <variant>

#include "binding/arguments.hpp"
#include "cisoid/windows.hpp"

namespace cisoid::python {

// A window's description, or a list or array of values, which stays on the CPU if it is host data.
using WindowOrArray = std::variant<Window, Array>;

// A Python int is a count, and anything else an array.
using CountOrArray = std::variant<std::int64_t, Array>;

// clang-format off
// A name, a tuple of a name and parameters, or Kaiser's beta.
template <> Window Parser<Window>::parse(Call&, const Argument&);
template <> WindowOrArray Parser<WindowOrArray>::parse(Call&, const Argument&);
template <> CountOrArray Parser<CountOrArray>::parse(Call&, const Argument&);
// clang-format on

}  // namespace cisoid::python
