// A search over all shifts of the binned images finds the shift to about a bin, and the confidence.
// It is followed down to the full images on a few tiles. Splines are then fitted on many.
#include <algorithm>
#include <cmath>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/nodes.hpp"
#include "measure/inputs.hpp"
#include "measure/overlaps.hpp"
#include "measure/tiles.hpp"
#include "measure/verdict.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"

namespace cisoid {
namespace {

using namespace signal;

constexpr std::string_view function = "register_translation";
constexpr std::int64_t least_side = 8;
constexpr std::int64_t least_search_size = 32;
// Frames, logos and a sensor's own patterns match at a shift of zero whether the scene moved or
// not. So that shift gets only this share of its score.
constexpr double share_of_zero = 0.25;
constexpr double frame_alone = 0.2;  // The z that a frame gives two unrelated scenes.
constexpr double last_place = -1e4;  // What is no peak ranks after all that are.

// Surfaces are (pairs, rows, columns). This is false on their rim.
Array is_peak(const Array& surface) {
  const auto highest_of_three = [](const Array& x, int axis) {
    return maximum(maximum(slice(x, {0, -2}, axis), slice(x, {1, -1}, axis)), slice(x, {2}, axis));
  };
  const Array around = highest_of_three(highest_of_three(surface, 1), 2);
  return excerpt(surface(ellipsis, Slice{1, -1}, Slice{1, -1}) >= around,
                 {{1, -1, surface.shape()[1]}, {2, -1, surface.shape()[2]}});
}

// How far each point of a surface is from a (pairs, 2) place on it, along the further axis.
Array distance_from(const Array& place, const Shape& shape) {
  const auto along = [&](int k) {
    const Array index = ops::along(ops::positions(shape[1 + k], place.device()), 1 + k, 3);
    return graph::stored(astype(abs(index - place(Slice{}, k, newaxis, newaxis)), float32));
  };
  return maximum(along(0), along(1));
}

Array highest(const Array& surface) { return expand_dims(max(surface, {.axis = {1, 2}}), -1); }

Array mean_pixel(const Array& x) { return mean(x, {.axis = {-2, -1}, .keepdims = true}); }

bool can_level(const Array& x) { return std::min(x.shape()[2], x.shape()[3]) >= 24; }

// Over shifts of up to `most_lag` pixels between (2, pairs, height, width) images with little mean,
// which it `levels` or not. If b was cut (pairs, 2) whole pixels from a, the lag counts from that
// `offset`.
Verdict search_shifts(const Array& images, const Array& offset, std::int64_t most_lag,
                      bool levels) {
  constexpr std::int64_t most_taps = 32;
  const auto taps = [&](int axis) { return std::min(images.shape()[axis] / 12 * 4, most_taps); };
  Array frames = levels ? limited(whitened(images, {taps(2), taps(3)}, 3), 2, 1) : images;
  // Bars, and a sensor's rows and columns, are the same all along an axis.
  if (levels) frames = graph::stored(centred(centred(frames, {2}), {3}));
  const Device device = frames.device();
  std::vector<Span> lags;
  for (const int axis : {1, 2}) {
    const std::int64_t reach = std::min(frames.shape()[1 + axis] - 2 * fit_reach, most_lag);
    lags.push_back({axis, -reach, 2 * reach + 1});
  }
  const Array centre = down_and_right(-lags[0].start, -lags[1].start, device);
  const std::int64_t width = lags[1].length;
  const auto at = [=](const Array& surface, const Array& place) {
    return graph::gather(reshape(surface, {surface.shape()[0], surface.shape()[1] * width}),
                         slice(place, {0, 1}) * width + slice(place, {1}), 1);
  };
  const OverlapMatch match = match_overlaps(frames[0], frames[1], lags, levels);
  // A whole shift misses the true one by up to half a pixel, which costs a rough image more.
  const auto energy = [](const Array& x) { return mean_pixel(square(x)); };
  const Array a = frames[0];
  const Array doubt = (energy(steps_along(a, 1)) + energy(steps_along(a, 2))) / (16 * energy(a));
  const Array z = graph::stored(
      fisher_z(match.coefficient, match.count, levels ? Operand(levelled_doubt) : doubt + 1e-6));

  // What stays in place matches itself equally at opposite shifts, so their difference is free of
  // it. A little is left on, so that a pattern which repeats still has its peaks.
  const Array is_centred = expand_dims(farthest(offset) == 0, -1);
  const Array moving = graph::stored(z - 0.9 * astype(is_centred, float32) * flip(z, {1, 2}));
  const Array zero = centre - offset;
  const Array scores = graph::stored(
      where(distance_from(zero, z.shape()) == 0, share_of_zero * (z - match.chance),
            where(is_peak(moving), (moving - match.chance) * match.weight, last_place)));
  const Array index = expand_dims(argmax(scores, {.axis = {1, 2}}), -1);
  const Array best =
      graph::stored(down_and_right(floor_divide(index, width), index % width, device));
  const Array peak = at(match.coefficient, best);
  const Array radius = clip(1.5 + sqrt(match.extent(ellipsis, 0)) / (2 * abs(peak)), 1,
                            static_cast<double>(std::min(lags[0].length, width)) / 16 + 1);
  const Array is_far = distance_from(best, z.shape()) > expand_dims(radius, -1);

  const Array freedom = at(match.freedom, best);
  const Array rival = highest(where(is_far, scores, 0));
  const Array lead = at(scores, best) - rival;
  // A shift of zero must also beat the peaks that match their opposites, as a grid's do.
  const Array raw = (z - match.chance) * match.weight;
  const Array lead_of_zero = minimum((lead - rival) / share_of_zero - frame_alone,
                                     at(raw, best) - highest(where(is_far && is_peak(z), raw, 0)));
  const Array is_zero = farthest(best - zero) == 0;
  const Array surface = where(expand_dims(is_zero, -1), z, moving);
  const Array top = at(surface, best);
  const Array margin =
      maximum(where(is_zero, lead_of_zero, lead), 0) / standard_error(top, freedom);
  const auto fraction = [&](int k) {
    const Array step = down_and_right(1 - k, k, device);
    return vertex(at(surface, best - step), top, at(surface, best + step));
  };
  // A move is believed before none. And a frame alone can make unlevelled images match where they
  // are.
  const Array claim =
      minimum(margin, where(is_zero, levels ? 1.3 : 0.7, levels ? 1e3 : swayable_margin));
  const Array is_suspect = is_zero && peak < (levels || !can_level(frames) ? -1 : 0.9999);
  return {
      astype(best - centre, float64) + down_and_right(fraction(0), fraction(1), device),
      where(is_suspect, 0, margin), claim,
      [=](const Array& lag) { return at(match.coefficient, astype(rint(lag), int64) + centre); },
      claim};
}

// Once the offset is gone, single precision is finer than the fit.
Array standardised(const Array& x, const Levels& levels) {
  return graph::stored(astype((x - levels.mean) / levels.unit, float32));
}

// The coarsest scale's brightness. But binning erases detail that is all finer than a bin, and then
// this is the trace that it leaves in the texture.
Array coarse_detail(const Pyramid& pyramid, const Array& brightness, const Array& unit) {
  if (!pyramid.texture) return brightness;
  const Binning bins = pyramid.to_coarsest(0);
  const Array texture = astype(*pyramid.texture / unit, float32);
  const Array steps = mean_pixel(abs(steps_along(brightness, -1)));
  const Array is_erased =
      steps * std::sqrt(bins[0].step * bins[1].step) < 0.3 * mean_pixel(texture);
  return graph::stored(where(is_erased[0] && is_erased[1], centred(texture, {2, 3}), brightness));
}

// Every pair's shift, followed by every pair's confidence. Shifts are (pairs, 2) in float64.
std::vector<Array> measure(const Frames& frames, std::int64_t search_size,
                           std::int64_t fit_pixels) {
  const Pyramid pyramid = build_pyramid(frames, search_size);
  Levels levels = levels_of(pyramid.scales.back().stacked(), {2, 3});
  if (pyramid.texture) levels.unit = levels.unit + mean_pixel(*pyramid.texture);
  const Array brightness = standardised(pyramid.scales.back().stacked(), levels);
  const Array coarse = coarse_detail(pyramid, brightness, levels.unit);

  const std::int64_t longest = std::max(coarse.shape()[2], coarse.shape()[3]);
  const Device device = coarse.device();
  const Array zero = zeros({frames.shape()[1], 2}, {int64, device});
  const Verdict unlevelled = search_shifts(brightness, zero, longest * 9 / 10, false);
  std::vector<Verdict> verdicts = {unlevelled};
  if (can_level(coarse)) verdicts.push_back(search_shifts(coarse, zero, longest / 2, true));
  const Decision decision = decide(verdicts);
  // What stays in place can pull a fit if it outweighs the scene. A close match shows even light.
  const Array fit = unlevelled.coefficient_at(decision.lag);
  const Array still = unlevelled.coefficient_at(0 * unlevelled.lag);
  const Array is_swayed =
      farthest(decision.lag) > 2 && still > where(fit > 0.97, fit, maximum(0.85 * fit, 0.3));
  const Array is_even = !is_swayed && fit > 0.995;

  const Array detail = graph::stored(changing_detail(coarse));
  const auto tiles_at = [&](std::size_t scale, const Array& lag, std::int64_t side,
                            std::int64_t count) {
    Tiles tiles =
        cut_tiles(pyramid.scales[scale], lag, side, count, detail, pyramid.to_coarsest(scale));
    tiles.pixels =
        standardised(tiles.pixels, {expand_dims(levels.mean, -1), expand_dims(levels.unit, -1)});
    return tiles;
  };
  Array shift = decision.lag;
  Array is_rough = zeros_like(is_swayed);  // Whether a fit was refused.
  const auto fit_at = [&](std::size_t scale, std::int64_t side, std::int64_t count, double doubt) {
    const Array whole = graph::stored(astype(rint(shift), int64));
    const Tiles tiles = tiles_at(scale, whole, side, count);
    const Array fitted = whole + fit_splines(tiles, shift - whole, is_even, doubt);
    const Array is_pulled = is_swayed && farthest(fitted - shift) > 0.5;
    is_rough = is_rough || is_pulled;
    shift = graph::stored(where(is_pulled, shift, fitted));
  };
  const auto steps = [&](Binning by) { return down_and_right(by[0].step, by[1].step, device); };

  // Smooth images need a fit at each scale, which starts up to a pixel off.
  const auto fit_roughly = [&](std::size_t scale) { fit_at(scale, 28, 9, 0.1); };
  for (std::size_t scale = pyramid.binnings.size(); scale > 0; --scale) {
    fit_roughly(scale);
    shift = shift * steps(pyramid.binnings[scale - 1]);
  }
  Array is_located = full({}, !pyramid.texture, {.device = device});
  if (pyramid.texture && can_level(coarse)) {
    // Fine detail does not show at those scales, so one tile of the full images is searched too.
    const Binning bins = pyramid.to_coarsest(0);
    const std::int64_t reach = 2 * std::max(bins[0].step, bins[1].step) + 2;
    const Array rough = astype(rint(decision.lag * steps(bins)), int64);
    const Array lag = graph::stored(where(farthest(rough) < reach - 2, 0, rough));
    const Tiles tile = tiles_at(0, lag, std::max<std::int64_t>(96, 4 * reach), 1);
    const Verdict close = search_shifts(centred(squeeze(tile.pixels, 2), {2, 3}), lag, reach, true);
    is_located = close.claim > 2;
    shift = where(is_located, lag + close.lag, shift);
  }
  fit_roughly(0);
  // A small image has several tiles too, so that some are clear of what stays in place.
  const auto side =
      std::clamp<std::int64_t>(std::max(frames.shape()[2], frames.shape()[3]) / 3 + 5, 24, 64);
  const std::int64_t count =
      pyramid.texture ? core::ceil_div(fit_pixels, side * side) : core::max_elements;
  fit_at(0, side, count, 0);

  // If only the binned images could place it, the shift may be pixels off.
  const Array margin =
      where(is_rough && !is_located, minimum(decision.margin, 1.5), decision.margin);
  return {shift, where(isnan(farthest(shift)), 0, confidence_of(margin))};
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
  const ImagePairs pairs = pair_images(function, a, b, least_side);
  const auto in_rows = [&](const Array& x) {
    return reshape(ascontiguousarray(ops::as_type(x, pairs.dtype)), pairs.flat);
  };
  const auto body = [](const RegisterTranslationOptions& options, const Array& first,
                       const Array& second) {
    return measure({first, second}, std::min<std::int64_t>(options.search_size, core::max_elements),
                   std::min<std::int64_t>(options.fit_pixels, core::max_elements));
  };
  const std::vector<Array> answers =
      graph::prepared(body, options, in_rows(pairs.a), in_rows(pairs.b));
  Shape shift_shape = pairs.batch;
  shift_shape.push_back(2);
  return {reshape(answers[0], shift_shape), reshape(answers[1], pairs.batch)};
}

}  // namespace cisoid
