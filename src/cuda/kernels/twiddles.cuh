// The twiddles between the columns and the rows of a long transform. A table would be as large as
// the data, and a sine and cosine for each point would take longer than the transform.
#pragma once

#include "cuda/kernels/dft.cuh"
#include "cuda/kernels/twiddle_rows.hpp"

namespace cisoid::kernels {

// For sets of up to Count points of one line that lie Step apart. Point k's twiddle is root(k).
template <typename Point, int Count, int Step>
class LineTwiddles {
 public:
  CISOID_INLINE explicit LineTwiddles(auto root) {
    CISOID_UNROLL
    for (int row = 0; row < twiddle_rows(Count); ++row) {
      const int first = row < 3 ? 0 : 3;
      powers_[row] =
          row == first ? root(twiddle_power(row) * Step) : powers_[row - 1] * powers_[first];
    }
  }

  // `lead` is the twiddle of x[0].
  template <bool Inverse, int Points = Count>
  CISOID_INLINE void multiply(Point* x, Point lead) const {
    Point leads[4] = {lead};
    CISOID_UNROLL
    for (int r = 0; r < Points; ++r) {
      if (r > 0 && r < 4) leads[r] = lead * powers_[r - 1];
      x[r] = twiddled<Inverse>(x[r], r < 4 ? leads[r] : leads[r % 4] * powers_[2 + r / 4]);
    }
  }

 private:
  Point powers_[twiddle_rows(Count) + 1];
};

}  // namespace cisoid::kernels
