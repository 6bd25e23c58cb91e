// The linear systems of least-squares design.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "platform/wide.hpp"

namespace cisoid::design {

// Solves T x = b, where T[i][j] = column[|i - j|] and b is even or odd about its middle, in time
// that grows as the square of the size. Nothing unless T is positive definite and well conditioned.
std::optional<std::vector<double>> solve_toeplitz(const std::vector<platform::Extended>& column,
                                                  const std::vector<platform::Extended>& b,
                                                  int parity);

using MatrixEntry = std::function<platform::Extended(std::int64_t row, std::int64_t column)>;

// Solves Q x = b for a finite, symmetric, positive semi-definite Q, which may be singular to
// working precision. Directions that Q cannot tell from 0 are left out of x, as in a minimum-norm
// solution.
std::vector<double> solve_semidefinite(const MatrixEntry& q,
                                       const std::vector<platform::Extended>& b);

}  // namespace cisoid::design
