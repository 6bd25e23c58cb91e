#pragma once

#include <string>
#include <vector>

#include "plot/figure.hpp"

namespace cisoid::cli {

// How far along an axis a value lies: 0 at its start and 1 at its end.
inline double share_of(const Axis& axis, double value) {
  return (value - axis.from) / (axis.to - axis.from);
}

// The axis, widened if its ends are too close to tell apart.
Axis with_extent(Axis axis);

struct Tick {
  double share;
  std::string text;
};

struct Ticks {
  std::vector<Tick> marks;
  std::string label;  // With the unit, whose prefix suits the marks.
  double text_width;  // Of the longest mark, at most, in pixels.
};

// Round values, spaced for their text along so many pixels.
Ticks ticks_of(const Axis& axis, int pixels, bool is_upright);

}  // namespace cisoid::cli
