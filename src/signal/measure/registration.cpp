// A search over all shifts of the binned images names a few candidates. They are followed down to
// the full images and judged there on a few tiles. Splines are then fitted to the best on many.
#include <algorithm>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/nodes.hpp"
#include "graph/recipe.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/overlaps.hpp"
#include "signal/measure/pyramid.hpp"
#include "signal/measure/shift_search.hpp"
#include "signal/measure/spline_fit.hpp"

namespace cisoid {
namespace {

using signal::Grouping;
using signal::Pyramid;
using signal::stored;

constexpr std::string_view function = "register_translation";
constexpr std::int64_t least_side = 8;
constexpr std::int64_t least_search_size = 32;
// The candidates are fitted and judged on one tile in each of so many regions.
constexpr std::array<std::int64_t, 2> regions = {2, 2};
// The likeliest candidate stays unless another has this many times its evidence.
constexpr double head_start = 1.25;
// A shift, a gain and an offset fit fewer pixels too easily, so the confidence falls with them.
constexpr double enough_pixels = 64;

// Below, frames are (2, pairs, height, width), and shifts are (pairs, candidates, 2) in float64.
Array in_finer_pixels(const Array& shifts, const signal::Binning& binning) {
  return shifts * signal::down_and_right(binning[0].step, binning[1].step, shifts.device());
}

// Once the offset is gone, single precision is finer than the fit.
Array standardised(const Array& x, const signal::Levels& levels) {
  return stored(astype((x - levels.mean) / levels.unit, float32));
}

// Splines on the tiles that cut(lags) gives. A formula computes only those parts that it uses.
struct Fit {
  Array whole;
  signal::SplineFit splines;
  Array fractions;  // Here each candidate is a pair of its own.

  [[nodiscard]] Array shifts() const { return whole + reshape(fractions, whole.shape()); }
};

template <typename Cut>
Fit fit_splines(const Array& shifts, const signal::Levels& levels, Grouping grouping,
                const Cut& cut) {
  const Array whole = rint(shifts);
  signal::Tiles tiles = cut(astype(whole, int64));
  tiles.pixels = standardised(tiles.pixels, levels);
  const signal::SplineFit splines(tiles, grouping);
  return {whole, splines, splines.refine(reshape(shifts - whole, {shifts.size() / 2, 2}))};
}

// The shift to within about a pixel, as the only candidate.
Array rough_shift(const Pyramid& pyramid, const signal::Levels& levels) {
  const Array coarsest = standardised(pyramid.scales.back().stacked(), levels);
  Array detail = signal::contrast(coarsest[0]);
  std::optional<Array> texture;
  if (pyramid.texture) {
    texture = astype(*pyramid.texture / levels.unit, float32);
    detail = detail + (*texture)[0];
  }
  const signal::Candidates candidates = signal::search_everywhere(coarsest, texture);
  Array shares = candidates.shares;
  signal::Places places = signal::most_detailed(detail, candidates.lags, regions);
  const auto fit_at = [&](std::size_t scale, const Array& shifts, const signal::Places& around) {
    // The tiles of a small image, or of a coarse scale, hold too little to spare.
    const bool is_large = scale == 0 && !pyramid.binnings.empty();
    return fit_splines(shifts, levels, is_large ? Grouping::by_tile : Grouping::together,
                       [&](const Array& lags) {
                         return signal::tiles_around(pyramid.scales[scale], lags, around,
                                                     pyramid.to_coarsest(scale));
                       });
  };

  // Smooth images need a fit at each scale. On a slanting ridge, the best whole shift can be pixels
  // away from the peak, so even images that are not binned have this first one.
  const auto by_brightness = [](const Array& x) {
    return slice(x, {0, signal::brightness_candidates}, 1);
  };
  const signal::Places bright = {by_brightness(places[0]), by_brightness(places[1])};
  Array shifts = astype(by_brightness(candidates.lags), float64);
  shifts = fit_at(pyramid.binnings.size(), shifts, bright).shifts();
  for (std::size_t scale = pyramid.binnings.size(); scale-- > 0;) {
    shifts = in_finer_pixels(shifts, pyramid.binnings[scale]);
    if (scale > 0) shifts = fit_at(scale, shifts, bright).shifts();
  }
  // Fine detail does not show at those scales, so each candidate is also sought in the full images.
  if (texture) {
    const Array lags = signal::search_nearby(pyramid.scales.front(), levels, candidates.lags,
                                             places, pyramid.to_coarsest(0));
    shifts = concatenate({shifts, astype(lags, float64)}, {1});
    // Each shift's candidate.
    const Array number = arange(shifts.shape()[1], {int64, shifts.device()});
    const Array source = where(number < signal::brightness_candidates, number,
                               number - signal::brightness_candidates);
    for (Array* x : {&places.front(), &places.back(), &shares}) {
      Shape shape = x->shape();
      shape[1] = source.size();
      *x = stored(graph::gather(*x, broadcast_to(ops::along(source, 1, x->ndim()), shape), 1));
    }
  }

  const Fit fit = fit_at(0, shifts, places);
  const Array is_first = ops::positions(shifts.shape()[1], shifts.device()) == 0;
  const Array each_tile =
      signal::evidence(fit.splines.agreement(fit.fractions).coefficients(),
                       reshape(sqrt(where(shares > 0, shares, 1)), {shares.size(), 1}), 1e-3);
  const Array scores =
      reshape(sum(each_tile, {.axis = 1}), shares.shape()) * where(is_first, head_start, 1.0);
  const Array best = argmax(where(isfinite(scores), scores, 0), {1, true});
  return stored(
      graph::gather(fit.shifts(), broadcast_to(expand_dims(best, -1), {best.shape()[0], 1, 2}), 1));
}

// x, of shape (pairs, 1), but NaN where a pixel that filled no bin is not finite.
Array spoilt_by_rims(const Pyramid& pyramid, Array x) {
  for (const int k : {0, 1}) {
    const std::int64_t used = pyramid.to_coarsest(0)[k].reach(pyramid.scales.back().shape()[2 + k]);
    if (used == pyramid.scales.front().shape()[2 + k]) continue;
    const Array spoilers = pyramid.scales.front().each(
        [&](const Array& frame) { return sum(0 * slice(frame, {used}, 2 + k), {.axis = {2, 3}}); });
    x = x + expand_dims(sum(spoilers, {.axis = 0}), -1);
  }
  return x;
}

// Every pair's shift, followed by every pair's confidence.
Array measure(const signal::Frames& frames, std::int64_t search_size, std::int64_t fit_pixels) {
  const Pyramid pyramid = signal::build_pyramid(frames, search_size);
  signal::Levels levels = signal::levels_of(pyramid.scales.back().stacked(), {2, 3});
  if (pyramid.texture) {
    levels.unit = levels.unit + mean(*pyramid.texture, {.axis = {2, 3}, .keepdims = true});
  }
  const bool is_large = !pyramid.binnings.empty();
  const Grouping grouping = is_large ? Grouping::by_tile_unless_planes : Grouping::together;
  Fit fit = fit_splines(rough_shift(pyramid, levels), levels, grouping, [&](const Array& lags) {
    return signal::tiles_throughout(pyramid, lags, fit_pixels);
  });
  const signal::Agreement agreement = fit.splines.agreement(fit.fractions);
  if (is_large) fit.fractions = fit.splines.refine(fit.fractions, agreement);
  const Array coefficient = spoilt_by_rims(pyramid, agreement.coefficient());
  const Array area = sum(agreement.area, {.axis = 1, .keepdims = true});
  const Array confidence = clip(coefficient, 0, 1) * minimum(area / enough_pixels, 1);
  const Array is_known = isfinite(coefficient);
  return concatenate(
      {ravel(where(is_known, squeeze(fit.shifts(), 1), std::numeric_limits<double>::quiet_NaN())),
       ravel(where(is_known, confidence, 0))});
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
  const std::int64_t search_size = std::min<std::int64_t>(options.search_size, core::max_elements);
  const std::int64_t fit_pixels = std::min<std::int64_t>(options.fit_pixels, core::max_elements);
  const signal::ImagePairs pairs = signal::pair_images(function, a, b, least_side);
  const auto in_rows = [&](const Array& x) {
    return reshape(ascontiguousarray(ops::as_type(x, pairs.dtype)), pairs.flat);
  };
  const Array first = in_rows(pairs.a);
  const Array second = graph::apart_from(first, in_rows(pairs.b));
  const Array answers =
      graph::formula_traced_once(core::Key(function, search_size, fit_pixels), first, second,
                                 [&] { return measure({first, second}, search_size, fit_pixels); });
  const std::int64_t count = pairs.flat.front();
  Shape shift_shape = pairs.batch;
  shift_shape.push_back(2);
  return {reshape(slice(answers, {0, 2 * count}), shift_shape),
          reshape(slice(answers, {2 * count}), pairs.batch)};
}

}  // namespace cisoid
