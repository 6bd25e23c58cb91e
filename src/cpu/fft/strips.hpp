// A matrix's columns, cut into the tasks that threads take.
#pragma once

#include <algorithm>

#include "cpu/fft/roots.hpp"

namespace cisoid::cpu {

// Neighbouring columns.
struct Strip {
  int64_t first;
  int64_t count;
  int64_t pitch;  // Of its rows when staged.
};

// Strips of whole vectors. The last also takes the vector that overlaps its own, so that no two
// threads write one column.
class Strips {
 public:
  // A strip of `rows` rows fits the cache, but reads at least so many cache lines of each.
  Strips(int64_t columns, int64_t rows, int64_t lanes, int64_t point_bytes, int64_t lines = 2)
      : columns_(columns), lanes_(lanes) {
    constexpr int64_t strip_bytes = 64 << 10;
    const int64_t row_bytes = std::max(strip_bytes / rows, lines * cache_line_bytes);
    const int64_t vectors = columns / lanes;
    const int64_t most = std::max<int64_t>(row_bytes / point_bytes / lanes, 1);
    width_ = ceil_div(vectors, ceil_div(vectors, most)) * lanes;
    count_ = ceil_div(vectors * lanes, width_);
  }

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] int64_t widest() const { return width_ + round_up(columns_ % lanes_, lanes_); }
  Strip operator[](int64_t number) const {
    const int64_t count = number + 1 < count_ ? width_ : columns_ - number * width_;
    return {number * width_, count, round_up(count, lanes_)};
  }

  // Calls visit(the vector's number in the matrix, its first column in the strip).
  template <typename Visit>
  void for_each_vector(const Strip& strip, const Visit& visit) const {
    for (int64_t vector = 0; vector * lanes_ < strip.count; ++vector) {
      visit(strip.first / lanes_ + vector, vector_start(vector, strip.count, lanes_));
    }
  }

 private:
  int64_t columns_;
  int64_t lanes_;
  int64_t width_;
  int64_t count_;
};

}  // namespace cisoid::cpu
