// What the tests of this folder share.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "cisoid/array.hpp"
#include "support/support.hpp"

namespace cisoid::test {

using Reals = std::vector<double>;

inline constexpr long double pi = std::numbers::pi_v<long double>;

inline Reals reals_of(const Array& x) { return x.to_vector<double>(); }

inline auto is_near(const Reals& expected, double tolerance = 1e-14) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

// A sequence of a length, from its first half and any middle. A sign of -1 makes it antisymmetric.
inline Reals mirrored(Reals half, std::size_t length, double sign = 1) {
  while (half.size() < length) half.push_back(sign * half[length - 1 - half.size()]);
  return half;
}

// The sum of taps[k] exp(-i omega k).
inline Exact response_at(const Values& taps, long double omega) {
  const Exact delay = std::polar(1.0L, -omega);
  Exact sum = 0;
  for (std::size_t k = taps.size(); k-- > 0;) sum = sum * delay + Exact(taps[k]);
  return sum;
}

// At a fraction of Nyquist.
inline double gain_at(const Values& taps, double frequency) {
  return static_cast<double>(std::abs(response_at(taps, pi * frequency)));
}

inline long double exact_sinc(long double t) { return t == 0 ? 1 : std::sin(pi * t) / (pi * t); }

inline long double exact_kaiser(std::int64_t k, std::int64_t length, long double beta) {
  const long double t = 2.0L * k / (length - 1) - 1;
  return std::cyl_bessel_il(0, beta * std::sqrt(1 - t * t)) / std::cyl_bessel_il(0, beta);
}

}  // namespace cisoid::test
