#include "signal/measure/shift_search.hpp"

#include <algorithm>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/layout.hpp"
#include "graph/nodes.hpp"
#include "ops/axes.hpp"
#include "signal/measure/overlaps.hpp"
#include "signal/operands.hpp"

namespace cisoid::signal {
namespace {

// Binned images differ by about this much at their best whole shift, and less only by luck.
constexpr double binned_doubt = 0.02;
constexpr int peak_radius = 2;  // The runner-up is sought further than this from the best.
constexpr std::int64_t least_patch = 20;

// [row, column] on a new last axis, for indices into flattened rows of a width.
Array unravelled(const Array& index, std::int64_t width) {
  const Array flat = expand_dims(index, -1);
  return down_and_right(floor_divide(flat, width), flat % width, index.device());
}

// The correlation of the textures' slopes. Without slopes, a broad glow would outweigh the grain.
// Taken along both axes, they erase the straight edges of a frame too.
Array texture_products(const Array& texture, const std::vector<Span>& lags) {
  const auto steps = [](const Array& x, int axis) {
    return slice(x, {1}, axis) - slice(x, {0, -1}, axis);
  };
  const Array slopes = stored(steps(steps(texture, 2), 3));
  return lagged_products(slopes[0], slopes[1], lags);
}

}  // namespace

Candidates search_everywhere(const Array& frames, const std::optional<Array>& texture) {
  const Device device = frames.device();
  std::vector<Span> lags;
  for (const int axis : {1, 2}) {
    const std::int64_t farthest = frames.shape()[1 + axis] - 2 * fit_reach - 1;
    lags.push_back({axis, -farthest, 2 * farthest + 1});
  }
  const std::int64_t width = lags[1].length;
  const auto lag = [&](int k) {
    return ops::along(ops::positions(lags[k].length, device), 1 + k, 3);
  };
  const auto peak = [](const Array& x) { return expand_dims(argmax(x, {.axis = {1, 2}}), -1); };

  const OverlapMatch match = match_overlaps(frames[0], frames[1], lags);
  const Array both = stored(make_complex(match.coefficient, match.share));
  const Array best = peak(evidence(real(both), imag(both), texture ? binned_doubt : 0));
  const auto is_far = [&](int k, const Array& index) {
    return stored(astype(abs(lag(k) - expand_dims(index, -1)) > peak_radius, float32));
  };
  // The runner-up may be a close match of a small overlap.
  std::vector<Array> peaks = {
      best, peak(evidence(real(both), sqrt(imag(both))) *
                 maximum(is_far(0, floor_divide(best, width)), is_far(1, best % width)))};
  if (texture) {
    // Products of unrelated grain grow as the root of their number.
    const auto weight = [&](int k) {
      const Array count = frames.shape()[2 + k] - abs(lag(k) + lags[k].start);
      return stored(1 / sqrt(astype(count, float32)));
    };
    peaks.push_back(peak(texture_products(*texture, lags) * weight(0) * weight(1)));
  }
  const Array indices = concatenate(peaks, {1});
  const Array flat = reshape(both, {frames.shape()[1], lags[0].length * width});
  return {stored(unravelled(indices, width) + down_and_right(lags[0].start, lags[1].start, device)),
          imag(graph::gather(flat, indices, 1))};
}

Array search_nearby(const Frames& frames, const Levels& levels, const Array& lags,
                    const Places& places, const Binning& binning) {
  const Shape& shape = frames.shape();
  const Device device = frames.device();
  // These are (frame, pair, candidate, patch down, patch across, row, column).
  const auto counted = [&](std::int64_t n, int axis) {
    return ops::along(arange(n, {int64, device}), axis, 7);
  };
  const Array is_b = counted(2, 0);
  const Places centres = unbinned(places, binning);
  std::array<std::int64_t, 2> reach{};
  std::array<std::int64_t, 2> side{};
  std::array<Array, 2> lines;
  std::array<Array, 2> masks;
  for (const int k : {0, 1}) {
    const std::int64_t step = binning[k].step;
    reach[k] = step + 2;
    side[k] = core::ceil_div(std::max(3 * step, least_patch) + 2 * reach[k], 16) * 16;
    const Array within = counted(side[k] + 1, 5 + k);
    const Array line =
        centres[k](newaxis, ellipsis, newaxis, newaxis) - side[k] / 2 + within +
        is_b * step * lags(newaxis, Slice{}, Slice{}, k, newaxis, newaxis, newaxis, newaxis);
    lines[k] = stored(clip(line, 0, shape[2 + k] - 1) * (k == 0 ? shape[3] : 1));
    // a's patch is the smaller, so that it stays inside b's at every lag.
    const Array is_kept = line >= 0 && line < shape[2 + k] - 1 &&
                          (is_b == 1 || (within >= reach[k] && within < side[k] - reach[k]));
    masks[k] = slice(stored(astype(is_kept, float32)), {0, -1}, 5 + k);
  }
  const auto level = [](const Array& x) { return x(ellipsis, newaxis, newaxis, newaxis); };
  const Array patches = astype(
      (frames.pixels_at(lines[0] + lines[1]) - level(levels.mean)) / level(levels.unit), float32);

  const Slice heads = {0, -1};
  const Array corner = patches(ellipsis, heads, heads);
  const Array mask = masks[0] * masks[1];
  const Array gradients =
      stored(make_complex((patches(ellipsis, Slice{1}, heads) - corner) * mask,
                          (patches(ellipsis, heads, Slice{1}) - corner) * mask));
  const FftnOptions plane = {{side[0], side[1]}, {-2, -1}};
  const Array spectra = fftn(gradients, plane);
  // Gradients favour the highest frequencies, where there is mostly noise.
  const auto taper = [&](int k) {
    const Array bin = ops::along(arange(side[k], {float32, device}), 2 + k, 4);
    return square(cos(bin * (std::numbers::pi / static_cast<double>(side[k]))));
  };
  const Array products = sum(spectra[1] * conj(spectra[0]), {.axis = {2, 3}});
  const Array correlation = real(ifftn(products * taper(0) * taper(1), plane));
  const Array near = roll(correlation, {reach[0], reach[1]}, {.axis = {2, 3}})(
      ellipsis, Slice{0, 2 * reach[0] + 1}, Slice{0, 2 * reach[1] + 1});
  return lags * down_and_right(binning[0].step, binning[1].step, device) +
         unravelled(argmax(near, {.axis = {2, 3}}), 2 * reach[1] + 1) -
         down_and_right(reach[0], reach[1], device);
}

}  // namespace cisoid::signal
