// Statistics of the part that two signals or images share, at every lag. Call these in a formula.
#pragma once

#include <cstdint>
#include <vector>

#include "cisoid/array.hpp"
#include "signal/convolution/convolve.hpp"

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
  Array count;    // Of the samples that overlap, and at least 1.
  Array freedom;  // The independent samples among those, which are fewer in a narrow band.
  Array chance;   // The Fisher's z that unrelated inputs would seldom pass with such an overlap.
  Array weight;   // 1, but less for a small overlap, where one star or click matches any other.
  Array extent;   // One for all lags: how many neighbouring samples count as one.
};

// For operands of one precision and with little mean, at the lags that each span names.
// If they are levelled, each overlap is taken to hold its share of the energy, which is quicker.
OverlapMatch match_overlaps(const Array& a, const Array& b, const std::vector<Span>& lags,
                            bool is_levelled);

}  // namespace cisoid::signal
