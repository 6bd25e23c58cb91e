#include "design/special.hpp"

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

namespace cisoid::design {
namespace {

using platform::Extended;

// From here on, the asymptotic series of I0 converges to double precision before it diverges.
constexpr double large_bessel_argument = 25;
constexpr double negligible = 1e-17;

// I0(x), given x^2.
double bessel_i0_series(double square) {
  double sum = 1;
  double term = 1;
  for (int k = 2; term > negligible * sum; k += 2) {
    term *= square / (k * k);
    sum += term;
  }
  return sum;
}

// I0(x) * exp(-x).
double scaled_bessel_i0(double x) {
  if (x < large_bessel_argument) return bessel_i0_series(x * x) * std::exp(-x);
  double sum = 1;
  double term = 1;
  for (int k = 1; term > negligible; ++k) {
    term *= (2 * k - 1) * (2 * k - 1) / (8 * k * x);
    sum += term;
  }
  return sum / (std::sqrt(2 * std::numbers::pi) * std::sqrt(x));
}

}  // namespace

double sin_pi(double x) {
  const double turns = std::rint(x);
  const double value = std::sin(std::numbers::pi * (x - turns));
  const bool odd = std::rint(turns / 2) * 2 != turns;
  return odd ? 0 - value : value;  // 0 - 0 is not a negative zero.
}

double cos_pi(double x) { return sin_pi(0.5 - std::abs(x - 2 * std::rint(x / 2))); }

KaiserShape::KaiserShape(double beta)
    : beta_(beta),
      peak_(beta < large_bessel_argument ? bessel_i0_series(beta * beta) : scaled_bessel_i0(beta)) {
}

double KaiserShape::operator()(double t) const {
  const double square = (1 - t) * (1 + t);
  if (beta_ < large_bessel_argument) return bessel_i0_series(beta_ * beta_ * square) / peak_;
  const double root = std::sqrt(square);
  // The exponent is beta * (root - 1), written so that nothing cancels.
  return scaled_bessel_i0(beta_ * root) / peak_ * std::exp(-beta_ * t * t / (1 + root));
}

// Both come from the exponential integral: E1(ix) = -Ci(x) + i (Si(x) - pi / 2).
TrigonometricIntegrals trigonometric_integrals(Extended x) {
  using Complex = std::complex<Extended>;
  const Complex z(0, x);
  if (x < 4) {
    Complex sum = 0;
    Complex power = 1;
    for (Extended k = 1; std::abs(power) > std::numeric_limits<Extended>::epsilon() * x; ++k) {
      power *= z / k;
      sum += power / k;
    }
    return {sum.imag(), std::numbers::egamma_v<Extended> + std::log(x) + sum.real()};
  }
  // exp(-z) / E1(z) = z + 1 - 1 / (z + 3 - 4 / (z + 5 - 9 / ...)). Cut at a depth d, its error is
  // about exp(-sqrt(8 d x)).
  const int depth = 8 + static_cast<int>(320 / x);
  Complex fraction = z + Extended(2 * depth + 1);
  for (int k = depth; k > 0; --k) fraction = z + Extended(2 * k - 1) - Extended(k * k) / fraction;
  const Complex e1 = std::polar(Extended{1}, -x) / fraction;
  return {std::numbers::pi_v<Extended> / 2 + e1.imag(), -e1.real()};
}

}  // namespace cisoid::design
