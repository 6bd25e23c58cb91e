// Images binned to coarser and coarser scales. Call this in a formula.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "cisoid/array.hpp"
#include "signal/measure/frames.hpp"

namespace cisoid::signal {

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

}  // namespace cisoid::signal
