#include "design/iir/responses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/interrupt.hpp"

namespace cisoid::design {
namespace {

using Point = std::complex<double>;

// These spare ordinary values the standard library's care, which would take most of the time.
template <typename Real>
std::complex<Real> times(std::complex<Real> x, std::complex<Real> y) {
  return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
}

template <typename Real>
inline std::complex<Real> quotient(std::complex<Real> above, std::complex<Real> below) {
  const Real power = std::norm(below);
  if (!std::isnormal(power)) [[unlikely]]
    return above / below;
  return times(above, {below.real() * (1 / power), -below.imag() * (1 / power)});
}

// Times z, a section's polynomial is c1 + (c0 + c2) cos(omega) + i (c0 - c2) sin(omega). Near 0 and
// pi, where poles crowd, the first two terms cancel. So they are taken as their sum there, plus a
// small change.
class Quadratic {
 public:
  explicit Quadratic(const std::vector<Complex>& c)
      : at_zero_(c[0] + c[2] + c[1]),
        at_pi_(c[1] - (c[0] + c[2])),
        even_(c[0] + c[2]),
        odd_(Complex(0, 1) * (c[0] - c[2])) {}

  // Takes the sine and the cosine of omega / 2.
  Point operator()(double sine, double cosine) const {
    const Point even = std::abs(sine) < std::abs(cosine) ? at_zero_ - even_ * (2 * sine * sine)
                                                         : at_pi_ + even_ * (2 * cosine * cosine);
    return even + odd_ * (2 * sine * cosine);
  }

 private:
  Point at_zero_;
  Point at_pi_;
  Point even_;
  Point odd_;
};

template <typename Evaluate>
Response at_each(const std::vector<double>& omega, const Evaluate& evaluate) {
  Response response(omega.size());
  for (std::size_t i = 0; i < omega.size(); ++i) {
    core::poll_interrupt(static_cast<std::int64_t>(i));
    response[i] = evaluate(omega[i]);
  }
  return response;
}

// Frequencies that are worked on together, which lets the compiler use vectors.
constexpr std::size_t lanes = 16;
using Lanes = std::array<double, lanes>;

struct PointLanes {
  Lanes real{};
  Lanes imag{};

  [[nodiscard]] Point at(std::size_t j) const { return {real[j], imag[j]}; }
};

// The points of the frequencies from `first` on. Lanes past the last frequency are 0.
template <typename Place>
PointLanes place_lanes(const std::vector<double>& omega, std::size_t first, const Place& place) {
  core::poll_interrupt();
  PointLanes points;
  for (std::size_t j = 0; j < std::min(lanes, omega.size() - first); ++j) {
    const Point point = place(omega[first + j]);
    points.real[j] = point.real();
    points.imag[j] = point.imag();
  }
  return points;
}

// Zeros and poles take turns, this many at a time, so that the products stay in range.
constexpr std::size_t factors_per_turn = 8;

PointLanes factors(const PointLanes& x, const std::vector<Point>& roots, std::size_t first) {
  PointLanes product;
  product.real.fill(1);
  for (std::size_t k = first; k < std::min(first + factors_per_turn, roots.size()); ++k) {
    const Point root = roots[k];
    for (std::size_t j = 0; j < lanes; ++j) {
      const double real = x.real[j] - root.real();
      const double imag = x.imag[j] - root.imag();
      const double next = product.real[j] * real - product.imag[j] * imag;
      product.imag[j] = product.real[j] * imag + product.imag[j] * real;
      product.real[j] = next;
    }
  }
  return product;
}

template <typename Place>
Response from_roots_at(const Factored& filter, const std::vector<double>& omega,
                       const Place& place) {
  const std::vector<Point> zeros(filter.zeros.values.begin(), filter.zeros.values.end());
  const std::vector<Point> poles(filter.poles.values.begin(), filter.poles.values.end());
  Response h(omega.size(), Point(filter.gain));
  for (std::size_t first = 0; first < omega.size(); first += lanes) {
    const PointLanes x = place_lanes(omega, first, place);
    for (std::size_t k = 0; k < std::max(zeros.size(), poles.size()); k += factors_per_turn) {
      const PointLanes above = factors(x, zeros, k);
      const PointLanes below = factors(x, poles, k);
      for (std::size_t j = 0; j < std::min(lanes, omega.size() - first); ++j) {
        h[first + j] = times(h[first + j], quotient(above.at(j), below.at(j)));
      }
    }
  }
  return h;
}

// The sum of c[k] u^k delays by the real part of u P'(u) / P(u), where u = exp(-i omega).
class PolynomialDelay {
 public:
  PolynomialDelay(const Numbers& polynomial, double sign) : sign_(sign) {
    Extended size = 0;
    for (const Complex& c : polynomial.values) size += std::abs(c);
    for (const Complex& c : polynomial.values) falling_.emplace_back(c / size);
    std::ranges::reverse(falling_);
  }

  void add(const PointLanes& u, Lanes& delay, Lanes& least_power) const {
    PointLanes value;
    PointLanes slope;
    for (const Point c : falling_) {
      for (std::size_t j = 0; j < lanes; ++j) {
        const double next_slope =
            slope.real[j] * u.real[j] - slope.imag[j] * u.imag[j] + value.real[j];
        slope.imag[j] = slope.real[j] * u.imag[j] + slope.imag[j] * u.real[j] + value.imag[j];
        slope.real[j] = next_slope;
        const double next = value.real[j] * u.real[j] - value.imag[j] * u.imag[j] + c.real();
        value.imag[j] = value.real[j] * u.imag[j] + value.imag[j] * u.real[j] + c.imag();
        value.real[j] = next;
      }
    }
    for (std::size_t j = 0; j < lanes; ++j) {
      const double real = slope.real[j] * u.real[j] - slope.imag[j] * u.imag[j];
      const double imag = slope.real[j] * u.imag[j] + slope.imag[j] * u.real[j];
      const double power = value.real[j] * value.real[j] + value.imag[j] * value.imag[j];
      delay[j] += sign_ * (real * value.real[j] + imag * value.imag[j]) / power;
      least_power[j] = std::min(least_power[j], power);
    }
  }

 private:
  std::vector<Point> falling_;  // Scaled so that their magnitudes add up to 1.
  double sign_;
};

}  // namespace

Response digital_response(const std::vector<Rational>& sections, const std::vector<double>& omega) {
  std::vector<std::array<Quadratic, 2>> ratios;
  ratios.reserve(sections.size());
  for (const auto& [b, a] : sections) ratios.push_back({Quadratic(b.values), Quadratic(a.values)});
  return at_each(omega, [&](double w) {
    const double sine = std::sin(w / 2);
    const double cosine = std::cos(w / 2);
    Point h = 1;
    for (const auto& [b, a] : ratios) h = times(h, quotient(b(sine, cosine), a(sine, cosine)));
    return h;
  });
}

Response digital_response(const Factored& filter, const std::vector<double>& omega) {
  return from_roots_at(filter, omega, [](double w) { return Point(std::cos(w), std::sin(w)); });
}

Response analog_response(const Factored& filter, const std::vector<double>& omega) {
  return from_roots_at(filter, omega, [](double w) { return Point(0, w); });
}

Response analog_response(const Rational& filter, const std::vector<double>& omega) {
  return at_each(omega, [&](Extended w) {
    const auto horner = [w](const Numbers& p) {
      Complex sum;
      for (const Complex& c : p.values)
        sum = {c.real() - sum.imag() * w, c.imag() + sum.real() * w};
      return sum;
    };
    return Point(quotient(horner(filter.b), horner(filter.a)));
  });
}

Delays group_delays(const std::vector<Rational>& cascade, const std::vector<double>& omega) {
  std::vector<PolynomialDelay> polynomials;
  for (const auto& [b, a] : cascade) {
    polynomials.emplace_back(b, 1);
    polynomials.emplace_back(a, -1);
  }
  constexpr double rounding = 4 * std::numeric_limits<double>::epsilon();
  Delays delays{std::vector<double>(omega.size()), std::vector<bool>(omega.size())};
  for (std::size_t first = 0; first < omega.size(); first += lanes) {
    const PointLanes u =
        place_lanes(omega, first, [](double w) { return Point(std::cos(w), -std::sin(w)); });
    Lanes delay{};
    Lanes least_power;
    least_power.fill(1);
    for (const PolynomialDelay& p : polynomials) p.add(u, delay, least_power);
    for (std::size_t j = 0; j < std::min(lanes, omega.size() - first); ++j) {
      const bool exists = std::isfinite(delay[j]);
      if (exists) delays.samples[first + j] = delay[j];
      if (!exists || least_power[j] < rounding * rounding) delays.singular[first + j] = true;
    }
  }
  return delays;
}

// The rule is that of MATLAB and SciPy. A root at 0 counts as one at 1, and far zeros not at all.
std::vector<double> telling_frequencies(const Factored& filter, std::int64_t count) {
  std::vector<Point> roots(filter.poles.values.begin(), filter.poles.values.end());
  if (roots.empty()) roots.emplace_back(-1000);
  for (const Complex& zero : filter.zeros.values) {
    if (std::abs(zero) < 1e5) roots.emplace_back(zero);
  }
  double lowest = std::numeric_limits<double>::infinity();
  double highest = 0;
  for (const Point root : roots) {
    const double damping = std::abs(root) < 1e-10 ? 1 : std::abs(root.real());
    lowest = std::min(lowest, damping + 2 * std::abs(root.imag()));
    highest = std::max(highest, 3 * damping + 1.5 * std::abs(root.imag()));
  }
  const double first = std::nearbyint(std::log10(0.1 * lowest) - 0.5);
  const double decades = std::nearbyint(std::log10(highest) + 0.5) - first;
  const auto steps = static_cast<double>(std::max<std::int64_t>(count - 1, 1));
  std::vector<double> frequencies(count);
  for (std::int64_t i = 0; i < count; ++i) {
    frequencies[i] = std::pow(10.0, first + decades * static_cast<double>(i) / steps);
  }
  return frequencies;
}

}  // namespace cisoid::design
