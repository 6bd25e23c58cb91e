#include "signal/measure/tiles.hpp"

#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/layout.hpp"
#include "ops/axes.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/operands.hpp"

namespace cisoid::signal {
namespace {

constexpr std::int64_t margins = 2 * fit_reach;
// These include the margins.
constexpr std::int64_t longest_side = 64;
constexpr std::int64_t least_side_around = 32;

// How one axis is cut.
struct Cut {
  std::int64_t places;  // Where a pixel's surroundings fit in the image.
  std::int64_t count;
  std::int64_t length;  // The places in a tile.

  [[nodiscard]] bool covers() const { return count * length >= places; }
};

using Cuts = std::array<Cut, 2>;

// Only an axis that its tiles do not cover needs `centres`.
Tiles cut_tiles(const Frames& frames, const Array& lags, const Cuts& cuts, const Places& centres) {
  const Shape& shape = frames.shape();
  const Device device = lags.device();
  // These are (frame, pair, candidate, tile down, tile across, row, column).
  const auto counted = [&](std::int64_t n, int axis) {
    return ops::along(arange(n, {int64, device}), axis, 7);
  };
  Array corners = zeros({}, {int64, device});
  Array offsets = corners;
  Array mask = ones({}, {float32, device});
  for (const int k : {0, 1}) {
    const Cut& cut = cuts[k];
    const Array by = lags(newaxis, Slice{}, Slice{}, k, newaxis, newaxis, newaxis, newaxis);
    const Array first = maximum(-by, 0);
    const Array end = cut.places - maximum(by, 0);
    const Array start = cut.covers()
                            ? counted(cut.count, 3 + k) * cut.length
                            : maximum(minimum(centres[k](newaxis, ellipsis, newaxis, newaxis) -
                                                  (cut.length / 2 + fit_reach),
                                              end - cut.length),
                                      first);
    const Array within = counted(cut.length + margins, 5 + k);
    mask =
        mask * stored(astype(within < cut.length && start + within >= first && start + within < end,
                             float32));
    corners = corners * shape[3] + start + counted(2, 0) * by;
    offsets = offsets * shape[3] + within;
  }
  // What wraps into another row lies outside the overlap.
  const Array indices = stored(corners) + stored(offsets);
  const std::int64_t n = core::element_count({indices.shape().begin() + 3, indices.shape().end()});
  const std::int64_t candidates = lags.shape()[1];
  return {reshape(frames.pixels_at(indices), {2, shape[1], candidates, n}),
          reshape(stored(mask), {shape[1], candidates, n}), indices.shape().back(),
          cuts[0].count * cuts[1].count};
}

}  // namespace

Array down_and_right(const Operand& down, const Operand& right, Device device) {
  return where(ops::positions(2, device) == 0, down, right);
}

Array contrast(const Array& x) {
  const auto both_sides = [&](int axis) {
    const Array steps = abs(slice(x, {1}, axis) - slice(x, {0, -1}, axis));
    const std::int64_t length = x.shape()[axis];
    return excerpt(steps, {{axis, -1, length}}) + excerpt(steps, {{axis, 0, length}});
  };
  const Array down = both_sides(1);
  const Array across = both_sides(2);
  return minimum(down, across) + 0.01 * maximum(down, across);
}

Places most_detailed(const Array& detail, const Array& lags,
                     const std::array<std::int64_t, 2>& regions) {
  const Device device = lags.device();
  const Shape& shape = detail.shape();
  const std::array size = {core::ceil_div(shape[1], regions[0]),
                           core::ceil_div(shape[2], regions[1])};
  // These are (pair, candidate, region down, row, region across, column).
  Array shared =
      reshape(stored(excerpt(detail, {{1, 0, regions[0] * size[0]}, {2, 0, regions[1] * size[1]}})),
              {shape[0], 1, regions[0], size[0], regions[1], size[1]});
  for (const int k : {0, 1}) {
    const Array in_b = ops::along(ops::positions(regions[k], device), 2 + 2 * k, 6) * size[k] +
                       ops::along(ops::positions(size[k], device), 3 + 2 * k, 6) +
                       lags(Slice{}, Slice{}, k, newaxis, newaxis, newaxis, newaxis);
    // A lag may be a pixel out.
    shared = shared * stored(astype(in_b >= -1 && in_b <= shape[1 + k], detail.dtype()));
  }
  const Array best = argmax(shared, {.axis = {3, 5}});
  const auto pixel = [&](int k, const Array& within) {
    return ops::along(arange(regions[k], {int64, device}), 2 + k, 4) * size[k] + within;
  };
  return {pixel(0, floor_divide(best, size[1])), pixel(1, best % size[1])};
}

Places unbinned(const Places& places, const Binning& binning) {
  return {places[0] * binning[0].step + binning[0].width / 2,
          places[1] * binning[1].step + binning[1].width / 2};
}

Tiles tiles_around(const Frames& frames, const Array& lags, const Places& places,
                   const Binning& binning) {
  Cuts cuts{};
  for (const int k : {0, 1}) {
    const std::int64_t all = frames.shape()[2 + k] - margins;
    const std::int64_t count = places[k].shape()[2 + k];
    const std::int64_t side = std::max(least_side_around, 3 * binning[k].step + margins);
    cuts[k] = {all, count, std::min(side - margins, core::ceil_div(all, count))};
  }
  return cut_tiles(frames, lags, cuts, unbinned(places, binning));
}

Tiles tiles_throughout(const Pyramid& pyramid, const Array& lags, std::int64_t most_pixels) {
  const Frames& frames = pyramid.scales.front();
  Cuts cuts{};
  for (const int k : {0, 1}) {
    const std::int64_t places = frames.shape()[2 + k] - margins;
    const std::int64_t count = core::ceil_div(places, longest_side - margins);
    cuts[k] = {places, count, core::ceil_div(places, count)};
  }
  const std::int64_t area = (cuts[0].length + margins) * (cuts[1].length + margins);
  const std::int64_t most_tiles = core::ceil_div(most_pixels, area);
  if (pyramid.binnings.empty() || cuts[0].count * cuts[1].count <= most_tiles) {
    return cut_tiles(frames, lags, cuts, {});
  }
  while (cuts[0].count * cuts[1].count > most_tiles) {
    --cuts[cuts[0].count > cuts[1].count ? 0 : 1].count;
  }
  const Binning& binning = pyramid.binnings.front();
  const Array binned_lags =
      floor_divide(lags, down_and_right(binning[0].step, binning[1].step, lags.device()));
  const Places places = most_detailed(contrast(pyramid.scales[1].stacked()[0]), binned_lags,
                                      {cuts[0].count, cuts[1].count});
  return cut_tiles(frames, lags, cuts, unbinned(places, binning));
}

}  // namespace cisoid::signal
