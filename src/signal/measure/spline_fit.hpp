// Fitting a shift of under a pixel, with a free gain and offset. Use it in a formula.
#pragma once

#include "signal/measure/tiles.hpp"

namespace cisoid::signal {

// Shifts are (pairs, 2) in float64, and count from the whole shift at which the tiles were cut.
class SplineFit {
 public:
  // The pixels are standardised, and float32. Here each candidate is a pair of its own, so the
  // tiles lack that axis.
  explicit SplineFit(const Tiles& tiles);

  // A better shift than one that is within about a pixel.
  [[nodiscard]] Array refine(Array fraction) const;

  // The correlation coefficient of the two splines, as (pairs, 1).
  [[nodiscard]] Array coefficient(const Array& fraction) const;

  // The number of pixels that are fitted.
  [[nodiscard]] const Array& area() const { return area_; }

 private:
  [[nodiscard]] Array centred(const Array& x) const;

  // These are (pairs, channels, pixels).
  Array b_;
  std::int64_t width_;
  Array mask_;
  Array area_;
  Array features_;  // a's spline, and its gradients down and to the right, less their means.
};

}  // namespace cisoid::signal
