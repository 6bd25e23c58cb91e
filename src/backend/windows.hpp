// The geometry of a RankFilter, which both back ends run in overlapping tiles.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/order.hpp"

namespace cisoid::backend {

// How many points the footprint has.
std::int64_t footprint_size(const RankFilter& filter);

// Those points, in an array with these strides.
std::vector<std::int64_t> footprint_offsets(const RankFilter& filter, const Strides& strides);

// The points that the windows of so many outputs cover.
Shape extent_of(const RankFilter& filter, Shape outputs);

struct WindowTiles {
  WindowTiles(const Order& order, const RankFilter& filter, Shape outputs);

  Shape outputs;  // Of one tile.
  Shape extent;
  Shape counts;  // Of the tiles on each axis.
  // The Order's, lengthened to whole tiles.
  Program load;
  Program store;
};

// For large windows, a tile is sorted once, and the window then slides along each line of its
// outputs. A step changes the points at two edges, and moves the result a little way in that order.
struct Slide {
  Slide(const Order& order, const RankFilter& filter);

  WindowTiles tiles;
  int axis = 0;
  // These are offsets in the row-major tile. The last two count from the window before the step.
  std::int64_t step = 0;
  std::vector<std::int64_t> footprint;
  std::vector<std::int64_t> entering;
  std::vector<std::int64_t> leaving;
};

}  // namespace cisoid::backend
