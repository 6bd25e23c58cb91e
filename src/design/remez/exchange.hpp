// The polynomial with the least largest weighted error on a grid, by Remez's exchange.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cisoid::design {

// A function to approximate, at points x that fall strictly from 1 towards -1.
struct Grid {
  std::vector<double> x;
  std::vector<double> desired;
  std::vector<double> weight;
  std::vector<std::size_t> edges;  // The first and the last point of each band, in order.
};

struct Minimax {
  // Of Chebyshev's polynomials. There are fewer than were asked for if those already fit to
  // rounding.
  std::vector<double> coefficients;
  double least_error;  // No polynomial of this degree does better.
  double error;        // What this one reaches, beyond the noise of rounding.
};

// The error of a polynomial that is zero.
double largest_weighted_value(const Grid& grid);

// The grid has more than `terms` points. Where it leaves a wide gap, the best polynomial may be so
// large there that its coefficients cancel. The result then has fewer terms.
Minimax minimax(const Grid& grid, std::size_t terms, std::int64_t max_exchanges);

}  // namespace cisoid::design
