#include <algorithm>
#include <cmath>

#include "cisoid/elementwise.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "measure/inputs.hpp"
#include "measure/overlaps.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"

namespace cisoid {
namespace {

using namespace signal;

constexpr std::string_view function = "match_template";

// With no mean and an energy of 1, so that its product with a patch ignores the patch's offset.
Array unit_pattern(const Array& pattern, const std::vector<int>& axes, DType dtype) {
  const Array x = centred(standardised(pattern, axes, float64), axes);  // A large mean was rounded.
  return ops::as_type(x / sqrt(sum(square(x), {.axis = axes, .keepdims = true})), dtype);
}

std::vector<Windows> patches_of(const Array& image, const Array& pattern,
                                const std::vector<int>& axes) {
  std::vector<Windows> windows;
  for (const int axis : axes) {
    const std::int64_t width = pattern.shape()[axis];
    windows.push_back({axis, 0, image.shape()[axis] - width + 1, width});
  }
  return windows;
}

// By FFT and running sums, which spread each pixel's rounding errors over the whole result.
Array coefficients(const Array& image, const Array& pattern, const std::vector<int>& axes) {
  const DType dtype = image.dtype();
  const std::vector<Windows> windows = patches_of(image, pattern, axes);
  std::vector<Span> spans;
  double area = 1;
  for (const auto& [axis, start, count, width] : windows) {
    spans.push_back({axis, width - 1, count});
    area *= static_cast<double>(width);
  }
  const Array x = graph::stored(standardised(image, axes, dtype));
  // Below this part of the whole image's variance, rounding errors would pass for a pattern.
  const double flat = dtype == float32 ? 1e-10 : 1e-14;
  const Array taps = flip(unit_pattern(pattern, axes, dtype), axes);
  // It is NaN, which no spread passes, if the taps are. They are all so, or none.
  Array one_tap = taps;
  for (const int axis : axes) one_tap = slice(one_tap, {0, 1}, axis);
  const Array least_spread =
      mean(square(x), {.axis = axes, .keepdims = true}) * (flat * area) + 0 * one_tap;
  const Array products = convolve_spans(function, x, taps, spans);
  // This comes last, so that the rest fuses into the store of its running sum.
  const Array spread = ops::as_type(window_moments(x, windows).spread(1 / area), dtype);
  return where(spread > least_spread, clip(products / sqrt(spread), -1, 1), 0);
}

// A level that most pixels are near, and how far from it one may be before its rounding errors
// swamp the others. Both keep the axes, and are judged by a grid of some of the pixels.
std::pair<Array, Array> bulk_of(const Array& image, const std::vector<int>& axes) {
  constexpr double widest_ratio = 1e3;
  const int per_axis = 1 << (12 / axes.size());
  Array some = image;
  for (const int k : axes) some = slice(some, {.step = image.shape()[k] / per_axis + 1}, k);
  some = graph::stored(ops::as_type(some, float64));
  const Array steps = graph::stored(abs(some - roll(some, Shape(axes.size(), 1), {.axis = axes})));
  const Array is_step = steps > 0 && isfinite(steps);
  // With a negative power, the mean is of the ordinary steps however great the others are.
  const SumOptions over_axes = {.axis = axes, .keepdims = true};
  const Array usual = square(
      square(sum(is_step, over_axes) / sum(where(is_step, 1 / sqrt(sqrt(steps)), 0), over_axes)));
  // The level is a pixel beside the least step. In a sparse image these may all be equal.
  const Array rank = where(is_step, steps, where(steps == 0, 1e308, infinity));
  const ReduceOptions of_axes = {.axis = axes, .keepdims = true};
  const Array level = min(where(rank == min(rank, of_axes), some, infinity), of_axes);
  return {ops::as_type(level, image.dtype()), ops::as_type(widest_ratio * usual, image.dtype())};
}

// coefficients, where the patches that hold no wild pixel are matched in an image that has none.
Array isolated(const Array& image, const Array& pattern, const std::vector<int>& axes) {
  const auto [level, usual_reach] = bulk_of(image, axes);
  const Array is_finite = isfinite(image);
  const Array finite = where(is_finite, image, level);
  const Array distance = abs(finite - level);
  const Array reach =
      where(usual_reach > 0, usual_reach, 1e-3 * max(distance, {.axis = axes, .keepdims = true}));
  const Array is_wild = distance > reach;
  // A patch's energy then counts both kinds, and its sum is less if any is not finite.
  const Moments kinds =
      window_moments(graph::stored(where(is_finite, astype(is_wild, float64), -1)),
                     patches_of(image, pattern, axes));
  const Array wild = coefficients(finite, pattern, axes);
  const Array tame = coefficients(where(is_wild, level, finite), pattern, axes);
  return where(kinds.energy < 0.5, tame, where(kinds.energy - kinds.sum < 0.5, wild, 0));
}

// Whether the image may have a wild pixel. The wait spares most images two thirds of the work.
bool may_be_wild(const Array& image, const std::vector<int>& axes) {
  if (!is_inexact(image.dtype()) && itemsize(image.dtype()) <= 2) return false;
  if (!graph::can_read_now(image.device()) || image.size() == 0) return true;
  const auto is_tame = [](const std::vector<int>& axes, const Array& image) {
    const Array x = ops::as_type(image, image.dtype() == float32 ? float32 : float64);
    const auto [level, usual_reach] = bulk_of(x, axes);
    return all(max(abs(x - level), {.axis = axes, .keepdims = true}) <= usual_reach);
  };
  return !graph::prepared(is_tame, axes, image).item<bool>();
}

struct Matching {
  MatchTemplateOptions options;
  std::vector<int> axes;
  std::vector<PadWidth> margins;
  bool is_wild;
};

Array match(const Matching& matching, const Array& image, const Array& pattern) {
  const auto& [options, axes, margins, is_wild] = matching;
  const DType dtype = image.dtype() == float32 ? float32 : float64;
  // A constant border can be far from the image's level, which single precision would not bear.
  Array x =
      ops::as_type(image, options.pad_input && options.mode == PadMode::constant ? float64 : dtype);
  if (options.pad_input) x = pad(x, margins, {options.mode, options.constant_values});
  return ops::as_type((is_wild ? isolated : coefficients)(x, pattern, axes), dtype);
}

}  // namespace

Array match_template(const Array& image, const Array& pattern,
                     const MatchTemplateOptions& options) {
  core::check_real(function, image);
  core::check_real(function, pattern);
  const Device device = core::common_device(function, image, pattern);
  const int ndim = std::max(image.ndim(), pattern.ndim());
  std::vector<int> axes = core::check_axes(function, ndim, options.axes);
  if (!options.axes.has_value()) axes.erase(axes.begin(), axes.end() - pattern.ndim());
  if (axes.empty()) core::fail(function, "there must be at least one axis to match along");
  std::ranges::sort(axes);

  Array images = image;
  Array patterns = pattern;
  while (images.ndim() < ndim) images = expand_dims(images, 0);
  while (patterns.ndim() < ndim) patterns = expand_dims(patterns, 0);
  std::vector<PadWidth> margins(ndim, {0, 0});
  std::vector<Span> whole;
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
  result_shape(function, images, patterns, whole);
  if (options.mode != PadMode::constant && options.constant_values != 0) {
    core::fail(function, "constant_values is only for mode constant, not {}", options.mode.name());
  }

  const Array searched = images.to(device);
  const bool is_wild = may_be_wild(searched, axes) ||
                       (options.pad_input && !(std::abs(options.constant_values) < 1e5));
  return graph::prepared(match, Matching{options, axes, margins, is_wild}, searched,
                         patterns.to(device));
}

}  // namespace cisoid
