// Least-squares polynomials on evenly spaced samples, on the host.
#pragma once

#include <cstdint>
#include <vector>

#include "platform/wide.hpp"

namespace cisoid::signal {

// The polynomials of each degree up to `order` that are orthonormal on the points 0 to length - 1.
// A fit's coefficients are its samples' dot products with them, so no system is solved, and no
// order is ill-conditioned.
class PolynomialFit {
 public:
  using Real = platform::Extended;

  PolynomialFit(std::int64_t length, std::int64_t order);

  // The polynomials' values at the points, a degree after another.
  [[nodiscard]] std::vector<double> basis() const;

  // Each one's derivative at a position, for points that are `spacing` apart.
  [[nodiscard]] std::vector<Real> derivatives(double position, std::int64_t deriv,
                                              double spacing) const;

  // The weights that take the samples to that derivative of their fit.
  [[nodiscard]] std::vector<double> weights(double position, std::int64_t deriv,
                                            double spacing) const;

 private:
  std::int64_t length_;
  std::vector<std::vector<Real>> values_;
  // With t measured from the middle, t p[j - 1] = norms_[j] p[j] + norms_[j - 1] p[j - 2].
  std::vector<Real> norms_;
};

}  // namespace cisoid::signal
