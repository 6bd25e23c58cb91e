// A search over all shifts of the binned images, then a fit of splines at each finer scale.
#include <algorithm>
#include <limits>

#include "cisoid/elementwise.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/recipe.hpp"
#include "ops/axes.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/overlaps.hpp"
#include "signal/measure/spline_fit.hpp"

namespace cisoid {
namespace {

using signal::Scale;
using signal::stored;

constexpr std::string_view function = "register_translation";
constexpr std::int64_t least_side = 8;
constexpr std::int64_t least_search_size = 32;
// A coarser scale finds the shift to about a tenth of its pixel, which must be under half of ours.
constexpr std::int64_t largest_bin = 4;
// On a slanting ridge, the best whole shift can be pixels away from the peak.
constexpr std::size_t least_fits = 3;

// Below, frames are (2, pairs, height, width), and shifts are (pairs, 2) in float64.
Array binned(const Array& x, int axis, std::int64_t bin) {
  if (bin == 1) return x;
  const std::int64_t end = x.shape()[axis] / bin * bin;
  Array total = slice(x, {0, end, bin}, axis);
  for (std::int64_t k = 1; k < bin; ++k) total = total + slice(x, {k, end, bin}, axis);
  return stored(total * (1 / static_cast<double>(bin)));
}

// From the finest to the coarsest.
std::vector<Scale> pyramid(const Array& frames, std::int64_t search_size) {
  std::vector<Scale> scales = {{frames, {}}};
  while (true) {
    Scale& finer = scales.back();
    for (const int k : {0, 1}) {
      finer.bin[k] =
          std::min(core::ceil_div(finer.frames.shape()[2 + k], search_size), largest_bin);
    }
    if (finer.bin[0] * finer.bin[1] == 1) return scales;
    const Array coarser = binned(binned(finer.frames, 2, finer.bin[0]), 3, finer.bin[1]);
    finer.binned = coarser;
    scales.push_back({coarser, {}});
  }
}

// x, of shape (pairs, 1), but NaN where a pixel that filled no bin is not finite.
Array spoilt_by_rims(const std::vector<Scale>& scales, Array x) {
  for (const int k : {0, 1}) {
    std::int64_t used = scales.back().frames.shape()[2 + k];
    for (const Scale& scale : scales) used *= scale.bin[k];
    const Array rim = slice(scales.front().frames, {used}, 2 + k);
    if (rim.size() > 0) x = x + expand_dims(sum(0 * rim, {.axis = {0, 2, 3}}), -1);
  }
  return x;
}

Array search(const Array& frames) {
  std::vector<signal::Span> lags;
  for (const int axis : {1, 2}) {
    const std::int64_t farthest = frames.shape()[1 + axis] - 2 * signal::fit_reach - 1;
    lags.push_back({axis, -farthest, 2 * farthest + 1});
  }
  const signal::OverlapMatch match = signal::match_overlaps(frames[0], frames[1], lags);
  const Array best =
      expand_dims(argmax(signal::evidence(match.coefficient, match.share), {.axis = {1, 2}}), -1);
  const Array is_down = ops::positions(2, frames.device()) == 0;
  return stored(astype(where(is_down, floor_divide(best, lags[1].length) + lags[0].start,
                             best % lags[1].length + lags[1].start),
                       float64));
}

// Every pair's shift, followed by every pair's confidence.
Array measure(const Array& frames, std::int64_t search_size, std::int64_t fit_pixels) {
  const std::vector<Scale> scales = pyramid(frames, search_size);
  // Once the offset is gone, single precision is finer than the fit.
  const signal::Levels levels = signal::levels_of(scales.back().frames, {2, 3});
  const auto standardised = [&](const Array& x) {
    return stored(astype((x - levels.mean) / levels.unit, float32));
  };
  Array shift = search(standardised(scales.back().frames));
  const Array is_down = ops::positions(2, frames.device()) == 0;
  Array coefficient;
  for (std::size_t left = std::max(scales.size(), least_fits); left-- > 0;) {
    const Scale& scale = scales[std::min(left, scales.size() - 1)];
    if (left + 1 < scales.size())
      shift = where(is_down, shift * scale.bin[0], shift * scale.bin[1]);
    const Array whole = rint(shift);
    // The earlier fits need only come near.
    signal::Tiles tiles = signal::cut_tiles(scale, astype(whole, int64),
                                            left == 0 ? fit_pixels : core::ceil_div(fit_pixels, 4));
    tiles.pixels = squeeze(standardised(expand_dims(tiles.pixels, 2)), 2);
    const signal::SplineFit fit(tiles);
    const Array fraction = fit.refine(shift - whole);
    if (left == 0) coefficient = spoilt_by_rims(scales, fit.coefficient(fraction));
    shift = whole + fraction;
  }
  const Array is_known = isfinite(coefficient);
  return concatenate({ravel(where(is_known, shift, std::numeric_limits<double>::quiet_NaN())),
                      ravel(where(is_known, clip(coefficient, 0, 1), 0))});
}

}  // namespace

Translation register_translation(const Array& a, const Array& b,
                                 const RegisterTranslationOptions& options) {
  if (options.search_size < least_search_size) {
    core::fail(function, "search_size is {}, but must be at least {}", options.search_size,
               least_search_size);
  }
  if (options.fit_pixels < 1) {
    core::fail(function, "fit_pixels is {}, but must be positive", options.fit_pixels);
  }
  const std::int64_t search_size = std::min(options.search_size, core::max_elements);
  const std::int64_t fit_pixels = std::min(options.fit_pixels, core::max_elements);
  const signal::ImagePairs pairs = signal::pair_images(function, a, b, least_side);
  const Array answers =
      graph::formula_traced_once(core::Key(function, search_size, fit_pixels), pairs.frames,
                                 [&] { return measure(pairs.frames, search_size, fit_pixels); });
  const std::int64_t count = pairs.frames.shape()[1];
  Shape shift_shape = pairs.batch;
  shift_shape.push_back(2);
  return {reshape(slice(answers, {0, 2 * count}), shift_shape),
          reshape(slice(answers, {2 * count}), pairs.batch)};
}

}  // namespace cisoid
