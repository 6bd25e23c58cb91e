// Polynomials, and filters made of them, in extended precision.
#pragma once

#include <array>
#include <complex>
#include <numbers>
#include <vector>

#include "platform/wide.hpp"

namespace cisoid::design {

using platform::Extended;
using Complex = std::complex<Extended>;

inline constexpr Extended pi = std::numbers::pi_v<Extended>;

// Coefficients with the highest power first, or roots.
struct Numbers {
  std::vector<Complex> values{};
  bool is_complex = false;  // Whether their array has a complex dtype.

  [[nodiscard]] std::size_t size() const { return values.size(); }
};

struct Rational {
  Numbers b;
  Numbers a;
};

struct Factored {
  Numbers zeros{};
  Numbers poles{};
  Complex gain = 1;
};

using Section = std::array<Extended, 6>;

Numbers multiply(const Numbers& p, const Numbers& q);

// leading (x - roots[0]) (x - roots[1]) ...
Numbers from_roots(const Numbers& roots, Complex leading = 1);

// Keeps the last coefficient even if it is 0.
Numbers without_leading_zeros(Numbers p);

// Whether a real polynomial's roots all lie inside the unit circle.
bool has_stable_roots(std::vector<Extended> p);

}  // namespace cisoid::design
