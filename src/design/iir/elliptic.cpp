#include "design/iir/elliptic.hpp"

#include <algorithm>
#include <cmath>

namespace cisoid::design {

Modulus make_modulus(Extended k) { return {k, std::sqrt((1 - k) * (1 + k))}; }

// Each duplication leaves the integral unchanged and draws the arguments together. What is then
// left out is of second order in their spread.
Extended carlson_rf(Extended x, Extended y, Extended z) {
  while (std::max({x, y, z}) > (1 + 1e-10) * std::min({x, y, z})) {
    const Extended shift = std::sqrt(x * y) + std::sqrt(y * z) + std::sqrt(z * x);
    x = (x + shift) / 4;
    y = (y + shift) / 4;
    z = (z + shift) / 4;
  }
  return std::sqrt(3 / (x + y + z));
}

Extended quarter_period(Modulus modulus) {
  return carlson_rf(0, modulus.complement * modulus.complement, 1);
}

Extended period_ratio(Modulus modulus) {
  return quarter_period(modulus.swapped()) / quarter_period(modulus);
}

// Jacobi's products in the nome q, which is at most exp(-pi) for one of k and k'.
Modulus modulus_of_ratio(Extended ratio) {
  if (ratio < 1) return modulus_of_ratio(1 / ratio).swapped();
  const Extended q = std::exp(-pi * ratio);
  Extended product = 1;
  Extended odd = q;
  for (int factor = 0; factor < 8; ++factor, odd *= q * q) product *= (1 + odd * q) / (1 + odd);
  return make_modulus(4 * std::exp(-pi * ratio / 2) * std::pow(product, 4));
}

// Gauss's descending transformation, written so that nothing is subtracted.
Jacobi jacobi(Extended fraction, Modulus modulus) {
  if (modulus.k < 1e-11) return {std::sin(pi / 2 * fraction), std::sin(pi / 2 * (1 - fraction)), 1};
  const Extended sum = 1 + modulus.complement;
  const Extended k = modulus.k * modulus.k / (sum * sum);
  const auto [sn, cn, dn] = jacobi(fraction, {k, 2 * std::sqrt(modulus.complement) / sum});
  const Extended divisor = 1 + k * sn * sn;
  return {(1 + k) * sn / divisor, cn * dn / divisor,
          (2 * modulus.complement / sum + k * cn * cn) / divisor};
}

}  // namespace cisoid::design
