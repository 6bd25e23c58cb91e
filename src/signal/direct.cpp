// Convolution as its definition: one sum over sliding windows times the taps.
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/nodes.hpp"
#include "signal/methods.hpp"
#include "signal/operands.hpp"

namespace cisoid::signal {
namespace {

// The samples that an extent's windows cover, which may reach past the signal's ends.
Span covered(const Extent& extent) {
  return {extent.axis, extent.start - (extent.taps() - 1), extent.length + extent.taps() - 1};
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

Array convolve_direct(std::string_view function, const Array& a, const Array& b,
                      const Extents& extents) {
  std::vector<Span> outputs;
  for (const Extent& extent : extents) outputs.push_back({extent.axis, 0, extent.length});
  Shape shape = result_shape(function, a, b, outputs);
  const double products = term_count(extents) * static_cast<double>(core::element_count(shape));
  if (products > static_cast<double>(core::max_elements) ||
      a.ndim() + std::ssize(extents) > max_ndim) {
    core::fail(function, "operands of shapes {} and {} are too large for direct sums; use \"fft\"",
               core::format_shape(a.shape()), core::format_shape(b.shape()));
  }
  std::vector<int> term_axes;
  for (const Extent& extent : extents) {
    term_axes.push_back(static_cast<int>(shape.size()));
    shape.push_back(extent.taps());
  }

  // A padding zero times an infinite tap is NaN, so terms outside the signal are left out.
  Array terms = factors(a, extents, false) * factors(b, extents, true);
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const auto [axis, first, count] = covered(extents[k]);
    if (first >= 0 && first + count <= extents[k].samples()) continue;
    const Array sample = graph::iota(shape, axis, int64, a.device()) +
                         graph::iota(shape, term_axes[k], int64, a.device());
    terms = where(sample >= -first && sample < extents[k].samples() - first, terms, 0);
  }
  return sum(terms, {.axis = term_axes});
}

}  // namespace cisoid::signal
