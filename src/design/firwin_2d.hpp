// The window method in two dimensions, on the host. Taps come in row-major order.
#pragma once

#include <cstdint>
#include <vector>

#include "cisoid/windows.hpp"

namespace cisoid::design {

// The checked arguments of firwin_2d. The cutoffs rise from 0 to 1, which is Nyquist.
struct PlanarFilter {
  std::int64_t rows;
  std::int64_t columns;
  std::vector<double> cutoffs;
  bool pass_zero;
  bool scale;
};

std::vector<double> separable_taps(const PlanarFilter& filter, const Window& down,
                                   const Window& across);

// Huang's method: the response that is ideal in rings, under a window turned about its middle.
std::vector<double> circular_taps(const PlanarFilter& filter, const Window& window);

}  // namespace cisoid::design
