// Pixels are read as the coefficients of a cubic B-spline. That blurs both images alike, and needs
// no prefilter. At the right shift, b's spline less a gain times a's is a constant, so it does not
// correlate with two probes: a's gradients, cleared of whatever a gain or an offset could explain.
// Those two correlations are splines in the shift, whose coefficients are the probes' correlations
// with b at 5 x 5 whole shifts. So one pass over the pixels serves all of Newton's steps.
#include "signal/measure/spline_fit.hpp"

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "ops/axes.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/tables.hpp"

namespace cisoid::signal {
namespace {

constexpr std::int64_t taps = 2 * fit_reach + 1;
constexpr int newton_steps = 3;
// A shift, a gain and an offset can fit so few pixels whatever they hold.
constexpr int too_few = 8;
// Standardised pixels that vary less than this hold only rounding errors.
constexpr double blank_variance = 1e-8;
// Groups count as planes if their mean gradients hold this share of the gradients' energy.
constexpr double plane_share = 0.3;

// A filter whose taps are on the last axis of `weights`, and `spacing` pixels apart.
Array filtered(const Array& x, const Array& weights, std::int64_t spacing) {
  const std::int64_t places = x.shape().back() - (taps - 1) * spacing;
  const auto term = [&](std::int64_t k) {
    return slice(x, {k * spacing, k * spacing + places}) * slice(weights, {k, k + 1});
  };
  Array total = term(0);
  for (std::int64_t k = 1; k < taps; ++k) total = total + term(k);
  return stored(total);
}

// The spline's weight for the pixel `distance` ahead, or its derivative as the shift grows.
Array spline(const Array& distance, const Array& is_derivative) {
  const Array outer = maximum(2 - abs(distance), 0);
  const Array inner = maximum(1 - abs(distance), 0);
  return where(is_derivative, sign(distance) * (square(outer) - 4 * square(inner)) / 2,
               (outer * square(outer) - 4 * inner * square(inner)) / 6);
}

Array tap_offsets(int axis, int ndim, Device device) {
  return ops::along(ops::positions(taps, device), axis, ndim) - fit_reach;
}

// One step towards the zero of the two splines that `table`, of shape (pairs, 2, 5, 5), holds.
Array newton_step(const Array& table, const Array& fraction) {
  const Device device = table.device();
  const Array start = clip(fraction, -1, 1);  // The table reaches no further.
  // For each probe: the value, and its derivatives down and to the right.
  const Array kind = ops::along(ops::positions(3, device), 2, 5);
  const auto weights = [&](int which) {
    return spline(tap_offsets(3 + which, 5, device) -
                      start(Slice{}, which, newaxis, newaxis, newaxis, newaxis),
                  kind == 1 + which);
  };
  const Array sums = sum(expand_dims(table, 2) * weights(0) * weights(1), {.axis = {3, 4}});
  const auto entry = [&](int probe, int what) { return sums(Slice{}, probe, what, newaxis); };

  // Damping leaves the shift alone along stripes, where nothing decides it.
  const Array trace = entry(0, 1) + entry(1, 2);
  const Array down = entry(0, 1) + 1e-6 * trace;
  const Array right = entry(1, 2) + 1e-6 * trace;
  const Array determinant = down * right - entry(0, 2) * entry(1, 1);
  const Array step = down_and_right(entry(0, 2) * entry(1, 0) - right * entry(0, 0),
                                    entry(1, 1) * entry(0, 0) - down * entry(1, 0), device) /
                     determinant;
  return stored(start + where(determinant > 0 && trace > 0, clip(step, -2, 2), 0));
}

Array solve(const Array& tables, Array fraction) {
  const Array table = tables.shape()[1] == 1 ? squeeze(tables, 1) : sum(tables, {.axis = 1});
  for (int step = 0; step < newton_steps; ++step) fraction = newton_step(table, fraction);
  return fraction;
}

// The places in a group of n pixels whose surroundings lie within it.
std::int64_t places_among(std::int64_t n, std::int64_t width) {
  const std::int64_t places = n - (taps - 1) * (width + 1);
  // Whole vectors are summed faster, and a large group can spare a few pixels.
  constexpr std::int64_t large = 512;
  return places < large ? places : places / 16 * 16;
}

// The taps down and then across, as (2, 3, 5), that give the spline and its two gradients. Those
// are blurred further, since the spline is poor near the Nyquist frequency.
Array feature_filters(Device device) {
  return signal::cached_table(core::Key(std::string_view("spline fit")), float32, device, [&] {
    const std::initializer_list<double> value = {0, 1.0 / 6, 4.0 / 6, 1.0 / 6, 0};
    const std::initializer_list<double> slope = {-1, -2, 0, 2, 1};
    const std::initializer_list<double> blur = {1, 4, 6, 4, 1};
    return reshape(array({value, slope, blur, value, blur, slope}, {float32, device}),
                   {2, 3, taps});
  });
}

}  // namespace

Array Agreement::coefficient() const {
  return row_sums(ab) / sqrt(row_sums(aa) * row_sums(bb)) * (row_sums(area) > too_few);
}

Array Agreement::coefficients() const {
  const Array floor = blank_variance * area;
  return where(area > too_few, ab / sqrt((aa + floor) * (bb + floor)), 0);
}

Array Agreement::weights() const {
  // Both images count, or a group that is blank in one would seem to fit well.
  const Array left = maximum(1 - coefficients(), 0) * (aa + bb);
  // A few average pixels are added, lest a small group that fits by chance outweigh the rest.
  const Array average = row_sums(left) / row_sums(area);
  return 1 / ((left + too_few * average) / (area + too_few) + blank_variance);
}

SplineFit::SplineFit(const Tiles& tiles, Grouping grouping) : width_(tiles.width) {
  const Shape& shape = tiles.mask.shape();
  const std::int64_t groups = grouping == Grouping::together ? 1 : tiles.count;
  const std::int64_t places = places_among(shape[2] / groups, width_);
  const auto in_groups = [&](const Array& x, std::int64_t kept) {
    return slice(reshape(x, {shape[0] * shape[1], groups, 1, shape[2] / groups}), {0, kept});
  };
  const std::int64_t pixels = places + (taps - 1) * (width_ + 1);
  const Array a = in_groups(tiles.pixels[0], pixels);
  b_ = in_groups(tiles.pixels[1], pixels);
  mask_ = in_groups(tiles.mask, places);
  area_ = row_sums(mask_);

  const Array filters = feature_filters(b_.device());
  const Array raw = filtered(filtered(a, filters[0], width_), filters[1], 1);
  const Array sums = row_sums(raw * mask_);
  if (grouping == Grouping::by_tile_unless_planes) {
    const SumOptions over_gradients = {.axis = {1, 2, 3}, .keepdims = true};
    const Array of_planes = sum(square(slice(sums, {1}, 2)) / maximum(area_, 1), over_gradients);
    is_pooled_ = of_planes > plane_share * sum(square(slice(raw, {1}, 2)) * mask_, over_gradients);
  }
  features_ = centred(raw, sums);
  tables_ = probe_tables();
}

Array SplineFit::pooled(const Array& sums) const {
  if (!is_pooled_) return sums;
  return stored(where(*is_pooled_, sum(sums, {.axis = 1, .keepdims = true}), sums));
}

Array SplineFit::centred(const Array& x, const Array& sums) const {
  return (x - pooled(sums) / maximum(pooled(area_), 1)) * mask_;
}

Array SplineFit::probe_tables() const {
  const Array values = slice(features_, {0, 1}, 2);
  const Array covariances = pooled(row_sums(features_ * values));
  const Array variance = slice(covariances, {0, 1}, 2);
  const Array explained = where(variance > 0, slice(covariances, {1}, 2) / variance, 0);
  const Array probes = stored(slice(features_, {1}, 2) - explained * values);

  const std::int64_t n = mask_.shape().back();
  const Array rows = slice(sliding_window_view(b_, {n + taps - 1}, {-1}), {.step = width_}, 3);
  const Array moved = sliding_window_view(rows, {n}, {-1});
  return sum(probes(ellipsis, newaxis, newaxis, Slice{}) * moved, {.axis = -1});
}

Array SplineFit::refine(const Array& fraction) const { return solve(tables_, fraction); }

Array SplineFit::refine(const Array& fraction, const Agreement& agreement) const {
  Array weights = agreement.weights()(ellipsis, newaxis, newaxis);
  if (is_pooled_) weights = where(*is_pooled_, 1.0, weights);
  return solve(tables_ * expand_dims(weights, -1), fraction);
}

Agreement SplineFit::agreement(const Array& fraction) const {
  const Device device = b_.device();
  const Array distances =
      tap_offsets(3, 4, device) - clip(fraction, -1, 1)(Slice{}, newaxis, Slice{}, newaxis);
  const Array weights =
      stored(astype(spline(distances, full({}, false, {.device = device})), b_.dtype()));
  const Array a = slice(features_, {0, 1}, 2);
  const Array raw =
      filtered(filtered(b_, slice(weights, {0, 1}, 2), width_), slice(weights, {1}, 2), 1);
  const Array b = centred(raw, row_sums(raw * mask_));
  const auto total = [](const Array& x) { return astype(row_sums(x)(ellipsis, 0, 0), float64); };
  return {total(a * a), total(a * b), total(b * b), astype(area_(ellipsis, 0, 0), float64)};
}

}  // namespace cisoid::signal
