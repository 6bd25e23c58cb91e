#include "cisoid/rank_filters.hpp"

#include <algorithm>

#include "backend/windows.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/error.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/warning.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/order.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "ops/orderable.hpp"

namespace cisoid {
namespace {

using backend::RankFilter;

// Lists the samples of each window, and selects among them.
Array filter_sparsely(const Array& padded, const RankFilter& filter, const Shape& shape) {
  const Device device = padded.device();
  Array starts = reshape(ops::positions(padded.size(), device), padded.shape());
  for (int axis = 0; axis < padded.ndim(); ++axis) starts = slice(starts, {0, shape[axis]}, axis);
  const Array offsets =
      array(backend::footprint_offsets(filter, core::contiguous_strides(padded.shape())),
            {.device = device});
  const Array places = expand_dims(starts, -1) + offsets;
  const Array samples = take(graph::stored(padded), places, {.mode = TakeMode::clip});
  return squeeze(graph::select(samples, padded.ndim(), {{filter.rank}}).first, -1);
}

// The axis that is best last, where the primitive puts neighbouring outputs side by side.
int inner_axis(const Shape& shape) {
  constexpr std::int64_t long_enough = 32;
  if (shape.back() >= long_enough) return static_cast<int>(shape.size()) - 1;
  return static_cast<int>(std::ranges::max_element(shape) - shape.begin());
}

RankFilter with_axis_last(const RankFilter& filter, int axis) {
  RankFilter moved = {filter.window, {}, filter.rank};
  std::swap(moved.window[axis], moved.window.back());
  if (filter.footprint.empty()) return moved;
  Strides strides = core::contiguous_strides(moved.window);
  std::swap(strides[axis], strides.back());
  moved.footprint.resize(filter.footprint.size());
  for (const std::int64_t k : backend::footprint_offsets(filter, strides)) moved.footprint[k] = 1;
  return moved;
}

Array filtered(const RankFilter& filter, const Array& x) {
  if (x.size() == 0) return copy(x);
  Shape before = filter.window;
  for (std::int64_t& length : before) length /= 2;
  const Array padded =
      ops::orderable(graph::pad_zeros(x, before, backend::extent_of(filter, x.shape())));
  // The primitive's tiles hold whole windows, so a footprint that is mostly gaps would waste them.
  constexpr std::int64_t sparsest = 8;
  constexpr std::int64_t small_window = 1024;
  const std::int64_t points = core::element_count(filter.window);
  if (points > std::max(small_window, sparsest * backend::footprint_size(filter))) {
    return ops::from_orderable(filter_sparsely(padded, filter, x.shape()), x.dtype());
  }
  const int axis = inner_axis(x.shape());
  const Array result = graph::rank_filter(swapaxes(padded, axis, -1), with_axis_last(filter, axis));
  return ops::from_orderable(swapaxes(result, axis, -1), x.dtype());
}

void check_samples(std::string_view function, const Array& x) {
  if (x.dtype() == bool_ || is_complex(x.dtype())) {
    core::fail<DTypeError>(function, "{} is not supported; give integers or real numbers",
                           name(x.dtype()));
  }
}

void check_window(std::string_view function, std::string_view argument, const Shape& window,
                  const Array& x) {
  if (std::ssize(window) != x.ndim()) {
    core::fail(function, "{} is {}, but must have a length for each of the {} axes", argument,
               core::format_shape(window), x.ndim());
  }
  if (std::ranges::any_of(window, [](std::int64_t length) { return length % 2 != 1; })) {
    core::fail(function, "{} is {}, but each length should be odd and positive", argument,
               core::format_shape(window));
  }
}

Shape window_of(std::string_view function, const Array& x, const MedfiltOptions& options) {
  check_samples(function, x);
  Shape window = options.kernel_size.has_value() ? options.kernel_size.value() : Shape{3};
  if (window.size() == 1) window = Shape(x.ndim(), window.front());
  check_window(function, "kernel_size", window, x);
  return window;
}

Array median_filter(const Array& x, const Shape& window) {
  double most_samples = 1;  // As a share of a window.
  for (int axis = 0; axis < x.ndim(); ++axis) {
    most_samples *=
        std::min(1.0, static_cast<double>(x.shape()[axis]) / static_cast<double>(window[axis]));
  }
  // A window that is mostly zeros need not fit in memory.
  if (most_samples < 0.49) return zeros(x.shape(), {x.dtype(), x.device()});
  return graph::prepared(filtered, RankFilter{window, {}, core::element_count(window) / 2}, x);
}

}  // namespace

Array medfilt(const Array& volume, const MedfiltOptions& options) {
  const Array x = volume.ndim() == 0 ? ravel(volume) : volume;
  const Shape window = window_of("medfilt", x, options);
  if (!std::ranges::equal(window, x.shape(), std::less_equal())) {
    warn(
        {fmt::format("medfilt: kernel_size {} exceeds the volume's shape {}, so every window holds "
                     "some of the zeros around it",
                     core::format_shape(window), core::format_shape(x.shape()))});
  }
  return median_filter(x, window);
}

Array medfilt2d(const Array& input, const MedfiltOptions& options) {
  if (input.ndim() != 2) {
    core::fail("medfilt2d", "the input has shape {}, but must be 2-D; medfilt takes any",
               core::format_shape(input.shape()));
  }
  return median_filter(input, window_of("medfilt2d", input, options));
}

Array order_filter(const Array& a, const Array& domain, Count rank) {
  constexpr std::string_view function = "order_filter";
  check_samples(function, a);
  if (a.ndim() == 0) core::fail(function, "a is 0-D, but must have an axis");
  check_window(function, "the domain's shape", domain.shape(), a);
  RankFilter filter = {domain.shape(), {}, rank};
  for (const std::complex<double> weight : domain.to_vector<std::complex<double>>()) {
    filter.footprint.push_back(weight != 0.0 ? 1 : 0);
  }
  const std::int64_t size = backend::footprint_size(filter);
  if (rank < -size || rank >= size) {
    core::fail(function, "rank is {}, but the domain has {} elements that are not zero", rank,
               size);
  }
  if (rank < 0) filter.rank += size;
  return graph::prepared(filtered, filter, a);
}

}  // namespace cisoid
