#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "plot/figure.hpp"

namespace cisoid::cli {

// How far along an axis a value lies: 0 at its start and 1 at its end.
inline double share_of(const Axis& axis, double value) {
  if (axis.is_logarithmic) return std::log(value / axis.from) / std::log(axis.to / axis.from);
  return (value - axis.from) / (axis.to - axis.from);
}

// The value that lies so far along it.
inline double value_at(const Axis& axis, double share) {
  if (axis.is_logarithmic) return axis.from * std::pow(axis.to / axis.from, share);
  return axis.from + share * (axis.to - axis.from);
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
