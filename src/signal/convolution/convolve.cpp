// Trims a convolution to the samples that matter, and chooses its method.
#include "signal/convolution/convolve.hpp"

#include <algorithm>
#include <cmath>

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

// Up to this length, the polyphase kernel is quicker than overlap-save.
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

// The products in the first `outputs` outputs of mode `full`: a corner cut off a rectangle.
double products_before(std::int64_t outputs, std::int64_t n, std::int64_t m) {
  const auto triangle = [](std::int64_t side) {
    return side > 0 ? static_cast<double>(side) * static_cast<double>(side + 1) / 2 : 0;
  };
  return triangle(outputs) - triangle(outputs - n) - triangle(outputs - m) +
         triangle(outputs - n - m);
}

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
  if (method == Method::automatic) {
    const bool is_direct = is_short_filter(extents[0].b_is_taps() ? b : a, extents) ||
                           direct_is_cheaper(extents, a.dtype(), a.device());
    method = is_direct ? Method::direct : Method::fft;
  }
  return method == Method::direct ? convolve_direct(function, a, b, extents)
                                  : convolve_fft(a, b, extents);
}

Method resolve_auto(Method method, const Array& a, const Array& b, const std::vector<Span>& spans) {
  const DType dtype = convolution_type(a.dtype(), b.dtype());
  if (method != Method::automatic || (dtype != float32 && dtype != float64)) return method;
  double products = 1;  // In one row of a batch.
  double points = 1;    // Of that row in mode `full`.
  double rows = 1;
  int summed_axes = 0;
  for (int axis = 0; axis < a.ndim(); ++axis) {
    const std::int64_t n = a.shape()[axis];
    const std::int64_t m = b.shape()[axis];
    const auto span = std::ranges::find(spans, axis, &Span::axis);
    if (span == spans.end() || n == 1 || m == 1) {
      rows *= static_cast<double>(span == spans.end() ? std::max(n, m) : span->length);
      continue;
    }
    products *=
        products_before(span->start + span->length, n, m) - products_before(span->start, n, m);
    points *= static_cast<double>(n + m - 1);
    ++summed_axes;
  }
  // The most that SciPy 1.18 sums directly in any mode, rounded up.
  const double most = summed_axes == 1 ? 35 * rows * points * std::log(points) + 4.7e6
                                       : 0.4 * rows * points * std::log(rows * points) + 6500;
  return rows * products <= most ? Method::direct : Method::automatic;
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
