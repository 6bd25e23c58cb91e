// A Recurrence's section of any order, in SciPy's own state.
//
// Above order 2 there is no better state without the poles, and they cannot be found accurately.
// The powers of this state matrix may hold huge entries that cancel, so a state is carried over
// many samples in twice double's precision. Coefficient is double or std::complex<double>.
#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "backend/matrix.hpp"

namespace cisoid::backend {

// The unevaluated sum high + low, good to about 32 digits.
template <typename Coefficient>
struct DoubleDouble {
  Coefficient high{};
  Coefficient low{};

  bool operator==(const DoubleDouble&) const = default;

  // Knuth's two-sum, which is exact.
  static DoubleDouble sum(Coefficient a, Coefficient b) {
    const Coefficient high = a + b;
    const Coefficient from_b = high - a;
    return {high, (a - (high - from_b)) + (b - from_b)};
  }

  DoubleDouble operator+(const DoubleDouble& other) const {
    const DoubleDouble leading = sum(high, other.high);
    return sum(leading.high, leading.low + (low + other.low));
  }

  DoubleDouble operator*(const DoubleDouble& other) const {
    if constexpr (std::is_same_v<Coefficient, double>) {
      const double product = high * other.high;
      return {product,
              std::fma(high, other.high, -product) + (high * other.low + low * other.high)};
    } else {
      using Real = DoubleDouble<double>;
      const Real a = {high.real(), low.real()};
      const Real b = {high.imag(), low.imag()};
      const Real c = {other.high.real(), other.low.real()};
      const Real d = {other.high.imag(), other.low.imag()};
      const Real re = a * c + b * Real{-d.high, -d.low};
      const Real im = a * d + b * c;
      return {{re.high, im.high}, {re.low, im.low}};
    }
  }
};

// b and a, both divided by a[0].
template <typename Coefficient>
struct DirectForm {
  std::vector<Coefficient> b;
  std::vector<Coefficient> a;

  // From one section's part of a Recurrence's buffer.
  explicit DirectForm(std::span<const Coefficient> section)
      : b(section.begin(), section.begin() + section.size() / 2),
        a(section.begin() + section.size() / 2, section.end()) {
    const Coefficient leading = a[0];
    if (leading == 1.0) return;
    for (Coefficient& term : b) term /= leading;
    for (Coefficient& term : a) term /= leading;
  }

  [[nodiscard]] int order() const { return static_cast<int>(a.size()) - 1; }

  // The matrix that carries a state over `steps` samples of silence, in steps * order operations.
  // That is more accurate than squaring, which squares the cancellation too.
  [[nodiscard]] Matrix<DoubleDouble<Coefficient>> transition(std::int64_t steps) const {
    using Wide = DoubleDouble<Coefficient>;
    const int n = order();
    // A step moves unit state j to unit state j - 1, so column j is column 0 of j steps earlier.
    Matrix<Wide> result(n);
    for (std::int64_t j = steps + 1; j < n; ++j) result(j - steps, j) = {1};
    std::vector<Wide> z(n + 1);
    z[0] = {1};
    for (std::int64_t left = steps; left >= 0; --left) {
      for (int k = 0; left < n && k < n; ++k) result(k, left) = z[k];
      const Wide v = z[0];
      for (int k = 0; k < n; ++k) z[k] = z[k + 1] + Wide{-a[k + 1]} * v;
    }
    return result;
  }
};

}  // namespace cisoid::backend
