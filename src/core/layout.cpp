#include "core/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace cisoid::core {

std::int64_t element_count(std::span<const std::int64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

Strides contiguous_strides(const Shape& shape) {
  Strides strides(shape.size());
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return strides;
}

Layout contiguous_layout(const Shape& shape) { return {shape, contiguous_strides(shape), 0}; }

bool is_contiguous(const Layout& layout) {
  if (element_count(layout.shape) == 0) return true;
  std::int64_t stride = 1;
  for (std::size_t axis = layout.shape.size(); axis-- > 0;) {
    if (layout.shape[axis] != 1 && layout.strides[axis] != stride) return false;
    stride *= layout.shape[axis];
  }
  return true;
}

std::optional<Layout> reshaped(const Layout& layout, const Shape& shape) {
  Layout result{shape, contiguous_strides(shape), layout.offset};
  if (is_contiguous(layout)) return result;

  // From the last axis on, each new axis is cut from a run of evenly spaced old elements.
  std::size_t old_axis = layout.shape.size();
  std::int64_t run_length = 1;
  std::int64_t run_stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    while (run_length % shape[axis] != 0) {
      --old_axis;
      if (layout.shape[old_axis] == 1) continue;
      if (run_length == 1) run_stride = layout.strides[old_axis];
      if (layout.strides[old_axis] != run_stride * run_length) return std::nullopt;
      run_length *= layout.shape[old_axis];
    }
    result.strides[axis] = run_stride;
    run_stride *= shape[axis];
    run_length /= shape[axis];
  }
  return result;
}

std::string format_shape(std::span<const std::int64_t> shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

}  // namespace cisoid::core
