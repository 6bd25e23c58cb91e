// The poles are the zeros of the reverse Bessel polynomial, which loses all its digits near them
// from about order 30. Its differential equation gives well-conditioned equations for the zeros
// instead (Pasquini): the sum over j != i of 1 / (x[i] - x[j]) is 1 + n / x[i]. Newton's method
// solves those.
#include "design/iir/bessel.hpp"

#include <cmath>

#include "core/interrupt.hpp"
#include "design/iir/matrices.hpp"

namespace cisoid::design {
namespace {

// The zeros are those of the Bessel function K of order n + 1/2. Debye's expansion puts them at
// -(n + 1/2) u, where sqrt(1 + u^2) + log(u / (1 + sqrt(1 + u^2))) is i pi step / (2 n + 1).
std::vector<Complex> asymptotic_zeros(int n) {
  std::vector<Complex> zeros(n);
  std::complex<double> u = 0.66;  // Each solution is the guess for the next.
  for (int step = 1 - n % 2; step < n; step += 2) {
    const std::complex<double> target(0, std::numbers::pi * step / (2 * n + 1));
    for (int round = 0; round < 5; ++round) {
      const std::complex<double> root = std::sqrt(1.0 + u * u);
      u -= (root + std::log(u / (1.0 + root)) - target) * u / root;
    }
    zeros[(n - 1 + step) / 2] = -(n + 0.5) * u;
    zeros[(n - 1 - step) / 2] = -(n + 0.5) * std::conj(u);
  }
  return zeros;
}

std::vector<Complex> zeros_of_polynomial(int n) {
  std::vector<Complex> x = asymptotic_zeros(n);
  const auto inverse = [](Complex z) { return std::conj(z) / std::norm(z); };
  for (int round = 0; round < 20; ++round) {
    core::poll_interrupt();
    ComplexVector jacobian(static_cast<std::size_t>(n) * n);
    ComplexVector residual(n);
    for (int i = 0; i < n; ++i) {
      const Complex own = static_cast<Extended>(n) * inverse(x[i]);
      Complex sum = -own - Extended{1};
      std::complex<double> diagonal(own * inverse(x[i]));
      for (int j = 0; j < n; ++j) {
        if (j == i) continue;
        const Complex term = inverse(x[i] - x[j]);
        sum += term;
        diagonal -= jacobian[i * n + j] = std::complex<double>(term * term);
      }
      jacobian[i * n + i] = diagonal;
      residual[i] = std::complex<double>(sum);
    }
    const ComplexVector step = solve_linear(jacobian, residual);
    double largest = 0;
    for (int i = 0; 2 * i < n; ++i) {
      x[i] -= step[i];
      x[n - 1 - i] = std::conj(x[i]);
      largest = std::max(largest, std::abs(step[i]));
    }
    if (n % 2 == 1) x[n / 2].imag(0);
    if (largest < 1e-10) break;  // The next step would be its square.
  }
  return x;
}

// Where the all-pole filter has lost half its power, by Newton's method on the loss's logarithm.
Extended half_power_frequency(const std::vector<Complex>& poles) {
  const Extended ln2 = std::numbers::ln2_v<Extended>;
  Extended w = std::sqrt((2 * static_cast<Extended>(poles.size()) - 1) * ln2);  // As a Gaussian's.
  for (int round = 0; round < 6; ++round) {
    Extended loss = 1;
    Extended slope = 0;
    for (const Complex& pole : poles) {
      const Extended distance = std::norm(Complex(0, w) - pole);
      loss *= distance / std::norm(pole);
      slope += 2 * (w - pole.imag()) / distance;
    }
    w -= (std::log(loss) - ln2) / slope;
  }
  return w;
}

}  // namespace

std::vector<Complex> bessel_poles(int order, BesselNorm norm) {
  if (order == 0) return {};
  std::vector<Complex> poles = zeros_of_polynomial(order);
  Extended unit = norm == BesselNorm::mag ? half_power_frequency(poles) : 1;
  if (norm == BesselNorm::phase) {
    // The poles' product is 1 * 3 * 5 ... (2 n - 1).
    for (int odd = 3; odd < 2 * order; odd += 2) unit *= odd;
    unit = std::pow(unit, Extended{1} / order);
  }
  for (Complex& pole : poles) pole /= unit;
  return poles;
}

}  // namespace cisoid::design
