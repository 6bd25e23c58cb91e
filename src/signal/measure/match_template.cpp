#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/recipe.hpp"
#include "ops/operands.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/overlaps.hpp"
#include "signal/operands.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "match_template";

Array with_ndim(const Array& x, int ndim) {
  Shape shape = x.shape();
  shape.insert(shape.begin(), ndim - x.ndim(), 1);
  return reshape(x, shape);
}

// With no mean and an energy of 1, so that its product with a patch ignores the patch's offset.
Array unit_pattern(const Array& pattern, const std::vector<int>& axes, DType dtype) {
  const SumOptions over_axes = {.axis = axes, .keepdims = true};
  const Array rough = signal::standardised(pattern, axes, float64);
  const Array centred = rough - mean(rough, over_axes);  // A large offset's mean was rounded.
  return ops::as_type(centred / sqrt(sum(square(centred), over_axes)), dtype);
}

Array coefficients(const Array& image, const Array& pattern, const std::vector<int>& axes,
                   DType dtype) {
  std::vector<signal::Span> spans;
  std::vector<signal::Windows> windows;
  double area = 1;
  for (const int axis : axes) {
    const std::int64_t width = pattern.shape()[axis];
    const std::int64_t count = image.shape()[axis] - width + 1;
    spans.push_back({axis, width - 1, count});
    windows.push_back({axis, 0, count, width});
    area *= static_cast<double>(width);
  }
  const Array x = signal::stored(signal::standardised(image, axes, dtype));
  // Below this part of the whole image's variance, rounding errors would pass for a pattern.
  const double flat = dtype == float32 ? 1e-10 : 1e-14;
  const Array taps = flip(unit_pattern(pattern, axes, dtype), axes);
  // It is NaN, which no spread passes, if the taps are. They are all so, or none.
  Array one_tap = taps;
  for (const int axis : axes) one_tap = slice(one_tap, {0, 1}, axis);
  const Array least_spread =
      mean(square(x), {.axis = axes, .keepdims = true}) * (flat * area) + 0 * one_tap;
  const Array products = signal::convolve_spans(function, x, taps, spans);
  // This comes last, so that the rest fuses into the store of its running sum.
  const Array spread = ops::as_type(signal::window_moments(x, windows).spread(1 / area), dtype);
  return where(spread > least_spread, clip(products / sqrt(spread), -1, 1), 0);
}

}  // namespace

Array match_template(const Array& image, const Array& pattern,
                     const MatchTemplateOptions& options) {
  core::check_real(function, image);
  core::check_real(function, pattern);
  const Device device = signal::common_device(function, image, pattern);
  const int ndim = std::max(image.ndim(), pattern.ndim());
  std::vector<int> axes = core::check_axes(function, ndim, options.axes);
  if (!options.axes.has_value()) axes.erase(axes.begin(), axes.end() - pattern.ndim());
  if (axes.empty()) core::fail(function, "there must be at least one axis to match along");
  std::ranges::sort(axes);

  const Array images = with_ndim(image, ndim);
  const Array patterns = with_ndim(pattern, ndim);
  std::vector<PadWidth> margins(ndim, {0, 0});
  std::vector<signal::Span> whole;
  for (const int axis : axes) {
    const std::int64_t width = patterns.shape()[axis];
    if (width < 1 || width > images.shape()[axis]) {
      core::fail(function,
                 "a template of shape {} must not be empty, and must fit in the image's {}",
                 core::format_shape(pattern.shape()), core::format_shape(image.shape()));
    }
    margins[axis] = {width / 2, (width - 1) / 2};
    whole.push_back({axis, 0, images.shape()[axis]});
  }
  signal::result_shape(function, images, patterns, whole);
  const bool is_constant = options.mode == PadMode::constant;
  if (!is_constant && options.constant_values != 0) {
    core::fail(function, "constant_values is only for mode constant, not {}", options.mode.name());
  }

  const DType result_dtype = image.dtype() == float32 ? float32 : float64;
  // A constant border can be far from the image's level, which single precision would not bear.
  const DType dtype = options.pad_input && is_constant ? float64 : result_dtype;
  const Array searched = images.to(device);
  const Array sought = patterns.to(device);
  const core::Key key(function, axes, options.pad_input, options.mode.name(),
                      options.constant_values);
  return graph::formula_traced_once(key, searched, sought, [&] {
    Array x = ops::as_type(searched, dtype);
    if (options.pad_input) x = pad(x, margins, {options.mode, options.constant_values});
    return ops::as_type(coefficients(x, sought, axes, dtype), result_dtype);
  });
}

}  // namespace cisoid
