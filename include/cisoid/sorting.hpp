// Sorting, each function as NumPy's of the same name.
//
// Each takes any dtype and any view, returns a new array on x's device, and takes n log n time or
// less on any data. NaNs come last. Complex numbers are ordered by their real parts, and then by
// their imaginary parts. An axis out of range throws AxisError.
#pragma once

#include <optional>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct SortOptions {
  std::optional<int> axis = -1;  ///< With std::nullopt, x as if it were flat.
  /// Keeps the order of 0.0 and -0.0, and of NaNs and their bits, which takes longer. argsort is
  /// always stable.
  Flag stable = false;
  Flag descending = false;  ///< NaNs still come last, and equal values keep their order.
};

/// The values in order along an axis.
///
///     sort(array({3, 1, 2}))  // [1, 2, 3]
[[nodiscard]] Array sort(const Array& x, const SortOptions& options = {});

/// The int64 positions that put the values in order. Equal values keep their order.
///
///     argsort(array({3, 1, 1}))  // [1, 2, 0]
[[nodiscard]] Array argsort(const Array& x, const SortOptions& options = {});

struct PartitionOptions {
  std::optional<int> axis = -1;  ///< With std::nullopt, x as if it were flat.
};

/// The values with each `kth` where sorting would put it, nothing greater before it, and nothing
/// less after it. A negative kth counts from the end. Throws std::invalid_argument for one that is
/// outside the axis.
///
///     partition(array({9, 1, 5}), 1)  // [1, 5, 9]
[[nodiscard]] Array partition(const Array& x, const Lengths& kth,
                              const PartitionOptions& options = {});

/// The int64 positions that partition the values so.
///
///     argpartition(array({9, 1, 5}), 1)  // [1, 2, 0]
[[nodiscard]] Array argpartition(const Array& x, const Lengths& kth,
                                 const PartitionOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
