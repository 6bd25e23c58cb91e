// Look-ups in a sorted table. Each is NumPy's function of the same name, and takes log n steps for
// each value. The table's order is not checked.
#pragma once

#include <optional>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

enum class SearchSide { left, right };

template <>
struct ChoiceNames<SearchSide> {
  static constexpr std::string_view argument = "side";
  static constexpr std::string_view names[] = {"left", "right"};
};

struct SearchsortedOptions {
  Choice<SearchSide> side = SearchSide::left;  ///< Which side of equal elements.
  /// The integer positions that put `a` in order. Checking them waits for the device.
  std::optional<Array> sorter{};
};

/// Where each of v would go in the ascending 1-D array a, in which NaNs come last. The result is
/// int64, with v's shape.
///
///     searchsorted(array({1, 3, 5}), array({3, 4}))  // [1, 2]
[[nodiscard]] Array searchsorted(const Array& a, const Array& v,
                                 const SearchsortedOptions& options = {});

struct InterpOptions {
  std::optional<Scalar> left{};   ///< The value before xp's first. Default: fp's first.
  std::optional<Scalar> right{};  ///< The value past xp's last. Default: fp's last.
  /// Takes x and xp modulo this. xp may then be in any order: it is sorted on the host, so it must
  /// not be a traced array.
  std::optional<double> period{};
};

/// The straight lines through the points (xp, fp), at x. xp is 1-D and ascends. The result has x's
/// shape, and is float64, or complex128 if fp is complex. Complex x or xp throws DTypeError.
///
///     interp(array({0.5, 9.0}), array({0, 1}), array({10, 20}))  // [15, 20]
[[nodiscard]] Array interp(const Array& x, const Array& xp, const Array& fp,
                           const InterpOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
