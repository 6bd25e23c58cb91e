// The samples that are above, or below, all their neighbours along an axis.
//
// Each gives one int64 array of indices for each of x's axes, as nonzero does. Their length depends
// on the data, so these wait for the device, and throw TraceError inside fuse.
#pragma once

#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

enum class Comparator { greater, greater_equal, less, less_equal };

template <>
struct ChoiceNames<Comparator> {
  static constexpr std::string_view argument = "comparator";
  static constexpr std::string_view names[] = {"greater", "greater_equal", "less", "less_equal"};
};

struct ExtremaOptions {
  int axis = 0;
  Count order = 1;  ///< The neighbours on each side, 1 or more.
  /// Past an end, `clip` repeats that end and `wrap` goes on from the other.
  Choice<TakeMode> mode = TakeMode::clip;
};

/// Where the comparison holds with every neighbour, as scipy.signal.argrelextrema.
[[nodiscard]] std::vector<Array> argrelextrema(const Array& x, Choice<Comparator> comparator,
                                               const ExtremaOptions& options = {});

/// With `greater` and with `less`, so a flat top is no extremum.
///
///     argrelmax(array({0, 2, 1, 4, 4, 0}))[0]  // [1]
[[nodiscard]] std::vector<Array> argrelmax(const Array& x, const ExtremaOptions& options = {});
[[nodiscard]] std::vector<Array> argrelmin(const Array& x, const ExtremaOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
