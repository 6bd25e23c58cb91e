// Views, and copies that rearrange or convert elements. Each is NumPy's function of the same name.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// A view where the strides allow one, otherwise a copy. One length may be -1.
[[nodiscard]] Array reshape(const Array& x, const ShapeLike& shape);
/// reshape(x, {-1}).
[[nodiscard]] Array ravel(const Array& x);

// These give views.

/// Permutes the axes; by default, reverses them.
[[nodiscard]] Array transpose(const Array& x, const Axes& axes = {});
[[nodiscard]] Array swapaxes(const Array& x, int axis1, int axis2);
[[nodiscard]] Array moveaxis(const Array& x, int source, int destination);
[[nodiscard]] Array expand_dims(const Array& x, int axis);
/// Drops axes of length 1; by default, all of them.
[[nodiscard]] Array squeeze(const Array& x, const Axes& axis = {});
/// Reverses along axes; by default, along all.
[[nodiscard]] Array flip(const Array& x, const Axes& axis = {});
/// x with one axis sliced.
[[nodiscard]] Array slice(const Array& x, const Slice& range, int axis = -1);
/// Read-only.
[[nodiscard]] Array broadcast_to(const Array& x, const ShapeLike& shape);

struct AxisOptions {
  Axes axis{};
};

/// Every window of a shape, on new trailing axes. Read-only. The default axes are all of x's.
[[nodiscard]] Array sliding_window_view(const Array& x, const ShapeLike& window_shape,
                                        const AxisOptions& options = {});

/// The shape that two shapes broadcast to.
[[nodiscard]] Shape broadcast_shapes(const Shape& a, const Shape& b);

// These give new, contiguous arrays.

[[nodiscard]] Array copy(const Array& x);
/// x itself if it is contiguous, otherwise a copy.
[[nodiscard]] Array ascontiguousarray(const Array& x);
/// A converted copy. Float to integer truncates and saturates, and NaN gives 0. Complex to real
/// throws DTypeError: take real(x) or abs(x).
[[nodiscard]] Array astype(const Array& x, DType dtype);

struct JoinOptions {
  int axis = 0;
};

[[nodiscard]] Array concatenate(const std::vector<Array>& arrays, const JoinOptions& options = {});
[[nodiscard]] Array stack(const std::vector<Array>& arrays, const JoinOptions& options = {});

enum class PadMode { constant, edge, reflect, symmetric, wrap };

template <>
struct ChoiceNames<PadMode> {
  static constexpr std::string_view argument = "mode";
  static constexpr std::string_view names[] = {"constant", "edge", "reflect", "symmetric", "wrap"};
};

struct PadOptions {
  Choice<PadMode> mode = PadMode::constant;
  Scalar constant_values = 0;
};

struct PadWidth {
  std::int64_t before;
  std::int64_t after;
};

/// Takes one width for each axis, or one for all.
///
///     pad(array({1, 2}), {{1, 2}})  // [0, 1, 2, 0, 0]
[[nodiscard]] Array pad(const Array& x, const std::vector<PadWidth>& pad_width,
                        const PadOptions& options = {});

/// Shifts circularly. With no axis, x is rolled as if it were flat.
[[nodiscard]] Array roll(const Array& x, const Lengths& shift, const AxisOptions& options = {});

enum class TakeMode { raise, wrap, clip };

template <>
struct ChoiceNames<TakeMode> {
  static constexpr std::string_view argument = "mode";
  static constexpr std::string_view names[] = {"raise", "wrap", "clip"};
};

struct TakeOptions {
  std::optional<int> axis{};  ///< Default: x as if it were flat.
  /// `raise` throws std::out_of_range for an index past either end, and so waits for the device.
  Choice<TakeMode> mode = TakeMode::raise;
};

/// The elements at integer indices along an axis.
[[nodiscard]] Array take(const Array& x, const Array& indices, const TakeOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
