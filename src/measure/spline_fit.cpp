// Pixels are read as the coefficients of a cubic B-spline. That blurs both images alike, and needs
// no prefilter. At the right shift, b's spline less a gain times a's is a constant, so it does not
// correlate with two probes: a's gradients, cleared of whatever a gain or an offset could explain.
// Those two correlations are splines in the shift, whose coefficients are the probes' correlations
// with b at 5 x 5 whole shifts. So one pass over the pixels serves all of Newton's steps.
#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "graph/run/tables.hpp"
#include "measure/inputs.hpp"
#include "measure/tiles.hpp"
#include "ops/axes.hpp"

namespace cisoid::signal {
namespace {

constexpr std::int64_t taps = 2 * fit_reach + 1;
constexpr int newton_steps = 3;
// A shift, a gain and an offset can fit so few pixels whatever they hold.
constexpr int too_few = 8;
// Standardised pixels that vary less than this hold only rounding errors.
constexpr double blank_variance = 1e-8;

// A filter whose taps are on the last axis of `weights`, and `spacing` pixels apart.
Array filtered(const Array& x, const Array& weights, std::int64_t spacing) {
  const std::int64_t places = x.shape().back() - (taps - 1) * spacing;
  const auto term = [&](std::int64_t k) {
    return slice(x, {k * spacing, k * spacing + places}) * slice(weights, {k, k + 1});
  };
  Array total = term(0);
  for (std::int64_t k = 1; k < taps; ++k) total = total + term(k);
  return graph::stored(total);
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
  return graph::stored(start + where(determinant > 0 && trace > 0, clip(step, -2, 2), 0));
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
  return graph::cached_table(core::Key(std::string_view("spline fit")), float32, device, [&] {
    const std::initializer_list<double> value = {0, 1.0 / 6, 4.0 / 6, 1.0 / 6, 0};
    const std::initializer_list<double> slope = {-1, -2, 0, 2, 1};
    const std::initializer_list<double> blur = {1, 4, 6, 4, 1};
    return reshape(array({value, slope, blur, value, blur, slope}, {float32, device}),
                   {2, 3, taps});
  });
}

}  // namespace

Array fit_splines(const Tiles& tiles, const Array& start, const Array& is_pooled, double doubt) {
  const Device device = start.device();
  const Shape& shape = tiles.mask.shape();
  const std::int64_t width = shape[3];
  const std::int64_t places = places_among(shape[2] * width, width);
  // Below, arrays are (pairs, tiles, channels, pixels).
  const auto flat = [&](const Array& x, std::int64_t kept) {
    return slice(reshape(x, {shape[0], shape[1], 1, shape[2] * width}), {0, kept});
  };
  const auto blurred = [&](const Array& x, const Array& down, const Array& across) {
    return filtered(filtered(flat(x, places + (taps - 1) * (width + 1)), down, width), across, 1);
  };
  const auto over_tiles = [](const Array& x) { return sum(x, {.axis = 1, .keepdims = true}); };
  const Array is_one = is_pooled(ellipsis, newaxis, newaxis);
  const auto pooled_sums = [&](const Array& x) {
    const Array sums = row_sums(x);
    return graph::stored(where(is_one, over_tiles(sums), sums));
  };
  const Array mask = flat(tiles.mask, places);
  const Array area = pooled_sums(mask);
  const auto less_mean = [&](const Array& x) {
    return (x - pooled_sums(x * mask) / maximum(area, 1)) * mask;
  };

  const Array filters = feature_filters(device);
  const Array features = less_mean(blurred(tiles.pixels[0], filters[0], filters[1]));
  const Array a = slice(features, {0, 1}, 2);
  const Array covariances = pooled_sums(features * a);
  const Array aa = slice(covariances, {0, 1}, 2);
  const Array probes = graph::stored(slice(features, {1}, 2) -
                                     where(aa > 0, slice(covariances, {1}, 2) / aa, 0) * a);
  const Array pixels = flat(tiles.pixels[1], places + (taps - 1) * (width + 1));
  const Array rows =
      slice(sliding_window_view(pixels, {places + taps - 1}, {-1}), {.step = width}, 3);
  const Array tables =
      sum(probes(ellipsis, newaxis, newaxis, Slice{}) * sliding_window_view(rows, {places}, {-1}),
          {.axis = -1});

  const Array distances = tap_offsets(3, 4, device) - start(Slice{}, newaxis, Slice{}, newaxis);
  const Array at_start =
      graph::stored(astype(spline(distances, full({}, false, {.device = device})), float32));
  const Array b =
      less_mean(blurred(tiles.pixels[1], slice(at_start, {0, 1}, 2), slice(at_start, {1}, 2)));
  const Array ab = astype(pooled_sums(a * b), float64);
  const Array bb = astype(pooled_sums(b * b), float64);
  const Array floor = blank_variance * area;
  const Array mismatch =
      where(area > too_few, maximum(1 - ab / sqrt((aa + floor) * (bb + floor)), 0), 1);
  // Both images count, or a tile that is blank in one would seem to fit well.
  const Array left = (mismatch + doubt) * (aa + bb);
  // A few average pixels are added, lest a small tile that fits by chance outweigh the rest.
  const Array average = over_tiles(left) / over_tiles(area);
  const Array weights =
      graph::stored(1 / ((left + too_few * average) / (area + too_few) + blank_variance));

  const Array table = sum(tables * expand_dims(weights, -1), {.axis = 1});
  Array fraction = start;
  for (int step = 0; step < newton_steps; ++step) fraction = newton_step(table, fraction);
  return fraction + 0 * average(ellipsis, 0, 0);
}

}  // namespace cisoid::signal
