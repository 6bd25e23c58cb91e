#include "cpu/fft/roots.hpp"

#include <algorithm>
#include <cmath>

#include "platform/wide.hpp"

namespace cisoid::cpu {

using math::Complex;

Complex<double> root_of_unity(int64_t k, int64_t n) {
  // Whole quarter turns come off in integers, which leaves at most an eighth of a turn.
  const int64_t quarters = (4 * k + n / 2) / n;
  const double angle = static_cast<double>(4 * k - quarters * n) / n * (math::pi / 2);
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  switch (quarters % 4) {
    case 0: return {cosine, -sine};
    case 1: return {-sine, -cosine};
    case 2: return {-cosine, sine};
    default: return {sine, cosine};
  }
}

Complex<double> chirp(int64_t k, int64_t n) {
  return root_of_unity(static_cast<int64_t>(platform::Int128{k} * k % (2 * n)), 2 * n);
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
