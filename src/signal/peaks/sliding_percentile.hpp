#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cisoid::signal {

// Percentiles of a window that moves forwards over a row, each in logarithmic time. NaNs count as
// the greatest values.
class SlidingPercentile {
 public:
  explicit SlidingPercentile(std::span<const double> row);

  // Between straight lines through the sorted values of [first, last), which is not empty. Neither
  // end may move back.
  double of(std::int64_t first, std::int64_t last, double percent);

 private:
  void count(std::int64_t position, int change);
  // The value that `below` of the window's are sorted before.
  [[nodiscard]] double at(std::int64_t below) const;

  std::vector<double> sorted_;
  std::vector<std::int64_t> ranks_;
  std::vector<std::int64_t> tree_;  // Fenwick's, of the ranks that are in the window.
  std::int64_t first_ = 0;
  std::int64_t last_ = 0;
};

}  // namespace cisoid::signal
