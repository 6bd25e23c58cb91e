// Trims a convolution to the samples that matter, and chooses its method.
#include "signal/convolve.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "graph/formula.hpp"
#include "graph/nodes.hpp"
#include "signal/methods.hpp"
#include "signal/operands.hpp"
#include "signal/polyphase.hpp"

namespace cisoid::signal {
namespace {

// The longest filter for which `auto` takes the polyphase kernel over overlap-save.
constexpr std::int64_t max_short_taps = 32;

// Costs are counted in terms of a direct sum.
bool direct_is_cheaper(const Extents& extents, DType dtype, Device device) {
  constexpr double cost_of_fft_work = 0.25;
  constexpr double cost_of_fft_setup = 4096;
  double products = term_count(extents);
  for (const Extent& extent : extents) products *= static_cast<double>(extent.length);
  return products <= cost_of_fft_setup + cost_of_fft_work * fft_work(extents, dtype, device);
}

// Whether `taps` is one short filter for every row.
bool is_short_filter(const Array& taps, const Extents& extents) {
  return extents.size() == 1 && taps.size() == extents[0].taps() && taps.size() <= max_short_taps;
}

// The samples of an operand that reach a span's outputs.
Span contributing(const Span& outputs, std::int64_t own_length, std::int64_t other_length) {
  const std::int64_t first = std::max<std::int64_t>(outputs.start - (other_length - 1), 0);
  return {outputs.axis, first, std::min(outputs.start + outputs.length, own_length) - first};
}

// For spans that lie within mode `full` and are not empty.
Array convolve_within(std::string_view function, const Array& a, const Array& b,
                      const std::vector<Span>& spans, Method method) {
  std::vector<Span> a_parts;
  std::vector<Span> b_parts;
  Extents extents;
  for (const Span& span : spans) {
    const std::int64_t a_length = a.shape()[span.axis];
    const std::int64_t b_length = b.shape()[span.axis];
    const Span& a_part = a_parts.emplace_back(contributing(span, a_length, b_length));
    const Span& b_part = b_parts.emplace_back(contributing(span, b_length, a_length));
    // Convolving with one sample is multiplying by it, which broadcasting does.
    if (a_part.length == 1 || b_part.length == 1) continue;
    extents.push_back({span.axis, span.start - a_part.start - b_part.start, span.length,
                       a_part.length, b_part.length});
  }
  const Array x = excerpt(a, a_parts);
  const Array y = excerpt(b, b_parts);
  const DType dtype = convolution_type(a.dtype(), b.dtype());
  if (dtype == int64) return convolve_integers(function, x, y, extents, method);
  return convolve_floats(function, at_precision(x, dtype), at_precision(y, dtype), extents, method);
}

}  // namespace

Array convolve_floats(std::string_view function, const Array& a, const Array& b,
                      const Extents& extents, Method method) {
  if (extents.empty()) return a * b;
  if (method == Method::automatic) {
    const Extent& extent = extents[0];
    const Array& taps = extent.b_is_taps() ? b : a;
    if (is_short_filter(taps, extents)) {
      return polyphase_filter(function, extent.b_is_taps() ? a : b, ravel(taps), extent.axis,
                              {1, 1, extent.start, extent.length});
    }
    method = direct_is_cheaper(extents, a.dtype(), a.device()) ? Method::direct : Method::fft;
  }
  return method == Method::direct ? convolve_direct(function, a, b, extents)
                                  : convolve_fft(a, b, extents);
}

Array convolve_spans(std::string_view function, const Array& a, const Array& b,
                     const std::vector<Span>& spans, Method method) {
  const Device device = common_device(function, a, b);
  const Shape shape = result_shape(function, a, b, spans);

  bool all_zero = a.size() == 0 || b.size() == 0;
  std::vector<Span> within;    // The wanted outputs that mode `full` has.
  std::vector<Span> placings;  // The wanted outputs, counted from the first of those.
  for (const auto& [axis, start, length] : spans) {
    const std::int64_t first = std::max<std::int64_t>(start, 0);
    const std::int64_t end = std::min(start + length, a.shape()[axis] + b.shape()[axis] - 1);
    all_zero = all_zero || end <= first;
    within.push_back({axis, first, end - first});
    placings.push_back({axis, start - first, length});
  }

  return graph::formula([&] {
    if (all_zero) return graph::constant(0, convolution_type(a.dtype(), b.dtype()), shape, device);
    return excerpt(convolve_within(function, a.to(device), b.to(device), within, method), placings);
  });
}

}  // namespace cisoid::signal
