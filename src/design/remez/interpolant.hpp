#pragma once

#include <vector>

#include "platform/wide.hpp"

namespace cisoid::design {

// The polynomial with n - 1 terms whose weighted errors at n nodes are level, -level, level and so
// on. It is held in barycentric form, which is accurate among the nodes at any degree.
class Interpolant {
 public:
  Interpolant(std::vector<double> nodes, const std::vector<double>& desired,
              std::vector<double> weights);

  [[nodiscard]] double level() const { return level_; }

  // At a point that is not a node.
  [[nodiscard]] double operator()(double x) const;

  struct Series {
    std::vector<double> coefficients;
    double misfit;  // The most that they add to the weighted error at a node.
  };
  [[nodiscard]] Series chebyshev_series() const;

 private:
  using Values = std::vector<platform::Extended>;

  // Moves values at the nodes by alternating errors, onto a polynomial. Returns the level.
  platform::Extended level_out(Values& values) const;
  [[nodiscard]] Values series_through(const Values& values) const;

  std::vector<double> nodes_;
  std::vector<double> weights_;
  Values barycentric_;  // 1 over the product of a node's distances to the others, to scale.
  Values values_;
  double level_;
  // The last two, rounded for speed.
  std::vector<double> rounded_barycentric_;
  std::vector<double> rounded_values_;
};

}  // namespace cisoid::design
