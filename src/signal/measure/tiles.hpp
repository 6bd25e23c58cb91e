// The parts of two images on which a shift is fitted. Call these in a formula.
//
// Lags are (pairs, candidates, 2) in int64.
#pragma once

#include <array>
#include <cstdint>

#include "cisoid/array.hpp"
#include "signal/measure/pyramid.hpp"

namespace cisoid::signal {

// A fit reads this many pixels each way around each pixel that it fits.
inline constexpr std::int64_t fit_reach = 2;

// Tiles that lie one after another, row by row, on the last axis.
struct Tiles {
  Array pixels;  // (2, pairs, candidates, n): a's, and b's that lie a whole shift from those.
  // (pairs, candidates, n) float32: 1 at the first corner of each pixel's surroundings if it is to
  // be fitted.
  Array mask;
  std::int64_t width;
  std::int64_t count;
};

// A row and a column of a for each region, as two (pairs, candidates, down, across) in int64.
using Places = std::array<Array, 2>;

// [down, right] on the last axis, which each of them lacks or has at a length of 1.
Array down_and_right(const Operand& down, const Operand& right, Device device);

// How much each pixel of (pairs, height, width) differs from its neighbours in both directions. A
// straight edge along an axis counts for little: it fixes half a shift, and may be a frame.
Array contrast(const Array& x);

// The place in each region where `detail`, of shape (pairs, height, width), is highest in the
// overlap at each lag, which is in the same pixels.
Places most_detailed(const Array& detail, const Array& lags,
                     const std::array<std::int64_t, 2>& regions);

// The fine pixels at the middle of those bins.
Places unbinned(const Places& places, const Binning& binning);

// Tiles of the overlap that hold the whole of the bins at `places`, with room around them.
Tiles tiles_around(const Frames& frames, const Array& lags, const Places& places,
                   const Binning& binning);

// Tiles of the finest scale's whole overlap. If they would hold much over `most_pixels` and there
// is a binned scale, only the most detailed tile of each region is taken.
Tiles tiles_throughout(const Pyramid& pyramid, const Array& lags, std::int64_t most_pixels);

}  // namespace cisoid::signal
