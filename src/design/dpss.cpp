// The sequences are the eigenvectors of a tridiagonal matrix, in falling order of eigenvalue. Each
// eigenvalue is found by bisection, and its vector by a twisted factorisation. The matrix's norm
// grows as the length squared while the gaps between eigenvalues do not, hence Extended.
#include "design/dpss.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "design/special.hpp"
#include "design/windows.hpp"
#include "platform/wide.hpp"

namespace cisoid::design {
namespace {

using Real = platform::Extended;
using Vector = std::vector<Real>;

constexpr Real pi = std::numbers::pi_v<Real>;

class SlepianMatrix {
 public:
  SlepianMatrix(std::int64_t n, double band)
      : n_(n),
        cosine_(std::cos(2 * pi * band)),
        bound_(static_cast<Real>(n) * n),
        resolution_(bound_ * std::numeric_limits<Real>::epsilon()) {}

  // The eigenvalue that has `order` others above it.
  [[nodiscard]] Real eigenvalue(std::int64_t order) const {
    Real low = -bound_;
    Real high = bound_;
    while (high - low > resolution_) {
      core::poll_interrupt();
      const Real middle = (low + high) / 2;
      (count_above(middle, order % 2 == 1) > order / 2 ? low : high) = middle;
    }
    return (low + high) / 2;
  }

  // The matrix is its own mirror image, so the pivots from the bottom are those from the top. The
  // two eliminations meet at the row where the vector is largest.
  [[nodiscard]] Vector eigenvector(Real eigenvalue) const {
    Vector pivots(n_);
    Real pivot = 1;
    for (std::int64_t k = 0; k < n_; ++k) pivots[k] = pivot = next_pivot(pivot, k, eigenvalue);
    const auto residual = [&](std::int64_t k) {
      return std::abs(pivots[k] + pivots[n_ - 1 - k] - (diagonal(k) - eigenvalue));
    };
    std::int64_t twist = 0;
    for (std::int64_t k = 1; 2 * k < n_; ++k) {
      if (residual(k) < residual(twist)) twist = k;
    }
    Vector v(n_);
    v[twist] = 1;
    for (std::int64_t k = twist; k > 0; --k) v[k - 1] = -v[k] * beside(k) / pivots[k - 1];
    for (std::int64_t k = twist + 1; k < n_; ++k) v[k] = -v[k - 1] * beside(k) / pivots[n_ - 1 - k];
    return v;
  }

 private:
  [[nodiscard]] Real diagonal(std::int64_t k) const {
    const Real offset = static_cast<Real>(n_ - 1 - 2 * k) / 2;
    return offset * offset * cosine_;
  }

  // The entry that joins rows k - 1 and k.
  [[nodiscard]] Real beside(std::int64_t k) const { return static_cast<Real>(k) * (n_ - k) / 2; }

  [[nodiscard]] Real next_pivot(Real previous, std::int64_t k, Real shift) const {
    const Real pivot = diagonal(k) - shift - beside(k) * beside(k) / previous;
    return pivot == 0 ? resolution_ : pivot;
  }

  // Sturm's count of the eigenvalues above a number, among those of even or of odd vectors. Half of
  // such a vector gives the rest, so the last row takes in its mirror image.
  [[nodiscard]] std::int64_t count_above(Real shift, bool is_odd) const {
    const std::int64_t half = n_ / 2;
    std::int64_t count = 0;
    Real pivot = 1;
    for (std::int64_t k = 0; k < half; ++k) {
      pivot = next_pivot(pivot, k, shift);
      if (2 * k + 2 == n_) pivot += is_odd ? -beside(half) : beside(half);
      count += pivot > 0 ? 1 : 0;
    }
    if (n_ % 2 == 1 && !is_odd) count += next_pivot(pivot / 2, half, shift) > 0 ? 1 : 0;
    return count;
  }

  std::int64_t n_;
  Real cosine_;
  Real bound_;  // On every eigenvalue's magnitude.
  Real resolution_;
};

// Gives v exact symmetry, unit energy and the usual sign: an even sequence has a positive sum, and
// an odd one starts with a positive lobe. Both hold if the first sample is positive, which for an
// even sequence of high order is the better test, as its sum is lost in rounding.
void standardise(Vector& v, std::int64_t order) {
  const Real parity = order % 2 == 0 ? 1 : -1;
  for (std::size_t k = 0; 2 * k < v.size(); ++k) {
    Real& mirror_image = v[v.size() - 1 - k];
    const Real value = (v[k] + parity * mirror_image) / 2;
    mirror_image = parity * value;
    v[k] = value;
  }
  const Real norm = std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), Real{0}));
  const Real first = *std::ranges::find_if(v, [](Real value) { return value != 0; });
  for (Real& value : v) value /= std::copysign(norm, first);
}

// v is also an eigenvector of the ideal low-pass filter, and the eigenvalue is its share of energy
// in the band. So one output of that filter is enough.
double concentration(const Vector& v, double band) {
  const auto peak = std::ranges::max_element(v, {}, [](Real value) { return std::abs(value); });
  Real sum = 0;
  auto lag = static_cast<double>(peak - v.begin());
  for (const Real value : v) {
    sum += value * (lag == 0 ? 2 * band : sin_pi(2 * band * lag) / (pi * lag));
    --lag;
  }
  return std::clamp(static_cast<double>(sum / *peak), 0.0, 1.0);
}

// The band-limited value between the middle two samples of a sequence of even length.
Real interpolated_middle(const Vector& v) {
  const auto n = static_cast<double>(v.size());
  Real sum = 0;
  double offset = (n - 1) / 2;
  for (const Real value : v) {
    sum += value * sin_pi((n + 1) * offset / n) / sin_pi(offset / n);  // Dirichlet's kernel.
    --offset;
  }
  return sum / n;
}

}  // namespace

void check_bandwidth(std::string_view function, std::int64_t length, double half_bandwidth) {
  const double limit = static_cast<double>(length) / 2;
  if (length > 1 && !(half_bandwidth > 0 && half_bandwidth < limit)) {
    core::fail(function, "NW is {}, but must lie strictly between 0 and half the length, {}",
               half_bandwidth, limit);
  }
}

Slepians dpss(std::string_view function, std::int64_t length, double half_bandwidth,
              std::int64_t count, bool symmetric, DpssNorm norm) {
  check_bandwidth(function, length, half_bandwidth);
  if (count < 1 || count > std::max<std::int64_t>(length, 1)) {
    core::fail(function, "Kmax is {}, but must be from 1 to the length, {}", count, length);
  }
  check_length(function, "Kmax times M", count * length, 0);
  if (length <= 1) return {std::vector<double>(length, 1.0), {1.0}};

  const std::int64_t n = symmetric ? length : length + 1;
  const double band = half_bandwidth / static_cast<double>(n);
  const SlepianMatrix matrix(n, band);
  Slepians result;
  result.values.reserve(count * length);
  const bool interpolates = norm == DpssNorm::subsample && n % 2 == 0;
  Real peak = 0;
  for (std::int64_t order = 0; order < count; ++order) {
    Vector v = matrix.eigenvector(matrix.eigenvalue(order));
    standardise(v, order);
    if (!interpolates) peak = std::max(peak, std::ranges::max(v));
    if (interpolates && order == 0) peak = interpolated_middle(v);
    result.ratios.push_back(concentration(v, band));
    result.values.insert(result.values.end(), v.begin(), v.begin() + length);
  }
  if (norm == DpssNorm::energy) return result;
  // At an even length the true peak falls between two samples, a little above them.
  if (!interpolates && n % 2 == 0) peak *= 1 + half_bandwidth / (static_cast<Real>(n) * n);
  for (double& value : result.values) value /= static_cast<double>(peak);
  return result;
}

}  // namespace cisoid::design
