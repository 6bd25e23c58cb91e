// Convolution as its definition. A large one is a sum of 1-D filters, one for each row of taps. Any
// other is one sum over sliding windows times the taps.
#include <algorithm>
#include <span>

#include "backend/window_sum.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/memory.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/methods.hpp"
#include "signal/convolution/window_sum.hpp"
#include "signal/resampling/polyphase.hpp"

namespace cisoid::signal {
namespace {

// With the axis to filter along at the end. That is the last axis, whose samples usually lie
// together, unless another has far more taps.
Extents in_filtering_order(Extents extents) {
  const auto longest = std::ranges::max_element(extents, {}, &Extent::taps);
  if (longest->taps() > 4 * extents.back().taps()) std::rotate(longest, longest + 1, extents.end());
  return extents;
}

// Whether each row of taps is worth a pass of the polyphase kernel.
bool suits_row_filters(const Array& taps, const Extents& extents, std::int64_t outputs) {
  constexpr std::int64_t most_passes = 1024;  // Their sum is kept in the result's precision.
  constexpr std::int64_t fewest_outputs = 1024;
  constexpr std::int64_t shortest_row = 16;
  const std::int64_t row_taps = extents.back().taps();
  if (static_cast<double>(taps.size()) != term_count(extents)) return false;  // Several filters.
  if (extents.size() == 1) {
    return row_taps < fewest_outputs ||
           outputs >= graph::backend_for(taps.device()).fewest_filter_outputs();
  }
  // A term of a sum over windows takes as long as this many additions, with its mask and gather.
  constexpr double term_work = 64;
  const double row_work = term_work * static_cast<double>(outputs) * static_cast<double>(row_taps);
  const bool pays =
      outputs >= 4 * fewest_outputs || row_work >= graph::backend_for(taps.device()).costs().step;
  return pays && extents.back().length >= shortest_row && taps.size() / row_taps <= most_passes;
}

Array sum_of_row_filters(std::string_view function, const Array& x, const Array& taps,
                         std::span<const Extent> extents) {
  const Extent& extent = extents.front();
  const int axis = extent.axis;
  if (extents.size() == 1) {
    return polyphase_filter(function, x, ravel(taps), axis, {1, 1, extent.start, extent.length});
  }
  // The roundings of like terms do not cancel, so rows are added in groups, and then the groups.
  constexpr std::int64_t rows_in_group = 32;
  Array group;
  Array total;
  for (std::int64_t k = 0; k < extent.taps(); ++k) {
    const std::int64_t first = extent.start - k;
    Array term = sum_of_row_filters(function, excerpt(x, {{axis, first, extent.length}}),
                                    slice(taps, {k, k + 1}, axis), extents.subspan(1));
    // A padding zero times an infinite tap is NaN.
    if (first < 0 || first + extent.length > extent.samples()) {
      const Array row = ops::along(ops::positions(extent.length, x.device()), axis, x.ndim());
      term = where(row >= -first && row < extent.samples() - first, term, 0);
    }
    group = k % rows_in_group == 0 ? term : group + term;
    if ((k + 1) % rows_in_group == 0 || k + 1 == extent.taps())
      total = k < rows_in_group ? group : total + group;
  }
  return total;
}

// The samples that an extent's windows cover, which may reach past the signal's ends.
Span covered(const Extent& extent) {
  return {extent.axis, extent.start - (extent.taps() - 1), extent.length + extent.taps() - 1};
}

bool needs_padding(const Extent& extent) {
  const Span span = covered(extent);
  return span.start < 0 || span.start + span.length > extent.samples();
}

// One operand's factor in every term: outputs on its own axes, then terms on one more axis for each
// extent.
Array factors(const Array& x, const Extents& extents, bool is_b) {
  std::vector<Span> spans;
  for (const Extent& extent : extents) {
    if (extent.b_is_taps() != is_b) spans.push_back(covered(extent));
  }
  Array view = excerpt(x, spans);
  for (const Extent& extent : extents) {
    view = extent.b_is_taps() == is_b
               ? swapaxes(expand_dims(flip(view, extent.axis), -1), extent.axis, -1)
               : sliding_window_view(view, {extent.taps()}, {.axis = extent.axis});
  }
  return view;
}

}  // namespace

std::optional<Array> convolve_windows(const Array& a, const Array& b, const Extents& extents,
                                      Method method) {
  // The samples of a row must lie together, as they usually do along the last axis.
  if (extents.size() != 2 || extents[1].axis + 1 != a.ndim() || a.ndim() + 2 > max_ndim ||
      extents[0].b_is_taps() != extents[1].b_is_taps()) {
    return std::nullopt;
  }
  const Extent& down = extents[0];
  const Extent& across = extents[1];
  const Shape shape = result_shape("convolve", a, b,
                                   {{down.axis, 0, down.length}, {across.axis, 0, across.length}});
  const backend::WindowSum sizes{(down.b_is_taps() ? a : b).dtype(),
                                 (down.b_is_taps() ? b : a).dtype(),
                                 down.taps(),
                                 across.taps(),
                                 down.length,
                                 across.length,
                                 core::element_count(shape),
                                 method != Method::direct};
  if (!graph::backend_for(a.device()).sums_windows(sizes)) return std::nullopt;
  return sum(factors(a, extents, false) * factors(b, extents, true), {.axis = {-2, -1}});
}

Array convolve_direct(std::string_view function, const Array& a, const Array& b,
                      const Extents& extents) {
  std::vector<Span> outputs;
  for (const Extent& extent : extents) outputs.push_back({extent.axis, 0, extent.length});
  Shape shape = result_shape(function, a, b, outputs);
  const std::int64_t output_count = core::element_count(shape);
  const double products = term_count(extents) * static_cast<double>(output_count);
  if (products > static_cast<double>(core::max_elements) ||
      a.ndim() + std::ssize(extents) > max_ndim) {
    core::fail(function, "operands of shapes {} and {} are too large for direct sums; use \"fft\"",
               core::format_shape(a.shape()), core::format_shape(b.shape()));
  }
  if (std::optional<Array> y = convolve_windows(a, b, extents, Method::direct)) return *y;
  const bool b_is_taps = b.size() <= a.size();
  const Extents ordered = in_filtering_order(extents);
  if (suits_row_filters(b_is_taps ? b : a, ordered, output_count)) {
    return sum_of_row_filters(function, b_is_taps ? a : b, b_is_taps ? b : a, ordered);
  }

  std::vector<int> term_axes;
  for (const Extent& extent : extents) {
    term_axes.push_back(static_cast<int>(shape.size()));
    shape.push_back(extent.taps());
  }

  // A padding zero times an infinite tap is NaN, so terms outside the signal are left out.
  Array terms = factors(a, extents, false) * factors(b, extents, true);
  for (std::size_t k = 0; k < extents.size(); ++k) {
    if (!needs_padding(extents[k])) continue;
    const auto [axis, first, count] = covered(extents[k]);
    const Array sample = graph::iota(shape, axis, int64, a.device()) +
                         graph::iota(shape, term_axes[k], int64, a.device());
    terms = where(sample >= -first && sample < extents[k].samples() - first, terms, 0);
  }
  return sum(terms, {.axis = term_axes});
}

}  // namespace cisoid::signal
