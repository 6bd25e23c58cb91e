// Complex times integer, and the Hilbert transform written out with an integer mask.
#include <cisoid/cisoid.hpp>
#include <complex>
#include <iostream>
#include <vector>

namespace cs = cisoid;

// NOLINTNEXTLINE(bugprone-exception-escape): an error should end the example, with its message.
int main() {
  const std::vector<std::complex<float>> samples = {{3, 2}, {2, 4}, {10, 7}};
  std::cout << cs::array(samples) * cs::array({2, 5, 3}) << '\n';

  constexpr int n = 1 << 20;
  const cs::Array t = cs::arange(n);
  const cs::Array chirp = cs::astype(cs::cos(t * 0.1 + t * t * 1e-6), cs::float32);

  // Keep DC and Nyquist, double the positive frequencies, drop the negative ones.
  const cs::Array mask = cs::zeros({n}, {.dtype = cs::int32});
  mask[cs::Slice{0, n / 2 + 1}].assign(1);
  mask[cs::Slice{1, n / 2}].assign(2);

  const auto analytic = cs::fuse([&](const cs::Array& x) { return cs::ifft(cs::fft(x) * mask); });
  const cs::Array difference = cs::max(cs::abs(analytic(chirp) - cs::hilbert(chirp)));
  std::cout << "largest difference from hilbert: " << difference << '\n';
}
