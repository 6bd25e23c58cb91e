#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "platform/wide.hpp"

namespace cisoid::design {

using MatrixEntry = std::function<platform::Extended(std::int64_t row, std::int64_t column)>;

// Solves Q x = b for a finite, symmetric, positive semi-definite Q, which may be singular to
// working precision. Directions that Q cannot tell from 0 are left out of x, as in a minimum-norm
// solution.
std::vector<double> solve_semidefinite(const MatrixEntry& q,
                                       const std::vector<platform::Extended>& b);

}  // namespace cisoid::design
