#include "signal/peaks/sliding_percentile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace cisoid::signal {

SlidingPercentile::SlidingPercentile(std::span<const double> row)
    : ranks_(row.size()), tree_(row.size() + 1) {
  std::vector<std::int64_t> order(row.size());
  std::iota(order.begin(), order.end(), 0);
  const auto nans =
      std::ranges::partition(order, [&](std::int64_t i) { return !std::isnan(row[i]); });
  std::sort(order.begin(), nans.begin(),
            [&](std::int64_t a, std::int64_t b) { return row[a] < row[b]; });
  for (const std::int64_t position : order) {
    ranks_[position] = std::ssize(sorted_);
    sorted_.push_back(row[position]);
  }
}

double SlidingPercentile::of(std::int64_t first, std::int64_t last, double percent) {
  for (; last_ < last; ++last_) count(last_, 1);
  for (; first_ < first; ++first_) count(first_, -1);
  const double place = percent / 100 * static_cast<double>(last - first - 1);
  const auto below = static_cast<std::int64_t>(place);
  const double share = place - static_cast<double>(below);
  return share == 0 ? at(below) : (1 - share) * at(below) + share * at(below + 1);
}

void SlidingPercentile::count(std::int64_t position, int change) {
  for (std::int64_t node = ranks_[position] + 1; node < std::ssize(tree_); node += node & -node) {
    tree_[node] += change;
  }
}

double SlidingPercentile::at(std::int64_t below) const {
  std::size_t rank = 0;
  for (std::size_t step = std::bit_floor(tree_.size()); step > 0; step /= 2) {
    if (rank + step >= tree_.size() || tree_[rank + step] > below) continue;
    rank += step;
    below -= tree_[rank];
  }
  return sorted_[rank];
}

}  // namespace cisoid::signal
