// Fitting a shift of under a pixel, with a free gain and offset. Use it in a formula.
#pragma once

#include <optional>

#include "signal/measure/tiles.hpp"

namespace cisoid::signal {

// How well two splines agree in each group of pixels, as (pairs, groups) in float64.
struct Agreement {
  Array aa;  // Sums of products, about the group's means.
  Array ab;
  Array bb;
  Array area;  // The number of pixels.

  // The correlation coefficient of all the groups together, as (pairs, 1).
  [[nodiscard]] Array coefficient() const;
  // That of each group. It is about 0 for a blank one.
  [[nodiscard]] Array coefficients() const;
  // How far each group is to be trusted: inversely as the variance that the fit leaves in it.
  [[nodiscard]] Array weights() const;
};

// Which pixels share a gain and an offset. Where each tile has its own, uneven lighting and a
// blemish do little harm. But on a tile that is nearly a plane, an offset passes for any shift.
enum class Grouping { together, by_tile, by_tile_unless_planes };

// Here each candidate is a pair of its own. Shifts are (pairs, 2) in float64, and count from the
// whole shift at which the tiles were cut.
class SplineFit {
 public:
  // The pixels are standardised, and float32.
  SplineFit(const Tiles& tiles, Grouping grouping);

  // A better shift than one that is within about a pixel.
  [[nodiscard]] Array refine(const Array& fraction) const;
  // The same, with less regard to the tiles that agreed badly.
  [[nodiscard]] Array refine(const Array& fraction, const Agreement& agreement) const;

  [[nodiscard]] Agreement agreement(const Array& fraction) const;

 private:
  [[nodiscard]] Array pooled(const Array& sums) const;
  [[nodiscard]] Array centred(const Array& x, const Array& sums) const;
  [[nodiscard]] Array probe_tables() const;

  std::int64_t width_;
  // These are (pairs, groups, channels, pixels).
  Array b_;
  Array mask_;
  Array area_;
  Array features_;  // a's spline, and its gradients down and to the right, less their means.
  std::optional<Array> is_pooled_;  // Whether a pair's groups count as one after all.
  Array tables_;                    // (pairs, groups, 2, 5, 5)
};

}  // namespace cisoid::signal
