#pragma once

#include <string>

namespace cisoid::cli {

// Where evenly spaced values lie: in time, in frequency or on an image.
struct Grid {
  double first = 0;
  double step = 1;
  std::string unit{};

  [[nodiscard]] double at(double index) const { return first + index * step; }
};

}  // namespace cisoid::cli
