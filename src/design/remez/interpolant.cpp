#include "design/remez/interpolant.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "core/interrupt.hpp"

namespace cisoid::design {
namespace {

using platform::Extended;

std::vector<Extended> barycentric_weights(const std::vector<double>& nodes) {
  const std::size_t n = nodes.size();
  std::vector<Extended> weights(n);
  std::vector<int> exponents(n);
  for (std::size_t k = 0; k < n; ++k) {
    core::poll_interrupt();
    const Extended node = nodes[k];
    const auto distance = [&](std::size_t j) { return j == k || j >= n ? 1 : node - nodes[j]; };
    Extended product = 1;
    // Distances are over 2^-54, so 256 of them do not underflow.
    for (std::size_t j = 0; j < n;) {
      for (const std::size_t end = std::min(j + 256, n); j < end; j += 2) {
        product *= distance(j) * distance(j + 1);
      }
      int exponent = 0;
      product = std::frexp(product, &exponent);
      exponents[k] -= exponent;
    }
    weights[k] = 1 / product;
  }
  const int largest = std::ranges::max(exponents);
  for (std::size_t k = 0; k < n; ++k) weights[k] = std::ldexp(weights[k], exponents[k] - largest);
  return weights;
}

// Clenshaw's recurrence.
Extended sum_series(const std::vector<double>& coefficients, Extended x) {
  Extended next = 0;
  Extended after = 0;
  for (std::size_t k = coefficients.size() - 1; k > 0; --k) {
    after = std::exchange(next, coefficients[k] - after + 2 * x * next);
  }
  return coefficients[0] - after + x * next;
}

}  // namespace

Interpolant::Interpolant(std::vector<double> nodes, const std::vector<double>& desired,
                         std::vector<double> weights)
    : nodes_(std::move(nodes)),
      weights_(std::move(weights)),
      barycentric_(barycentric_weights(nodes_)),
      values_(desired.begin(), desired.end()),
      level_(static_cast<double>(level_out(values_))),
      rounded_barycentric_(barycentric_.begin(), barycentric_.end()),
      rounded_values_(values_.begin(), values_.end()) {}

// The sum of the values times the barycentric weights is the coefficient that must vanish.
Extended Interpolant::level_out(Values& values) const {
  const auto swing = [&](std::size_t k) { return Extended(k % 2 == 0 ? 1 : -1) / weights_[k]; };
  Extended excess = 0;
  Extended per_level = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    excess += barycentric_[k] * values[k];
    per_level += barycentric_[k] * swing(k);
  }
  const Extended level = excess / per_level;
  for (std::size_t k = 0; k < values.size(); ++k) values[k] -= level * swing(k);
  return level;
}

double Interpolant::operator()(double x) const {
  // Two running sums of each kind let the compiler use vectors.
  double above[2] = {};
  double below[2] = {};
  const auto add = [&](std::size_t k, std::size_t lane) {
    const double term = rounded_barycentric_[k] / (x - nodes_[k]);
    above[lane] += term * rounded_values_[k];
    below[lane] += term;
  };
  const std::size_t n = nodes_.size();
  for (std::size_t k = 0; k + 1 < n; k += 2) {
    for (std::size_t lane = 0; lane < 2; ++lane) add(k + lane, lane);
  }
  if (n % 2 == 1) add(n - 1, 0);
  return (above[0] + above[1]) / (below[0] + below[1]);
}

// The cosine transform of the polynomial's values at Chebyshev's points.
Interpolant::Values Interpolant::series_through(const Values& values) const {
  const std::size_t terms = nodes_.size() - 1;
  Values cosines(4 * terms);  // Of a whole turn.
  for (std::size_t k = 0; k < terms; ++k) {
    const Extended cosine = std::cos(std::numbers::pi_v<Extended> * k / (2 * terms));
    cosines[k] = cosines[(4 * terms - k) % (4 * terms)] = cosine;
    cosines[2 * terms - k] = cosines[2 * terms + k] = -cosine;
  }
  Values samples(terms);
  for (std::size_t m = 0; m < terms; ++m) {
    core::poll_interrupt();
    Extended above = 0;
    Extended below = 0;
    for (std::size_t k = 0; k <= terms; ++k) {
      const Extended distance = cosines[2 * m + 1] - nodes_[k];
      const Extended term = barycentric_[k] / (distance == 0 ? 1e-300 : distance);
      above += term * values[k];
      below += term;
    }
    samples[m] = above / below;
  }
  Values series(terms);
  for (std::size_t k = 0; k < terms; ++k) {
    core::poll_interrupt();
    Extended sum = 0;
    for (std::size_t m = 0, angle = k; m < terms; ++m) {
      sum += samples[m] * cosines[angle];
      angle += 2 * k;
      if (angle >= 4 * terms) angle -= 4 * terms;
    }
    series[k] = sum * (k == 0 ? 1 : 2) / terms;
  }
  return series;
}

// Between the bands the barycentric form magnifies rounding about as much as the error is small,
// and the transform spreads that into the bands. So what the series misses at the nodes is fitted
// again.
Interpolant::Series Interpolant::chebyshev_series() const {
  Series best{std::vector<double>(nodes_.size() - 1), std::numeric_limits<double>::infinity()};
  Values missing = values_;
  for (int round = 0; round < 8 && best.misfit > 1e-9 * std::abs(level_); ++round) {
    const Values correction = series_through(missing);
    Series trial{best.coefficients, 0};
    for (std::size_t k = 0; k < trial.coefficients.size(); ++k) {
      trial.coefficients[k] = static_cast<double>(trial.coefficients[k] + correction[k]);
    }
    for (std::size_t k = 0; k < nodes_.size(); ++k) {
      core::poll_interrupt();
      missing[k] = values_[k] - sum_series(trial.coefficients, nodes_[k]);
      const auto misfit = static_cast<double>(weights_[k] * std::abs(missing[k]));
      if (!(misfit <= trial.misfit)) trial.misfit = misfit;
    }
    if (!(trial.misfit < best.misfit / 2)) break;
    best = std::move(trial);
    level_out(missing);
  }
  return best;
}

}  // namespace cisoid::design
