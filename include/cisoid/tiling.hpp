// Arrays made of repeated elements. Each is NumPy's function of the same name, and gives a new
// array.
#pragma once

#include <optional>

#include "cisoid/array.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// Whole copies of x, side by side. The counts line up with x's last axes, and add axes in front if
/// there are more of them.
///
///     tile(array({1, 2}), 2)  // [1, 2, 1, 2]
[[nodiscard]] Array tile(const Array& x, const Lengths& reps);

struct RepeatOptions {
  std::optional<int> axis{};  ///< Default: x as if it were flat.
};

/// Each element several times in a row. Takes one count for each element on the axis, or one for
/// all.
///
///     repeat(array({1, 2}), {3, 1})  // [1, 1, 1, 2]
[[nodiscard]] Array repeat(const Array& x, const Lengths& repeats,
                           const RepeatOptions& options = {});

/// The matrix of a[i] * b[j], with each operand taken as flat. Nothing is conjugated.
Array outer(const Array& a, const Array& b, const OutOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
