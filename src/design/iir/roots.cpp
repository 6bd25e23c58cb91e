// Aberth's iteration finds roots that stand apart, in quadratic time. Where roots cluster, each
// that it finds belongs to a different nearby polynomial, and together they do not multiply back to
// the given one. The eigenvalues of the companion matrix do, so those are the fallback.
#include "design/iir/roots.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "design/iir/matrices.hpp"

namespace cisoid::design {
namespace {

using Values = std::vector<Complex>;

// Below this degree the eigenvalues are as quick, and come in the order that LAPACK's often do.
constexpr std::size_t least_iterated_degree = 16;

bool is_real(const Values& p) {
  return std::ranges::all_of(p, [](const Complex& value) { return value.imag() == 0; });
}

Values quadratic_roots(const Values& p) {
  const Complex mean = -p[1] / (p[0] + p[0]);
  const Complex product = p[2] / p[0];
  const Complex offset = std::sqrt(mean * mean - product);
  if (is_real(p) && offset.real() == 0) {
    const Complex upper(mean.real(), std::abs(offset.imag()));
    return {upper, std::conj(upper)};
  }
  const Complex larger = (std::conj(mean) * offset).real() >= 0 ? mean + offset : mean - offset;
  return {larger, product / larger};
}

template <typename Real>
std::complex<Real> inverse(std::complex<Real> z) {
  return std::conj(z) / std::norm(z);
}

template <typename Real>
struct NewtonStep {
  std::complex<Real> step;  // p(z) / p'(z)
  Real noise;               // How much of it rounding may account for.
};

// Outside the unit circle it evaluates the reversed polynomial at 1 / z, so that no power
// overflows.
template <typename Real>
NewtonStep<Real> newton_step(const std::vector<std::complex<Real>>& p,
                             const std::vector<Real>& magnitudes, std::complex<Real> z) {
  const bool outside = std::norm(z) > 1;
  const std::complex<Real> x = outside ? inverse(z) : z;
  const Real radius = std::abs(x);
  const std::size_t degree = p.size() - 1;
  std::complex<Real> value;
  std::complex<Real> slope;
  Real bound = 0;
  for (std::size_t i = 0; i <= degree; ++i) {
    const std::size_t k = outside ? degree - i : i;
    slope = slope * x + value;
    value = value * x + p[k];
    bound = bound * radius + magnitudes[k];
  }
  if (outside) slope = (static_cast<Real>(degree) * value - slope * x) * x;
  return {value / slope,
          4 * std::numeric_limits<Real>::epsilon() * (bound / std::abs(slope) + std::abs(z))};
}

// Bini's starting points: each edge of the upper convex hull of log |p[k]| gives a circle of roots.
ComplexVector starting_points(const std::vector<double>& magnitudes) {
  std::vector<int> hull;
  const auto slope = [&](int i, int j) {
    return (std::log(magnitudes[j]) - std::log(magnitudes[i])) / (j - i);
  };
  for (int k = 0; k < std::ssize(magnitudes); ++k) {
    if (magnitudes[k] == 0) continue;
    while (hull.size() > 1 && slope(hull.end()[-2], hull.back()) <= slope(hull.back(), k)) {
      hull.pop_back();
    }
    hull.push_back(k);
  }
  ComplexVector points;
  for (std::size_t edge = 1; edge < hull.size(); ++edge) {
    const int count = hull[edge] - hull[edge - 1];
    const double radius = std::exp(slope(hull[edge - 1], hull[edge]));
    for (int i = 0; i < count; ++i) {
      // Each circle is turned, so that no point is real or the conjugate of another.
      const double angle = 2 * std::numbers::pi * i / count + 0.7 * static_cast<double>(edge);
      points.push_back(std::polar(radius, angle));
    }
  }
  return points;
}

// The roots to double precision, or none if the iteration does not settle.
std::optional<ComplexVector> aberth(const Values& polynomial) {
  const ComplexVector p(polynomial.begin(), polynomial.end());
  std::vector<double> magnitudes;
  for (const auto& value : p) magnitudes.push_back(std::abs(value));
  ComplexVector roots = starting_points(magnitudes);
  std::vector<bool> settled(roots.size());
  for (int round = 0; round < 100; ++round) {
    core::poll_interrupt();
    for (std::size_t i = 0; i < roots.size(); ++i) {
      if (settled[i]) continue;
      const auto [step, noise] = newton_step(p, magnitudes, roots[i]);
      if (!std::isfinite(noise)) return std::nullopt;
      settled[i] = std::abs(step) <= noise;
      std::complex<double> repulsion;
      for (std::size_t j = 0; j < roots.size(); ++j) {
        if (j != i) repulsion += inverse(roots[i] - roots[j]);
      }
      roots[i] -= step / (1.0 - step * repulsion);
    }
    if (std::ranges::count(settled, false) == 0) return roots;
  }
  return std::nullopt;
}

// The roots, if every one is known to 1e-13 of its size after a last step in extended precision.
std::optional<Values> separate_roots(const Values& p) {
  const auto rough = aberth(p);
  if (!rough) return std::nullopt;
  std::vector<Extended> magnitudes;
  for (const Complex& value : p) magnitudes.push_back(std::abs(value));
  const bool real = is_real(p);
  Values roots;
  for (Complex root : *rough) {
    const Extended size = std::abs(root);
    if (real && root.imag() < -1e-9 * size) continue;
    const auto [step, noise] = newton_step(p, magnitudes, root);
    if (!(noise < 1e-13 * size)) return std::nullopt;
    root -= step;
    if (real && std::abs(root.imag()) <= 1e-13 * size) root.imag(0);
    roots.push_back(root);
    if (real && root.imag() != 0) roots.push_back(std::conj(root));
  }
  if (roots.size() + 1 != p.size()) return std::nullopt;
  std::ranges::stable_sort(roots, std::greater(), [](const Complex& z) { return std::norm(z); });
  return roots;
}

// The companion matrix's first row and subdiagonal, scaled by powers of 2 until each row is about
// as large as its column. That keeps small roots accurate beside large ones.
ComplexVector balanced_companion(const Values& p) {
  const std::size_t n = p.size() - 1;
  Values top(n);
  for (std::size_t k = 0; k < n; ++k) top[k] = -p[k + 1] / p[0];
  std::vector<Extended> below(n, 1);  // below[k] is in column k and row k + 1.
  below.back() = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t k = 0; k < n; ++k) {
      const Extended column = below[k] + (k > 0 ? std::abs(top[k]) : 0);
      Extended row = k > 0 ? below[k - 1] : 0;
      for (std::size_t j = 1; k == 0 && j < n; ++j) row += std::abs(top[j]);
      const Extended factor = std::ldexp(Extended{1}, (std::ilogb(row) - std::ilogb(column)) / 2);
      if (column * factor + row / factor >= 0.95 * (column + row)) continue;
      changed = true;
      below[k] *= factor;
      top[k] *= factor;
      if (k > 0) below[k - 1] /= factor;
      for (std::size_t j = 0; k == 0 && j < n; ++j) top[j] /= factor;
    }
  }
  ComplexVector matrix(n * n);
  for (std::size_t k = 0; k < n; ++k) {
    matrix[k * n] = std::complex<double>(top[k]);
    if (k + 1 < n) matrix[k * n + k + 1] = static_cast<double>(below[k]);
  }
  return matrix;
}

// For a polynomial that neither starts nor ends with 0.
Values nonzero_roots(std::string_view function, const Values& p) {
  const std::size_t degree = p.size() - 1;
  if (degree == 0) return {};
  if (degree == 1) return {-p[1] / p[0]};
  if (degree == 2) return quadratic_roots(p);
  if (degree > max_root_degree) {
    core::fail(function, "a polynomial has degree {}, but roots are found only up to {}", degree,
               max_root_degree);
  }
  if (degree >= least_iterated_degree) {
    if (auto roots = separate_roots(p)) return *std::move(roots);
  }
  const auto values = hessenberg_eigenvalues(balanced_companion(p), static_cast<int>(degree));
  if (!values) {
    core::fail(function,
               "the roots of a polynomial of degree {} were not found; scale its variable", degree);
  }
  return {values->begin(), values->end()};
}

}  // namespace

Numbers find_roots(std::string_view function, const Numbers& polynomial) {
  Values p = without_leading_zeros(polynomial).values;
  const std::size_t degree = p.size() - 1;
  while (p.size() > 1 && p.back() == Complex()) p.pop_back();
  Values roots = nonzero_roots(function, p);
  roots.resize(degree);
  const bool is_complex = polynomial.is_complex || !is_real(roots);
  return {std::move(roots), is_complex};
}

}  // namespace cisoid::design
