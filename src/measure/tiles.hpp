// Images binned to coarser and coarser scales, and the tiles of them on which a shift is fitted.
// Call these in a formula.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::signal {

// Two batches of images, as one (2, pairs, height, width). The full images stay where they are,
// since stacking them would cost as much as binning them.
class Frames {
 public:
  explicit Frames(const Array& stacked) : parts_{stacked}, shape_(stacked.shape()) {}
  // Each is (pairs, height, width).
  Frames(const Array& a, const Array& b);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Array stacked() const;
  // The stored result of a function that keeps the frames apart on its first axis.
  [[nodiscard]] Array each(const std::function<Array(const Array&)>& function) const;
  // The stored pixels at (2, pairs, ...) indices into flattened images. Outside them are zeros.
  [[nodiscard]] Array pixels_at(const Array& indices) const;

 private:
  std::vector<Array> parts_;
  Shape shape_;
};

// Where coarse pixels lie along an axis of finer ones.
struct Bins {
  std::int64_t step = 1;
  std::int64_t width = 1;  // Over `step` if neighbours overlap.

  [[nodiscard]] std::int64_t count(std::int64_t length) const {
    return (length - width) / step + 1;
  }
  // The fine pixels that so many bins reach.
  [[nodiscard]] std::int64_t reach(std::int64_t count) const { return (count - 1) * step + width; }
};

using Binning = std::array<Bins, 2>;  // Down and across.

struct Pyramid {
  std::vector<Frames> scales;     // From the finest to the coarsest.
  std::vector<Binning> binnings;  // From each scale to the next.
  // At the coarsest scale, if that is binned: the mean absolute difference of neighbouring pixels.
  // It keeps the fine detail that the mean brightness erases.
  std::optional<Array> texture;

  // From one scale straight to the coarsest.
  [[nodiscard]] Binning to_coarsest(std::size_t scale) const;
};

// Bins the frames until no side is longer than `longest_side`.
Pyramid build_pyramid(const Frames& frames, std::int64_t longest_side);

// A fit reads this many pixels each way around each pixel that it fits.
inline constexpr std::int64_t fit_reach = 2;

struct Tiles {
  // (2, pairs, tiles, rows, columns): a's, and b's that lie a whole shift from those.
  Array pixels;
  // Without the first axis: 1 at the first corner of each pixel's surroundings, if it is fitted.
  Array mask;
};

// [down, right] on the last axis, which each of them lacks or has at a length of 1.
Array down_and_right(const Operand& down, const Operand& right, Device device);

// How much each pixel of (2, pairs, height, width) differs from its neighbours in both directions,
// as (pairs, height, width). What is the same in both frames counts for little, and so does a
// straight edge along an axis, which fixes only half a shift.
Array changing_detail(const Array& frames);

// Tiles of up to `side` pixels that cover the overlap at (pairs, 2) lags in int64. If more than
// `most_tiles` are needed, the image is cut into so many regions, and each has its tile where
// `detail` is highest. That is at a coarser scale, which `binning` leads to.
Tiles cut_tiles(const Frames& frames, const Array& lags, std::int64_t side, std::int64_t most_tiles,
                const Array& detail, const Binning& binning);

// The shift from the tiles' own lag, as (pairs, 2) in float64, given a start that is within about a
// pixel. The pixels are standardised, and float32. It is NaN if any is not finite.
//
// Each tile has a gain and an offset of its own, and is weighted inversely as its mismatch plus
// `doubt`, so uneven lighting and a blemish do little harm. But on a tile that is nearly a plane,
// an offset passes for any shift. So they count as one where `is_pooled`, of shape (pairs, 1).
Array fit_splines(const Tiles& tiles, const Array& start, const Array& is_pooled, double doubt);

}  // namespace cisoid::signal
