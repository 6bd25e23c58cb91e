#include "cpu/fft/roots.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "platform/wide.hpp"

namespace cisoid::cpu {
namespace {

using math::Complex;

// exp(-2 pi i k / n), given rotation(r), which is exp(pi i r / 2n) for r from 0 to n / 2. Whole
// quarter turns come off in integers, which leaves at most an eighth of a turn.
template <typename Rotation>
Complex<double> by_octant(int64_t k, int64_t n, const Rotation& rotation) {
  const int64_t quarters = (8 * k > n) + (8 * k > 3 * n) + (8 * k > 5 * n) + (8 * k > 7 * n);
  const int64_t rest = 4 * k - quarters * n;
  const Complex<double> z = rotation(std::abs(rest));
  const double sine = rest < 0 ? -z.im : z.im;
  switch (quarters % 4) {
    case 0: return {z.re, -sine};
    case 1: return {-sine, -z.re};
    case 2: return {-z.re, sine};
    default: return {sine, z.re};
  }
}

Complex<double> rotation(int64_t r, int64_t n) {
  const double angle = static_cast<double>(r) / static_cast<double>(n) * (math::pi / 2);
  return {std::cos(angle), std::sin(angle)};
}

}  // namespace

Complex<double> root_of_unity(int64_t k, int64_t n) {
  return by_octant(k, n, [n](int64_t r) { return rotation(r, n); });
}

Roots::Roots(int64_t n) : n_(n), fine_bits_(std::bit_width(static_cast<std::uint64_t>(n / 2)) / 2) {
  const int64_t step = int64_t{1} << fine_bits_;
  for (int64_t r = 0; r <= n / 2; r += step) coarse_.push_back(rotation(r, n));
  for (int64_t r = 0; r < step; ++r) {
    const auto [cosine, sine] = rotation(r, n);
    fine_.push_back({-sine * sine / (1 + cosine), sine});
  }
}

Complex<double> Roots::operator()(int64_t k) const {
  return by_octant(k, n_, [this](int64_t r) {
    const Complex<double> coarse = coarse_[r >> fine_bits_];
    return coarse + coarse * fine_[r & (std::ssize(fine_) - 1)];
  });
}

Complex<double> Chirp::operator()(int64_t k) const {
  return roots_(k <= INT32_MAX ? k * k % period_
                               : static_cast<int64_t>(platform::Int128{k} * k % period_));
}

int64_t bluestein_length(int64_t n, int64_t multiple) {
  int64_t best = INT64_MAX;
  for (const int odd : {1, 3, 5, 9, 15, 25}) {
    int64_t length = odd * multiple;
    while (length < 2 * n - 1) length *= 2;
    best = std::min(best, length);
  }
  return best;
}

}  // namespace cisoid::cpu
