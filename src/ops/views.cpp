// Functions that only make a new layout over the same elements.
#include <algorithm>
#include <numeric>
#include <utility>

#include "cisoid/manipulation.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

using core::format_shape;
using core::Layout;

void append_axis(Layout& layout, std::int64_t length, std::int64_t stride) {
  layout.shape.push_back(length);
  layout.strides.push_back(stride);
}

// A view with the listed axes of x, in that order. Those left out have length 1.
Array with_axes(const Array& x, const std::vector<int>& axes) {
  Layout layout{{}, {}, core::layout_of(x).offset};
  for (const int axis : axes) append_axis(layout, x.shape()[axis], x.strides()[axis]);
  return core::with_layout(x, std::move(layout));
}

std::vector<int> all_axes(const Array& x) {
  std::vector<int> axes(x.ndim());
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

void slice_axis(std::string_view function, Layout& layout, std::size_t axis, const Slice& range) {
  if (range.step == 0) core::fail(function, "a slice's step must not be 0");
  const std::int64_t n = layout.shape[axis];
  const bool forward = range.step > 0;
  const std::int64_t lowest = forward ? 0 : -1;
  const std::int64_t highest = lowest + n;
  const auto resolve = [&](std::optional<std::int64_t> bound, std::int64_t absent) {
    return bound ? std::clamp(*bound < 0 ? *bound + n : *bound, lowest, highest) : absent;
  };
  const std::int64_t start = resolve(range.start, forward ? lowest : highest);
  const std::int64_t stop = resolve(range.stop, forward ? highest : lowest);
  const bool empty = forward ? start >= stop : start <= stop;
  const std::int64_t count = empty ? 0 : (stop - start + (forward ? -1 : 1)) / range.step + 1;

  layout.shape[axis] = count;
  if (count > 0) layout.offset += start * layout.strides[axis];
  if (count > 1) layout.strides[axis] *= range.step;
}

// The shape with its -1, if it has one, worked out.
Shape resolve_shape(const Array& x, Shape shape) {
  const Shape given = shape;
  if (std::ranges::count(shape, -1) > 1) {
    core::fail("reshape", "shape {} has more than one -1", format_shape(given));
  }
  const auto unknown = std::ranges::find(shape, -1);
  if (unknown != shape.end()) *unknown = 1;
  core::check_shape("reshape", shape);
  const std::int64_t known = core::element_count(shape);
  if (unknown == shape.end() ? known != x.size() : known == 0 || x.size() % known != 0) {
    core::fail("reshape", "the {} elements of shape {} do not make shape {}", x.size(),
               format_shape(x.shape()), format_shape(given));
  }
  if (unknown != shape.end()) *unknown = x.size() / known;
  return shape;
}

}  // namespace

Array Array::index(std::span<const Index> indices) const {
  const auto count = [&]<typename Kind>(std::type_identity<Kind> /*kind*/) {
    return static_cast<int>(std::ranges::count_if(
        indices, [](const Index& entry) { return std::holds_alternative<Kind>(entry); }));
  };
  const int used = count(std::type_identity<std::int64_t>()) + count(std::type_identity<Slice>());
  if (used > ndim()) {
    core::fail<std::out_of_range>("index", "{} indices are too many for shape {}", used,
                                  format_shape(shape()));
  }
  if (count(std::type_identity<Ellipsis>()) > 1) {
    core::fail<std::out_of_range>("index", "there may be only one ellipsis");
  }

  Layout layout{{}, {}, core::layout_of(*this).offset};
  int axis = 0;
  const auto keep = [&](int axes) {
    for (; axes > 0; --axes, ++axis) append_axis(layout, shape()[axis], strides()[axis]);
  };
  for (const Index& entry : indices) {
    if (const auto* position = std::get_if<std::int64_t>(&entry)) {
      const std::int64_t n = shape()[axis];
      if (*position < -n || *position >= n) {
        core::fail<std::out_of_range>("index", "{} is out of bounds for axis {} of length {}",
                                      *position, axis, n);
      }
      layout.offset += (*position < 0 ? *position + n : *position) * strides()[axis++];
    } else if (const auto* range = std::get_if<Slice>(&entry)) {
      keep(1);
      slice_axis("index", layout, layout.shape.size() - 1, *range);
    } else if (std::holds_alternative<NewAxis>(entry)) {
      append_axis(layout, 1, 0);
    } else {
      keep(ndim() - used);
    }
  }
  keep(ndim() - axis);
  core::check_shape("index", layout.shape);
  return core::with_layout(*this, std::move(layout));
}

Array reshape(const Array& x, const ShapeLike& shape) {
  const Shape resolved = resolve_shape(x, shape);
  if (auto layout = core::reshaped(core::layout_of(x), resolved)) {
    return core::with_layout(x, std::move(*layout));
  }
  return reshape(copy(x), resolved);
}

Array ravel(const Array& x) { return reshape(x, {x.size()}); }

Array transpose(const Array& x, const Axes& axes) {
  std::vector<int> order = core::check_axes("transpose", x.ndim(), axes);
  if (std::ssize(order) != x.ndim()) {
    core::fail("transpose", "{} axes are named, but shape {} has {}; name each once", order.size(),
               format_shape(x.shape()), x.ndim());
  }
  if (!axes.has_value()) std::ranges::reverse(order);
  return with_axes(x, order);
}

Array swapaxes(const Array& x, int axis1, int axis2) {
  std::vector<int> order = all_axes(x);
  std::swap(order[core::check_axis("swapaxes", x, axis1)],
            order[core::check_axis("swapaxes", x, axis2)]);
  return with_axes(x, order);
}

Array moveaxis(const Array& x, int source, int destination) {
  const int from = core::check_axis("moveaxis", x, source);
  const int to = core::check_axis("moveaxis", x, destination);
  std::vector<int> order = all_axes(x);
  std::erase(order, from);
  order.insert(order.begin() + to, from);
  return with_axes(x, order);
}

Array expand_dims(const Array& x, int axis) {
  Shape shape = x.shape();
  shape.insert(shape.begin() + core::check_axis("expand_dims", x.ndim() + 1, axis), 1);
  core::check_shape("expand_dims", shape);
  return reshape(x, shape);
}

Array squeeze(const Array& x, const Axes& axis) {
  std::vector<int> kept = all_axes(x);
  for (const int dropped : core::check_axes("squeeze", x.ndim(), axis)) {
    if (x.shape()[dropped] == 1) {
      std::erase(kept, dropped);
    } else if (axis.has_value()) {
      core::fail("squeeze", "axis {} of shape {} does not have length 1", dropped,
                 format_shape(x.shape()));
    }
  }
  return with_axes(x, kept);
}

Array flip(const Array& x, const Axes& axis) {
  Layout layout = core::layout_of(x);
  for (const int flipped : core::check_axes("flip", x.ndim(), axis)) {
    slice_axis("flip", layout, flipped, {.step = -1});
  }
  return core::with_layout(x, std::move(layout));
}

Array slice(const Array& x, const Slice& range, int axis) {
  Layout layout = core::layout_of(x);
  slice_axis("slice", layout, core::check_axis("slice", x, axis), range);
  return core::with_layout(x, std::move(layout));
}

Array broadcast_to(const Array& x, const ShapeLike& shape) {
  core::check_shape("broadcast_to", shape);
  return ops::stretch("broadcast_to", x, shape);
}

Array sliding_window_view(const Array& x, const ShapeLike& window_shape,
                          const AxisOptions& options) {
  constexpr std::string_view function = "sliding_window_view";
  // As in NumPy, an axis may be named more than once.
  const std::vector<int> axes = options.axis.has_value() ? options.axis.value() : all_axes(x);
  if (axes.size() != window_shape.size()) {
    core::fail(function, "window shape {} must have one length for each of the {} axes",
               format_shape(window_shape), axes.size());
  }
  Layout layout = core::layout_of(x);
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const int axis = core::check_axis(function, x, axes[k]);
    if (window_shape[k] < 0 || window_shape[k] > layout.shape[axis]) {
      core::fail(function, "a window of {} does not fit axis {} of length {}", window_shape[k],
                 axis, layout.shape[axis]);
    }
    layout.shape[axis] -= window_shape[k] - 1;
    append_axis(layout, window_shape[k], x.strides()[axis]);
  }
  core::check_shape(function, layout.shape);
  return core::with_layout(x, std::move(layout), false);
}

Shape broadcast_shapes(const Shape& a, const Shape& b) {
  core::check_shape("broadcast_shapes", a);
  core::check_shape("broadcast_shapes", b);
  return core::check_broadcast("broadcast_shapes", a, b);
}

}  // namespace cisoid
