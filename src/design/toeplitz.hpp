#pragma once

#include <optional>
#include <vector>

#include "platform/wide.hpp"

namespace cisoid::design {

// Solves T x = b, where T[i][j] = column[|i - j|] and b is even or odd about its middle, in time
// that grows as the square of the size. Nothing unless T is positive definite and well conditioned.
std::optional<std::vector<double>> solve_toeplitz(const std::vector<platform::Extended>& column,
                                                  const std::vector<platform::Extended>& b,
                                                  int parity);

}  // namespace cisoid::design
