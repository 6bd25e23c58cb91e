// Functions that convert, join, pad or pick elements into a new array.
#include <algorithm>
#include <cmath>
#include <exception>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

using core::format_shape;

const Array& check_first(std::string_view function, const std::vector<Array>& arrays) {
  if (arrays.empty()) core::fail(function, "there must be at least one array");
  return arrays.front();
}

Array join(std::string_view function, const std::vector<Array>& arrays, int axis) {
  const Array& first = arrays.front();
  DType dtype = first.dtype();
  Shape shape = first.shape();
  shape[axis] = 0;
  for (const Array& x : arrays) {
    core::check_same_device(function, first, x);
    Shape others = x.shape();
    if (x.ndim() == first.ndim()) others[axis] = shape[axis];
    if (others != shape) {
      core::fail(function, "shapes {} and {} may differ only on axis {}",
                 format_shape(first.shape()), format_shape(x.shape()), axis);
    }
    shape[axis] += x.shape()[axis];
    core::check_shape(function, shape);
    dtype = ops::value_preserving_type(dtype, x.dtype());
  }

  const auto body = [&](graph::Inputs parts) {
    const Strides strides = core::contiguous_strides(shape);
    std::vector<graph::Piece> pieces;
    std::int64_t offset = 0;
    for (const Array& x : parts) {
      pieces.push_back({ops::as_type(x, dtype), {x.shape(), strides, offset}});
      offset += x.shape()[axis] * strides[axis];
    }
    return std::vector{graph::assemble(shape, pieces)};
  };
  // Preparing compares each input with every other.
  constexpr std::size_t most_prepared = 16;
  if (arrays.size() > most_prepared) return graph::formulas([&] { return body(arrays); }).front();
  const core::Key key(reinterpret_cast<std::uintptr_t>(&join), axis);
  return graph::run_prepared(key, arrays, body).front();
}

// For each point of a padded axis of n points, the position that it copies. A remainder is needed
// only where the padding is longer than one image of the axis.
Array pad_sources(PadMode mode, std::int64_t n, PadWidth width, Device device) {
  const Array k = ops::positions(width.before + n + width.after, device) - width.before;
  const bool one_image = std::max(width.before, width.after) < n;
  if (mode == PadMode::edge || n == 1) return clip(k, 0, n - 1);
  if (mode == PadMode::wrap) return one_image ? where(k < 0, k + n, where(k < n, k, k - n)) : k % n;

  const std::int64_t repeats_edge = mode == PadMode::symmetric ? 1 : 0;
  const std::int64_t period = 2 * (n - 1 + repeats_edge);
  const Array phase = one_image ? maximum(k, -repeats_edge - k) : k % period;
  return minimum(phase, period - repeats_edge - phase);
}

Array pad_constant(const Array& x, const Shape& before, const Shape& shape, const Scalar& value) {
  ops::check_scalar("pad", value, x.dtype());
  return graph::formula([&] {
    Array padded = graph::pad_zeros(x, before, shape);
    if (value.value() == 0.0 && !std::signbit(value.value().real())) return padded;
    const Array inside =
        graph::pad_zeros(graph::constant(true, bool_, x.shape(), x.device()), before, shape);
    return where(inside, padded, graph::constant(value, x.dtype(), shape, x.device()));
  });
}

// Indices of any integer type as positions on an axis of n points.
Array take_sources(const Array& indices, std::int64_t n, int axis, TakeMode mode) {
  const Array k = ops::as_type(indices, indices.dtype() == uint64 ? uint64 : int64);
  if (mode == TakeMode::wrap) return k % n;
  if (mode == TakeMode::clip) return clip(k, 0, n - 1);
  graph::require(all(k >= -n && k < n),
                 std::make_exception_ptr(std::out_of_range(
                     fmt::format("take: an index is out of bounds for axis {} of length {}; keep "
                                 "them from {} to {}, or use mode wrap or clip",
                                 axis, n, -n, n - 1))));
  return where(k < 0, k + n, k);
}

}  // namespace

Array copy(const Array& x) { return graph::cast(x, x.dtype()); }

Array ascontiguousarray(const Array& x) { return x.is_contiguous() ? x : copy(x); }

Array astype(const Array& x, DType dtype) {
  ops::check_cast("astype", x.dtype(), dtype);
  return graph::cast(x, dtype);
}

Array concatenate(const std::vector<Array>& arrays, const JoinOptions& options) {
  const Array& first = check_first("concatenate", arrays);
  return join("concatenate", arrays, core::check_axis("concatenate", first, options.axis));
}

Array stack(const std::vector<Array>& arrays, const JoinOptions& options) {
  const Array& first = check_first("stack", arrays);
  const int axis = core::check_axis("stack", first.ndim() + 1, options.axis);
  Shape layer_shape = first.shape();
  layer_shape.insert(layer_shape.begin() + axis, 1);
  core::check_shape("stack", layer_shape);
  std::vector<Array> layers;
  for (const Array& x : arrays) {
    if (x.shape() != first.shape()) {
      core::fail("stack", "shapes {} and {} must be equal", format_shape(first.shape()),
                 format_shape(x.shape()));
    }
    layers.push_back(reshape(x, layer_shape));
  }
  return join("stack", layers, axis);
}

Array pad(const Array& x, const std::vector<PadWidth>& pad_width, const PadOptions& options) {
  if (pad_width.size() != 1 && std::ssize(pad_width) != x.ndim()) {
    core::fail("pad", "{} widths do not suit shape {}; give one for each axis, or one for all",
               pad_width.size(), format_shape(x.shape()));
  }
  const bool constant = options.mode == PadMode::constant;
  if (!constant && options.constant_values.value() != 0.0) {
    core::fail("pad", "constant_values is only for mode constant, not {}", options.mode.name());
  }
  const auto width_of = [&](int axis) { return pad_width[pad_width.size() == 1 ? 0 : axis]; };
  Shape before;
  Shape shape = x.shape();
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const PadWidth width = width_of(axis);
    if (std::min(width.before, width.after) < 0 ||
        std::max(width.before, width.after) > core::max_elements) {
      core::fail("pad", "the widths are {} and {}, but must be from 0 to 2^58", width.before,
                 width.after);
    }
    if (!constant && shape[axis] == 0 && width.before + width.after != 0) {
      core::fail("pad", "mode {} cannot extend the empty axis {}; use mode constant",
                 options.mode.name(), axis);
    }
    before.push_back(width.before);
    shape[axis] += width.before + width.after;
  }
  core::check_shape("pad", shape);

  if (shape == x.shape()) return copy(x);
  if (constant) return pad_constant(x, before, shape, options.constant_values);
  return graph::formula([&] {
    Array result = x;
    for (int axis = 0; axis < x.ndim(); ++axis) {
      const std::int64_t n = x.shape()[axis];
      if (shape[axis] == n) continue;
      result = ops::select(result, pad_sources(options.mode, n, width_of(axis), x.device()), axis);
    }
    return result;
  });
}

Array roll(const Array& x, const Lengths& shift, const AxisOptions& options) {
  if (!shift.has_value()) core::fail("roll", "give a shift");
  if (!options.axis.has_value()) {
    const auto as_if_flat = [&] { return reshape(roll(ravel(x), shift, {.axis = 0}), x.shape()); };
    // In a formula, an array with gaps needs no copy to be made flat.
    return x.is_contiguous() ? as_if_flat() : graph::formula(as_if_flat);
  }
  const std::vector<std::int64_t>& shifts = shift.value();
  const std::vector<int>& axes = options.axis.value();
  if (shifts.size() != axes.size() && shifts.size() != 1 && axes.size() != 1) {
    core::fail("roll", "{} shifts do not suit {} axes; give one for each, or one for all",
               shifts.size(), axes.size());
  }
  Shape totals(x.ndim());
  for (std::size_t k = 0; k < (axes.size() == 1 ? shifts.size() : axes.size()); ++k) {
    const int axis = core::check_axis("roll", x, axes[axes.size() == 1 ? 0 : k]);
    const std::int64_t n = std::max<std::int64_t>(x.shape()[axis], 1);
    totals[axis] = (totals[axis] + shifts[shifts.size() == 1 ? 0 : k] % n) % n;
  }
  return ops::rotate(x, totals);
}

Array take(const Array& x, const Array& indices, const TakeOptions& options) {
  if (!options.axis) {
    return graph::formula(
        [&] { return take(ravel(x), indices, {.axis = 0, .mode = options.mode}); });
  }
  const int axis = core::check_axis("take", x, *options.axis);
  core::check_same_device("take", x, indices);
  if (!is_integer(indices.dtype())) {
    core::fail<DTypeError>("take", "the indices are {}, but must be integers",
                           name(indices.dtype()));
  }
  Shape shape = x.shape();
  shape.insert(shape.erase(shape.begin() + axis), indices.shape().begin(), indices.shape().end());
  core::check_shape("take", shape);
  if (indices.size() == 0) return graph::constant(0, x.dtype(), shape, x.device());
  const std::int64_t n = x.shape()[axis];
  if (n == 0) core::fail<std::out_of_range>("take", "axis {} is empty, so it has no index", axis);

  return graph::formula([&] {
    return reshape(ops::select(x, take_sources(ravel(indices), n, axis, options.mode), axis),
                   shape);
  });
}

}  // namespace cisoid
