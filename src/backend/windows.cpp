#include "backend/windows.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "backend/rewrite.hpp"
#include "core/layout.hpp"

namespace cisoid::backend {
namespace {

// About twice the window on each axis. Smaller tiles would sort each point more often, and in
// larger ones more of the order would lie outside the window.
Shape sliding_outputs(const Order& order, const RankFilter& filter) {
  Shape outputs = order.store.shape;
  for (std::size_t axis = 0; axis < outputs.size(); ++axis) {
    const std::int64_t tiles = core::ceil_div(outputs[axis], 2 * filter.window[axis] - 1);
    outputs[axis] = core::ceil_div(outputs[axis], tiles);
  }
  return outputs;
}

}  // namespace

std::int64_t footprint_size(const RankFilter& filter) {
  if (filter.footprint.empty()) return core::element_count(filter.window);
  return std::ssize(filter.footprint) - std::ranges::count(filter.footprint, 0);
}

std::vector<std::int64_t> footprint_offsets(const RankFilter& filter, const Strides& strides) {
  std::vector<std::int64_t> offsets = {0};
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    for (const std::int64_t outer : std::exchange(offsets, {})) {
      for (std::int64_t k = 0; k < filter.window[axis]; ++k) {
        offsets.push_back(outer + k * strides[axis]);
      }
    }
  }
  if (filter.footprint.empty()) return offsets;
  std::vector<std::int64_t> kept;
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    if (filter.footprint[k] != 0) kept.push_back(offsets[k]);
  }
  return kept;
}

Shape extent_of(const RankFilter& filter, Shape outputs) {
  for (std::size_t axis = 0; axis < outputs.size(); ++axis)
    outputs[axis] += filter.window[axis] - 1;
  return outputs;
}

WindowTiles::WindowTiles(const Order& order, const RankFilter& filter, Shape outputs)
    : outputs(std::move(outputs)),
      extent(extent_of(filter, this->outputs)),
      counts(order.store.shape),
      load(order.load),
      store(order.store) {
  for (int axis = 0; axis < std::ssize(counts); ++axis) {
    counts[axis] = core::ceil_div(counts[axis], this->outputs[axis]);
    const std::int64_t length = counts[axis] * this->outputs[axis];
    if (length == store.shape[axis]) continue;
    extend_axis(store, axis, length);
    extend_axis(load, axis, length + filter.window[axis] - 1);
  }
  // No output that is stored depends on the new points, so they need not be zero.
  load.result = order.load.result;
  load = without_dead_code(std::move(load));
}

Slide::Slide(const Order& order, const RankFilter& filter)
    : tiles(order, filter, sliding_outputs(order, filter)) {
  const Strides strides = core::contiguous_strides(tiles.extent);
  footprint = footprint_offsets(filter, strides);
  // The earlier axis wins a tie, so that neighbouring lines are neighbours in memory.
  std::int64_t least_cost = std::numeric_limits<std::int64_t>::max();
  for (int trial = 0; trial < std::ssize(strides); ++trial) {
    std::vector<std::int64_t> moved = footprint;
    for (std::int64_t& offset : moved) offset += strides[trial];
    std::vector<std::int64_t> edge;
    std::ranges::set_difference(moved, footprint, std::back_inserter(edge));
    const std::int64_t length = tiles.outputs[trial];
    const std::int64_t cost =
        (std::ssize(footprint) + 2 * std::ssize(edge) * (length - 1)) / length;
    if (cost >= least_cost) continue;
    least_cost = cost;
    axis = trial;
    step = strides[trial];
    entering = std::move(edge);
    leaving.clear();
    std::ranges::set_difference(footprint, moved, std::back_inserter(leaving));
  }
}

}  // namespace cisoid::backend
