// Chooses between direct sums and transforms, by counting products.
#include <algorithm>
#include <cmath>

#include "signal/common/operands.hpp"
#include "signal/convolution/convolve.hpp"
#include "signal/convolution/methods.hpp"

namespace cisoid::signal {
namespace {

// The products in the first `outputs` outputs of mode `full`: a corner cut off a rectangle.
double products_before(std::int64_t outputs, std::int64_t n, std::int64_t m) {
  const auto triangle = [](std::int64_t side) {
    return side > 0 ? static_cast<double>(side) * static_cast<double>(side + 1) / 2 : 0;
  };
  return triangle(outputs) - triangle(outputs - n) - triangle(outputs - m) +
         triangle(outputs - n - m);
}

}  // namespace

// Costs are counted in terms of a plain sum of products.
Method fastest_method(const Array& a, const Array& b, const Extents& extents) {
  constexpr double cost_of_fft_work = 0.25;
  constexpr double cost_of_fft_setup = 4096;
  // One filter for every row goes to the polyphase kernel, which matches overlap-save at 32 taps.
  constexpr double cost_of_filter_product = 1.0 / 13;
  const Extent& first = extents.front();
  const bool is_filter = extents.size() == 1 && first.length >= first.taps() &&
                         (first.b_is_taps() ? b : a).size() == first.taps();
  double cost = term_count(extents) * (is_filter ? cost_of_filter_product : 1);
  for (const Extent& extent : extents) cost *= static_cast<double>(extent.length);
  return cost <= cost_of_fft_setup + cost_of_fft_work * fft_work(extents, a.dtype(), a.device())
             ? Method::direct
             : Method::fft;
}

Method resolve_auto(Method method, const Array& a, const Array& b, const std::vector<Span>& spans) {
  const DType dtype = convolution_type(a.dtype(), b.dtype());
  if (method != Method::automatic || !is_inexact(dtype)) return method;
  // Real products in one row of a batch.
  double products = (is_complex(a.dtype()) ? 2 : 1) * (is_complex(b.dtype()) ? 2 : 1);
  double points = 1;  // Of that row in mode `full`.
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

}  // namespace cisoid::signal
