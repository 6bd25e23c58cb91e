#include "design/iir/responses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/interrupt.hpp"

namespace cisoid::design {
namespace {

using Point = std::complex<double>;

// Without the library's care for extreme magnitudes, which takes most of a response's time.
template <typename Real>
std::complex<Real> quotient(std::complex<Real> above, std::complex<Real> below) {
  return above * (std::conj(below) * (1 / std::norm(below)));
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

// Zeros and poles alternate, so that the product stays in range.
template <typename Place>
Response from_roots_at(const Factored& filter, const std::vector<double>& omega,
                       const Place& place) {
  const std::vector<Point> zeros(filter.zeros.values.begin(), filter.zeros.values.end());
  const std::vector<Point> poles(filter.poles.values.begin(), filter.poles.values.end());
  const Point gain(filter.gain);
  return at_each(omega, [&](double w) {
    const Point x = place(w);
    Point h = gain;
    for (std::size_t k = 0; k < std::max(zeros.size(), poles.size()); ++k) {
      if (k < zeros.size()) h *= x - zeros[k];
      if (k < poles.size()) h = quotient(h, x - poles[k]);
    }
    return h;
  });
}

// Frequencies that go through Horner's rule together, which lets the compiler use vectors.
constexpr std::size_t lanes = 16;
using Lanes = std::array<double, lanes>;

// The sum of c[k] u^k delays by the real part of u P'(u) / P(u), where u = exp(-i omega).
class PolynomialDelay {
 public:
  PolynomialDelay(const Numbers& polynomial, double sign) : sign_(sign) {
    Extended size = 0;
    for (const Complex& c : polynomial.values) size += std::abs(c);
    for (const Complex& c : polynomial.values) falling_.emplace_back(c / size);
    std::ranges::reverse(falling_);
  }

  void add(const Lanes& u_real, const Lanes& u_imag, Lanes& delay, Lanes& least_power) const {
    Lanes real{};
    Lanes imag{};
    Lanes slope_real{};
    Lanes slope_imag{};
    for (const Point c : falling_) {
      for (std::size_t j = 0; j < lanes; ++j) {
        const double next_slope = slope_real[j] * u_real[j] - slope_imag[j] * u_imag[j] + real[j];
        slope_imag[j] = slope_real[j] * u_imag[j] + slope_imag[j] * u_real[j] + imag[j];
        slope_real[j] = next_slope;
        const double next = real[j] * u_real[j] - imag[j] * u_imag[j] + c.real();
        imag[j] = real[j] * u_imag[j] + imag[j] * u_real[j] + c.imag();
        real[j] = next;
      }
    }
    for (std::size_t j = 0; j < lanes; ++j) {
      const Point value(real[j], imag[j]);
      const Point ramp = Point(slope_real[j], slope_imag[j]) * Point(u_real[j], u_imag[j]);
      delay[j] += sign_ * quotient(ramp, value).real();
      least_power[j] = std::min(least_power[j], std::norm(value));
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
    for (const auto& [b, a] : ratios) h *= quotient(b(sine, cosine), a(sine, cosine));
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
  Delays delays;
  for (std::size_t first = 0; first < omega.size(); first += lanes) {
    core::poll_interrupt();
    const std::size_t count = std::min(lanes, omega.size() - first);
    Lanes u_real{};
    Lanes u_imag{};
    for (std::size_t j = 0; j < count; ++j) {
      const double w = omega[first + j];
      u_real[j] = std::cos(w);
      u_imag[j] = -std::sin(w);
    }
    Lanes delay{};
    Lanes least_power;
    least_power.fill(1);
    for (const PolynomialDelay& p : polynomials) p.add(u_real, u_imag, delay, least_power);
    for (std::size_t j = 0; j < count; ++j) {
      const bool exists = std::isfinite(delay[j]);
      delays.samples.push_back(exists ? delay[j] : 0);
      delays.singular.push_back(!exists || least_power[j] < rounding * rounding);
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
