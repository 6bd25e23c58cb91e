#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/smoothing.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "signal/common/operands.hpp"
#include "signal/common/parameter.hpp"
#include "signal/convolution/convolve.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "wiener";

// A box is separable, so its sum is one filter along each axis.
Array local_mean(Array x, const Shape& window) {
  double points = 1;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    points *= static_cast<double>(window[axis]);
    const std::int64_t n = x.shape()[axis];
    Shape shape(x.ndim(), 1);
    shape[axis] = std::min(window[axis], 2 * n - 1);  // A longer one adds only zeros.
    const Array box = ones(shape, {float64, x.device()});
    const std::vector<signal::Span> centre = {{axis, (shape[axis] - 1) / 2, n}};
    x = signal::convolve_spans(function, x, box, centre,
                               signal::resolve_auto(Method::automatic, x, box, centre));
  }
  return x / points;
}

}  // namespace

Array wiener(const Array& im, const WienerOptions& options) {
  Shape window = options.mysize.has_value() ? options.mysize.value() : Shape{3};
  for (const std::int64_t length : window) core::check_length(function, "mysize", length);
  if (window.size() == 1) window = Shape(im.ndim(), window.front());
  if (std::ssize(window) != im.ndim()) {
    core::fail(function, "mysize is {}, but must be one length, or one for each of the {} axes",
               core::format_shape(window), im.ndim());
  }
  struct Parameters {
    Shape window;
    std::optional<signal::Parameter> noise;
  };
  Parameters parameters{std::move(window), std::nullopt};
  if (options.noise) {
    parameters.noise = signal::broadcast_parameter(function, "noise", *options.noise, im);
  }
  const auto body = [](const Parameters& p, const Array& image) {
    const Array x = signal::at_precision(image, float64);
    if (x.size() == 0) return graph::cast(x, x.dtype());
    const Array level = local_mean(x, p.window);
    const Array variance =
        local_mean(signal::squared_magnitude(x), p.window) - signal::squared_magnitude(level);
    const Array noise = p.noise ? signal::in_double(*p.noise, x.device()) : mean(variance);
    return where(variance <= noise, level, x - noise / variance * (x - level));
  };
  return graph::prepared(body, parameters, im);
}

}  // namespace cisoid
