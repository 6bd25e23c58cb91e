#include "measure/tiles.hpp"

#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/layout.hpp"
#include "graph/trace/nodes.hpp"
#include "measure/inputs.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {
namespace {

// A coarser scale finds the shift to about a tenth of its pixel, which must be under half of ours.
constexpr std::int64_t largest_step = 4;

// The weighted mean of term(0) to term(count - 1), by a triangle or evenly.
template <typename Term>
Array weighted_mean(std::int64_t count, bool is_triangle, const Term& term) {
  const auto weight = [&](std::int64_t k) {
    return static_cast<double>(2 * std::min(k, count - 1 - k) + 1);
  };
  Array total = term(0);
  double weights = 1;
  for (std::int64_t k = 1; k < count; ++k) {
    total = total + (is_triangle ? term(k) * weight(k) : term(k));
    weights += is_triangle ? weight(k) : 1;
  }
  return total * (1 / weights);
}

// The k-th pixel of every bin.
Array members(const Array& x, int axis, Bins bins, std::int64_t k) {
  const std::int64_t last = k + (bins.count(x.shape()[axis]) - 1) * bins.step;
  return slice(x, {k, last + 1, bins.step}, axis);
}

// The bins' mean pixels, or the mean absolute differences of those.
Array binned(const Frames& frames, int axis, Bins bins, bool differences = false) {
  return frames.each([&](const Array& x) {
    return weighted_mean(bins.width - (differences ? 1 : 0), bins.width > bins.step,
                         [&](std::int64_t k) {
                           const Array pixel = members(x, axis, bins, k);
                           return differences ? abs(members(x, axis, bins, k + 1) - pixel) : pixel;
                         });
  });
}

constexpr std::int64_t margins = 2 * fit_reach;

using Pair = std::array<std::int64_t, 2>;  // Down and across.

Array contrast(const Array& x) {
  const auto both_sides = [&](int axis) {
    const Array steps = abs(steps_along(x, axis));
    const std::int64_t length = x.shape()[axis];
    return excerpt(steps, {{axis, -1, length}}) + excerpt(steps, {{axis, 0, length}});
  };
  const Array down = both_sides(1);
  const Array across = both_sides(2);
  return minimum(down, across) + 0.01 * maximum(down, across);
}

// The row and the column in each region where `detail` is highest within the overlap, as two
// (pairs, regions down, regions across).
std::array<Array, 2> most_detailed(const Array& detail, const Array& lags, const Pair& regions) {
  const Device device = lags.device();
  const Shape& shape = detail.shape();
  const Pair size = {core::ceil_div(shape[1], regions[0]), core::ceil_div(shape[2], regions[1])};
  // These are (pair, region down, row, region across, column).
  Array shared = reshape(
      graph::stored(excerpt(detail, {{1, 0, regions[0] * size[0]}, {2, 0, regions[1] * size[1]}})),
      {shape[0], regions[0], size[0], regions[1], size[1]});
  for (const int k : {0, 1}) {
    const Array in_b = ops::along(ops::positions(regions[k], device), 1 + 2 * k, 5) * size[k] +
                       ops::along(ops::positions(size[k], device), 2 + 2 * k, 5) +
                       lags(Slice{}, k, newaxis, newaxis, newaxis, newaxis);
    // A lag may be a pixel out.
    shared = shared * graph::stored(astype(in_b >= -1 && in_b <= shape[1 + k], detail.dtype()));
  }
  const Array best = argmax(shared, {.axis = {2, 4}});
  const auto pixel = [&](int k, const Array& within) {
    return ops::along(arange(regions[k], {int64, device}), 1 + k, 3) * size[k] + within;
  };
  return {pixel(0, floor_divide(best, size[1])), pixel(1, best % size[1])};
}

}  // namespace

Frames::Frames(const Array& a, const Array& b)
    : parts_{expand_dims(a, 0), expand_dims(b, 0)}, shape_(parts_.front().shape()) {
  shape_.front() = 2;
}

Array Frames::stacked() const { return parts_.size() == 1 ? parts_.front() : concatenate(parts_); }

Array Frames::each(const std::function<Array(const Array&)>& function) const {
  std::vector<Array> results;
  results.reserve(parts_.size());
  for (const Array& part : parts_) results.push_back(function(part));
  return concatenate(results);
}

Array Frames::pixels_at(const Array& indices) const {
  std::int64_t first = 0;
  return each([&](const Array& part) {
    const Array own = slice(indices, {first, first + part.shape()[0]}, 0);
    first += part.shape()[0];
    Shape flat(indices.ndim(), 1);
    flat[0] = part.shape()[0];
    flat[1] = shape_[1];
    Shape each_row = own.shape();
    flat.back() = each_row.back() = shape_[2] * shape_[3];
    return graph::gather(broadcast_to(reshape(part, flat), each_row), own, indices.ndim() - 1);
  });
}

Binning Pyramid::to_coarsest(std::size_t scale) const {
  Binning all;
  for (; scale < binnings.size(); ++scale) {
    for (const int k : {0, 1}) {
      all[k] = {all[k].step * binnings[scale][k].step, all[k].reach(binnings[scale][k].width)};
    }
  }
  return all;
}

Pyramid build_pyramid(const Frames& frames, std::int64_t longest_side) {
  Pyramid pyramid = {{frames}, {}, {}};
  Frames x = frames;
  while (std::max(x.shape()[2], x.shape()[3]) > longest_side) {
    Binning binning;
    for (const int axis : {2, 3}) {
      const std::int64_t wanted = core::ceil_div(x.shape()[axis], longest_side);
      if (wanted == 1) continue;
      // A box loses a star's place within it, and folds fine patterns into coarse ones. Triangles
      // that overlap do neither, but cost twice as much, so only an axis's last bins are those.
      const std::int64_t step = std::min(wanted, largest_step);
      const Bins bins = binning[axis - 2] = {step, step == wanted ? 2 * step : step};
      pyramid.texture = pyramid.texture ? binned(Frames(*pyramid.texture), axis, bins)
                                        : binned(x, axis, bins, true);
      x = Frames(binned(x, axis, bins));
    }
    pyramid.scales.push_back(x);
    pyramid.binnings.push_back(binning);
  }
  // The coarsest scale is read as one array, several times.
  pyramid.scales.back() = Frames(x.stacked());
  return pyramid;
}

Array down_and_right(const Operand& down, const Operand& right, Device device) {
  return where(ops::positions(2, device) == 0, down, right);
}

Array changing_detail(const Array& frames) {
  const Array own = contrast(frames[0]);
  return minimum(own, contrast(frames[1] - frames[0])) + 0.001 * own;
}

Tiles cut_tiles(const Frames& frames, const Array& lags, std::int64_t side, std::int64_t most_tiles,
                const Array& detail, const Binning& binning) {
  const Shape& shape = frames.shape();
  const Device device = lags.device();
  const Pair places = {shape[2] - margins, shape[3] - margins};  // Where surroundings fit.
  Pair count{};
  Pair length{};
  for (const int k : {0, 1}) {
    // A tile holds the whole of the bin that placed it, with room around.
    length[k] = std::min(std::max(side - margins, 3 * binning[k].step), places[k]);
    count[k] = core::ceil_div(places[k], length[k]);
    if (most_tiles > 1) length[k] = core::ceil_div(places[k], count[k]);
  }
  while (count[0] * count[1] > most_tiles) --count[count[0] > count[1] ? 0 : 1];
  const std::array bins = most_detailed(
      detail, floor_divide(lags, down_and_right(binning[0].step, binning[1].step, device)), count);

  // These are (frame, pair, tile down, tile across, row, column).
  const auto counted = [&](std::int64_t n, int axis) {
    return ops::along(arange(n, {int64, device}), axis, 6);
  };
  Array corners = zeros({}, {int64, device});
  Array offsets = corners;
  Array mask = ones({}, {float32, device});
  for (const int k : {0, 1}) {
    const Array by = lags(newaxis, Slice{}, k, newaxis, newaxis, newaxis, newaxis);
    const Array first = maximum(-by, 0);
    const Array end = places[k] - maximum(by, 0);
    const Array around = bins[k](newaxis, ellipsis, newaxis, newaxis) * binning[k].step +
                         (binning[k].width - length[k]) / 2 - fit_reach;
    const Array start = count[k] * length[k] >= places[k]
                            ? counted(count[k], 2 + k) * length[k]
                            : maximum(minimum(around, end - length[k]), first);
    const Array within = counted(length[k] + margins, 4 + k);
    const Array is_fitted = within < length[k] && start + within >= first && start + within < end;
    mask = mask * graph::stored(astype(is_fitted, float32));
    corners = corners * shape[3] + start + counted(2, 0) * by;
    offsets = offsets * shape[3] + within;
  }
  // What wraps into another row lies outside the overlap.
  const Shape tiles = {2, shape[1], count[0] * count[1], length[0] + margins, length[1] + margins};
  return {reshape(frames.pixels_at(graph::stored(corners) + graph::stored(offsets)), tiles),
          reshape(graph::stored(mask), {tiles.begin() + 1, tiles.end()})};
}

}  // namespace cisoid::signal
