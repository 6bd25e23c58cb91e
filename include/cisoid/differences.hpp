// Differences between an array's elements. Each is NumPy's function of the same name.
#pragma once

#include <optional>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "cisoid/reduction.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct DiffOptions {
  Count n = 1;  ///< How many times to take differences. At 0 the result is a copy of x.
  int axis = -1;
  /// Joined to x along the axis first. A 0-D array stands for one layer of that value.
  std::optional<Array> prepend{};
  std::optional<Array> append{};
};

/// x[k + 1] - x[k] along an axis, in x's type; for bools, whether the two differ.
///
///     diff(array({1, 4, 9}))  // [3, 5]
[[nodiscard]] Array diff(const Array& x, const DiffOptions& options = {});

/// max(x) - min(x), in x's type, so integers may wrap. Throws DTypeError for bools, and
/// std::invalid_argument over an empty axis.
[[nodiscard]] Array ptp(const Array& x, const ReduceOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
