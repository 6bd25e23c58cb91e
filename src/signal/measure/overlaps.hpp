// Statistics of the part that two signals or images share, at every lag. Call these in a formula.
#pragma once

#include <cstdint>
#include <vector>

#include "cisoid/array.hpp"
#include "signal/convolve.hpp"

namespace cisoid::signal {

// Windows of a width along an axis, one sample apart. They may reach past the ends, into zeros.
struct Windows {
  int axis;
  std::int64_t first_start;
  std::int64_t count;
  std::int64_t width;
};

// In double precision.
struct Moments {
  Array sum;
  Array energy;  // The sum of squared magnitudes.

  // The energy about the mean, given 1 over the number of samples in a window.
  [[nodiscard]] Array spread(const Operand& per_sample) const;
};

// By running sums, so the cost does not depend on the width. A complex x has windows on one axis.
Moments window_moments(const Array& x, const std::vector<Windows>& windows);

struct OverlapMatch {
  // The correlation coefficient of b[t + lag] with a[t], over the t that both have.
  Array coefficient;
  // From 0 to 1: how much of the shorter operand overlaps, or of both operands' energy if more.
  Array share;
  Array count;  // Of the samples that overlap, and at least 1.
};

// For standardised operands of one precision, at the lags that each span names.
OverlapMatch match_overlaps(const Array& a, const Array& b, const std::vector<Span>& lags);

// What a search over lags maximises. For a weak match it ranks lags as the plain correlation does.
// But it rises steeply near a coefficient of 1, as Fisher's z, so that an exact match of a small
// overlap beats a fair match of a large one. A mismatch under `doubt` earns little more.
Array evidence(const Array& coefficient, const Array& share, const Operand& doubt = 0);

// The sum of b[t + lag] * conj(a[t]), at each lag.
Array lagged_products(const Array& a, const Array& b, const std::vector<Span>& lags);

}  // namespace cisoid::signal
