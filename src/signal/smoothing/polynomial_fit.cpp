#include "signal/smoothing/polynomial_fit.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "core/interrupt.hpp"

namespace cisoid::signal {
namespace {

using Real = PolynomialFit::Real;

Real dot(const std::vector<Real>& a, const std::vector<Real>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Real{0});
}

void add_multiple(std::vector<Real>& sum, Real factor, const std::vector<Real>& term) {
  for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += factor * term[k];
}

Real from_middle(Real position, std::int64_t length) {
  return position - static_cast<Real>(length - 1) / 2;
}

}  // namespace

// Arnoldi's process. The three-term recurrence alone loses orthogonality once the order is well
// past the square root of the length.
PolynomialFit::PolynomialFit(std::int64_t length, std::int64_t order) : length_(length), norms_{0} {
  values_.emplace_back(length, 1 / std::sqrt(static_cast<Real>(length)));
  for (std::int64_t degree = 1; degree <= order; ++degree) {
    core::poll_interrupt();
    std::vector<Real> next = values_.back();
    for (std::int64_t k = 0; k < length; ++k) next[k] *= from_middle(static_cast<Real>(k), length);
    // By symmetry it is orthogonal already to those of the other parity.
    for (std::int64_t lower = degree - 2; lower >= 0; lower -= 2) {
      add_multiple(next, -dot(next, values_[lower]), values_[lower]);
    }
    norms_.push_back(std::sqrt(dot(next, next)));
    for (Real& value : next) value /= norms_.back();
    values_.push_back(std::move(next));
  }
}

std::vector<double> PolynomialFit::basis() const {
  std::vector<double> all;
  for (const std::vector<Real>& one : values_) all.insert(all.end(), one.begin(), one.end());
  return all;
}

std::vector<Real> PolynomialFit::derivatives(double position, std::int64_t deriv,
                                             double spacing) const {
  const std::size_t count = values_.size();
  std::vector<Real> result(count);
  if (deriv >= std::ssize(values_)) return result;
  if (deriv == 0 && position == std::floor(position)) {
    const auto point = static_cast<std::size_t>(position);
    for (std::size_t j = 0; j < count; ++j) result[j] = values_[j][point];
    return result;
  }
  // The recurrence, differentiated again and again.
  const Real t = from_middle(position, length_);
  for (std::int64_t d = 0; d <= deriv; ++d) {
    const std::vector<Real> lower = std::exchange(result, std::vector<Real>(count));
    const Real factor = d == 0 ? 0 : static_cast<Real>(d) / spacing;
    result[0] = d == 0 ? values_[0][0] : 0;
    for (std::size_t j = 1; j < count; ++j) {
      const Real earlier = j > 1 ? norms_[j - 1] * result[j - 2] : 0;
      result[j] = (t * result[j - 1] + factor * lower[j - 1] - earlier) / norms_[j];
    }
  }
  return result;
}

std::vector<double> PolynomialFit::weights(double position, std::int64_t deriv,
                                           double spacing) const {
  const std::vector<Real> factors = derivatives(position, deriv, spacing);
  std::vector<Real> sum(length_);
  for (std::size_t j = 0; j < factors.size(); ++j) add_multiple(sum, factors[j], values_[j]);
  return {sum.begin(), sum.end()};
}

}  // namespace cisoid::signal
