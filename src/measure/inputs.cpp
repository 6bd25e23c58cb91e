#include "measure/inputs.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/convolve.hpp"

namespace cisoid::signal {
namespace {

std::vector<int> axes_from(int first, int count) {
  std::vector<int> axes(count);
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

// A mean of fourth roots, which a few great values hardly move.
Array typical(const Array& power, const std::vector<int>& axes) {
  return square(square(mean(sqrt(sqrt(power)), {.axis = axes, .keepdims = true})));
}

}  // namespace

ImagePairs pair_images(std::string_view function, const Array& a, const Array& b,
                       std::int64_t least_side) {
  core::check_real(function, a);
  core::check_real(function, b);
  core::check_same_device(function, a, b);
  if (a.ndim() < 2 || b.ndim() < 2 ||
      !std::equal(a.shape().end() - 2, a.shape().end(), b.shape().end() - 2)) {
    core::fail(function, "shapes {} and {} must end in the same height and width",
               core::format_shape(a.shape()), core::format_shape(b.shape()));
  }
  const Shape shape = core::check_broadcast(function, a.shape(), b.shape());
  const std::int64_t height = shape.end()[-2];
  const std::int64_t width = shape.back();
  if (std::min(height, width) < least_side) {
    core::fail(
        function,
        "the images, on the last two axes, are {} by {} pixels, but must be at least {} by {}",
        height, width, least_side, least_side);
  }
  const Shape batch(shape.begin(), shape.end() - 2);
  const Shape flat = {core::element_count(batch), height, width};
  const DType dtype = filter_type(a.dtype(), b.dtype());
  return {broadcast_to(a, shape), broadcast_to(b, shape), batch, flat, dtype};
}

Levels levels_of(const Array& x, const std::vector<int>& axes) {
  Array first = x;
  for (const int axis : axes) first = slice(first, {0, 1}, axis);
  // Unlike the distance from a rounded mean, this is exactly zero for a constant.
  const Array distance = abs(x - first);
  const SumOptions over_axes = {.axis = axes, .keepdims = true};
  if (is_complex(x.dtype())) return {mean(x, over_axes), mean(distance, over_axes)};
  const Array means = mean(make_complex(x, distance), over_axes);  // Two in one pass.
  return {real(means), imag(means)};
}

Array standardised(const Array& x, const std::vector<int>& axes, DType dtype) {
  const Array values = at_precision(x, filter_type(x.dtype(), dtype));
  const Levels levels = levels_of(values, axes);
  return at_precision((values - levels.mean) / levels.unit, dtype);
}

Array centred(const Array& x, const std::vector<int>& axes) {
  return x - mean(x, {.axis = axes, .keepdims = true});
}

Array steps_along(const Array& x, int axis) {
  return slice(x, {1}, axis) - slice(x, {0, -1}, axis);
}

Array row_sums(const Array& x) { return sum(x, {.axis = -1, .keepdims = true}); }

Array flattened(const Array& bins) {
  const Array power = squared_magnitude(bins);
  return bins * (1 / sqrt(power + 1e-3 * mean(power, {.axis = -1, .keepdims = true})));
}

Array whitened(const Array& x, const Shape& taps, double headroom) {
  const auto count = static_cast<int>(taps.size());
  const std::vector<int> axes = axes_from(x.ndim() - count, count);
  const std::vector<int> within = axes_from(x.ndim(), count);
  Array segments = sliding_window_view(x, taps, {.axis = axes});
  Array sine = ones({}, {core::real_type(x.dtype()), x.device()});
  Shape halves;
  std::vector<Span> untouched;
  for (int k = 0; k < count; ++k) {
    // An image has segments enough without overlap.
    segments = slice(segments, {.step = taps[k] * count / 2}, axes[k]);
    const Array t = ops::along(arange(taps[k], {sine.dtype(), x.device()}), k, count);
    sine = sine * graph::stored(sin(t * (std::numbers::pi / static_cast<double>(taps[k]))));
    halves.push_back(taps[k] / 2);
    untouched.push_back({axes[k], taps[k] - 1, x.shape()[axes[k]] - taps[k] + 1});
  }
  // Welch's spectrum. The cubed sine leaks little enough for a tone that is 60 dB too strong.
  const Array spectra = fftn(segments * graph::stored(sine * square(sine)), {taps, within});
  const Array power = mean(squared_magnitude(spectra), {.axis = axes});
  const Array response = ifftn(1 / sqrt(power + headroom * typical(power, axes)), {taps, axes});
  const Array filter =
      roll(is_complex(x.dtype()) ? response : real(response), halves, {.axis = axes}) *
      square(sine);
  return graph::stored(convolve_spans("whitened", x, filter, untouched, Method::fft));
}

Array limited(const Array& x, int axes, std::int64_t span) {
  constexpr double headroom = 3;
  const std::int64_t length = x.shape().back() - span + 1;
  const Array power = graph::stored(squared_magnitude(x));
  Array loudness = slice(power, {0, length});
  for (std::int64_t k = 1; k < span; ++k) loudness = loudness + slice(power, {k, k + length});
  const std::vector<int> last = axes_from(x.ndim() - axes, axes);
  const Array knee = headroom * typical(loudness, last);
  return graph::stored(
      centred(slice(x, {span / 2, span / 2 + length}) / sqrt(loudness + knee), last));
}

}  // namespace cisoid::signal
