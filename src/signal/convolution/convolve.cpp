// Trims a convolution to the samples that matter, and chooses its method.
#include "signal/convolution/convolve.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/methods.hpp"

namespace cisoid::signal {
namespace {

// The samples of an operand that reach a span's outputs.
Span contributing(const Span& outputs, std::int64_t own_length, std::int64_t other_length) {
  const std::int64_t first = std::max<std::int64_t>(outputs.start - (other_length - 1), 0);
  return {outputs.axis, first, std::min(outputs.start + outputs.length, own_length) - first};
}

// For spans that lie within mode `full` and are not empty.
Array convolve_within(std::string_view function, const Array& a, const Array& b,
                      const Magnitudes& bits, const std::vector<Span>& spans, Method method) {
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
  if (dtype == int64) return convolve_integers(function, x, y, bits, extents, method);
  return convolve_floats(function, at_precision(x, dtype), at_precision(y, dtype), extents, method);
}

struct Convolution {
  std::string_view function;
  Device device;
  Magnitudes bits;
  std::vector<Span> within;
  std::vector<Span> placings;
  Method method;
};

Array placed(const Convolution& convolution, const Array& a, const Array& b) {
  const auto& [function, device, bits, within, placings, method] = convolution;
  return excerpt(convolve_within(function, a.to(device), b.to(device), bits, within, method),
                 placings);
}

}  // namespace

Array convolve_floats(std::string_view function, const Array& a, const Array& b,
                      const Extents& extents, Method method) {
  if (extents.empty()) return a * b;
  if (method == Method::automatic) method = fastest_method(a, b, extents);
  return method == Method::direct ? convolve_direct(function, a, b, extents)
                                  : convolve_fft(a, b, extents);
}

Array convolve_spans(std::string_view function, const Array& a, const Array& b,
                     const std::vector<Span>& spans, Method method) {
  const Device device = core::common_device(function, a, b);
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

  const DType dtype = convolution_type(a.dtype(), b.dtype());
  const Magnitudes bits = dtype == int64 && !all_zero ? magnitudes(a, b) : Magnitudes{};
  if (all_zero) return graph::constant(0, dtype, shape, device);
  return graph::prepared(placed, Convolution{function, device, bits, within, placings, method}, a,
                         b);
}

}  // namespace cisoid::signal
