// The parts of two images on which a shift is fitted. Call these in a formula.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "cisoid/array.hpp"

namespace cisoid::signal {

// A fit reads this many pixels each way around each pixel that it fits.
inline constexpr std::int64_t fit_reach = 2;

// Images (2, pairs, height, width), and the same binned, if they are.
struct Scale {
  Array frames;
  std::optional<Array> binned;
  std::array<std::int64_t, 2> bin = {1, 1};
};

// Tiles that lie one after another, row by row, on the last axis.
struct Tiles {
  Array pixels;  // (2, pairs, n): a's, and b's that lie a whole shift from those.
  // (pairs, n) float32: 1 at the first corner of each pixel's surroundings if it is to be fitted.
  Array mask;
  std::int64_t width;
};

// Tiles of the overlap at `lag`, which is (pairs, 2) int64. If they would hold much over
// `most_pixels` and there is a binned image, only the most detailed tile of each region is taken.
Tiles cut_tiles(const Scale& scale, const Array& lag, std::int64_t most_pixels);

}  // namespace cisoid::signal
