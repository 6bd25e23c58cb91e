#include "signal/measure/tiles.hpp"

#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/layout.hpp"
#include "graph/nodes.hpp"
#include "ops/axes.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/operands.hpp"

namespace cisoid::signal {
namespace {

constexpr std::int64_t margins = 2 * fit_reach;
constexpr std::int64_t longest_side = 64;  // With the margins.

// How one axis is cut.
struct Cut {
  std::int64_t places;  // Where a pixel's surroundings fit in the image.
  std::int64_t count;
  std::int64_t length;  // The places in a tile.

  [[nodiscard]] bool covers() const { return count * length >= places; }
};

using Cuts = std::array<Cut, 2>;

Cuts choose_cuts(const Scale& scale, std::int64_t most_pixels) {
  Cuts cuts{};
  for (const int k : {0, 1}) {
    const std::int64_t places = scale.frames.shape()[2 + k] - margins;
    const std::int64_t count = core::ceil_div(places, longest_side - margins);
    cuts[k] = {places, count, core::ceil_div(places, count)};
  }
  const std::int64_t area = (cuts[0].length + margins) * (cuts[1].length + margins);
  while (scale.binned && cuts[0].count * cuts[1].count > core::ceil_div(most_pixels, area)) {
    --cuts[cuts[0].count > cuts[1].count ? 0 : 1].count;
  }
  return cuts;
}

// For each region, the pixel of a near which the overlap is steepest, as two (pairs, down, across).
std::array<Array, 2> steepest(const Scale& scale, const Array& lag, const Cuts& cuts) {
  const Array a = (*scale.binned)[0];
  const Slice heads = {0, -1};
  const Array corner = a(Slice{}, heads, heads);
  Array slopes =
      abs(a(Slice{}, Slice{1}, heads) - corner) + abs(a(Slice{}, heads, Slice{1}) - corner);
  std::array<std::int64_t, 2> region{};
  for (const int k : {0, 1}) {
    const std::int64_t length = slopes.shape()[1 + k];
    const Array in_b = ops::along(ops::positions(length, a.device()) + 1, 1 + k, 3) * scale.bin[k] +
                       astype(lag(Slice{}, k, newaxis, newaxis), int32);
    slopes = where(in_b >= fit_reach && in_b < cuts[k].places + fit_reach, slopes, 0);
    region[k] = core::ceil_div(length, cuts[k].count);
  }
  const Array regions = reshape(stored(excerpt(slopes, {{1, 0, cuts[0].count * region[0]},
                                                        {2, 0, cuts[1].count * region[1]}})),
                                {a.shape()[0], cuts[0].count, region[0], cuts[1].count, region[1]});
  const Array best = argmax(regions, {.axis = {2, 4}});
  const auto pixel = [&](int k, const Array& within) {
    const Array number = ops::along(arange(cuts[k].count, {int64, a.device()}), 1 + k, 3);
    return (number * region[k] + within + 1) * scale.bin[k];
  };
  return {pixel(0, floor_divide(best, region[1])), pixel(1, best % region[1])};
}

}  // namespace

Tiles cut_tiles(const Scale& scale, const Array& lag, std::int64_t most_pixels) {
  const Shape& shape = scale.frames.shape();
  const Device device = lag.device();
  const Cuts cuts = choose_cuts(scale, most_pixels);
  std::array<Array, 2> centres;
  if (!cuts[0].covers() || !cuts[1].covers()) centres = steepest(scale, lag, cuts);

  // These are (frame, pair, tile down, tile across, row, column).
  const auto counted = [&](std::int64_t n, int axis) {
    return ops::along(arange(n, {int64, device}), axis, 6);
  };
  Array corners = zeros({}, {int64, device});
  Array offsets = corners;
  Array mask = ones({}, {float32, device});
  for (const int k : {0, 1}) {
    const Cut& cut = cuts[k];
    const Array by = reshape(lag(Slice{}, k), {1, shape[1], 1, 1, 1, 1});
    const Array first = maximum(-by, 0);
    const Array end = cut.places - maximum(by, 0);
    const Array start = cut.covers()
                            ? counted(cut.count, 2 + k) * cut.length
                            : maximum(minimum(centres[k](newaxis, ellipsis, newaxis, newaxis) -
                                                  (cut.length / 2 + fit_reach),
                                              end - cut.length),
                                      first);
    const Array within = counted(cut.length + margins, 4 + k);
    mask =
        mask * stored(astype(within < cut.length && start + within >= first && start + within < end,
                             float32));
    corners = corners * shape[3] + start + counted(2, 0) * by;
    offsets = offsets * shape[3] + within;
  }
  // What wraps into another row lies outside the overlap.
  const Array indices = stored(corners) + offsets;
  const std::int64_t n = core::element_count({indices.shape().begin() + 2, indices.shape().end()});
  const Array flat = reshape(scale.frames, {2, shape[1], 1, 1, 1, shape[2] * shape[3]});
  Shape each_row = indices.shape();
  each_row.back() = flat.shape().back();
  return {
      reshape(stored(graph::gather(broadcast_to(flat, each_row), indices, 5)), {2, shape[1], n}),
      reshape(stored(mask), {shape[1], n}), indices.shape().back()};
}

}  // namespace cisoid::signal
