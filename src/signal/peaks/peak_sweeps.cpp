#include "signal/peaks/peak_sweeps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/interrupt.hpp"

namespace cisoid::signal {
namespace {

// Walks towards the peaks from one end of x. `lows` lists the samples so far that are lower than
// every later one, so both their positions and their values are in order. A search back from a peak
// is then a bisection of that list, where a walk could take as long as the signal.
template <typename Visit>
void sweep(Samples x, const Positions& peaks, Side side, const Visit& visit) {
  const bool forward = side == Side::left;
  const std::int64_t step = forward ? 1 : -1;
  Positions lows;
  Positions highs;  // Those that are higher than every later one, or are NaN.
  std::int64_t i = forward ? 0 : std::ssize(x) - 1;
  const std::int64_t before_start = i - step;
  for (std::size_t visited = 0; visited < peaks.size(); i += step) {
    core::poll_interrupt(i);
    while (!lows.empty() && !(x[lows.back()] < x[i])) lows.pop_back();
    lows.push_back(i);
    while (!highs.empty() && x[highs.back()] <= x[i]) highs.pop_back();
    const std::size_t k = forward ? visited : peaks.size() - 1 - visited;
    if (peaks[k] == i) {
      // How many samples lie between the peak and the last higher one.
      visit(k, lows, std::abs(i - (highs.empty() ? before_start : highs.back())) - 1);
      ++visited;
    }
    highs.push_back(i);
  }
}

}  // namespace

std::vector<bool> keep_apart(const Positions& peaks, Samples heights, double distance) {
  Positions order(peaks.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::int64_t steps = 0;
  std::ranges::stable_sort(order, [&](std::int64_t a, std::int64_t b) {
    core::poll_interrupt(++steps);
    return heights[a] > heights[b];
  });
  std::vector<bool> kept(peaks.size(), true);
  for (const std::int64_t k : order) {
    core::poll_interrupt(++steps);
    if (!kept[k]) continue;
    const auto is_near = [&](std::int64_t j) {
      return j >= 0 && j < std::ssize(peaks) &&
             static_cast<double>(std::abs(peaks[j] - peaks[k])) < distance;
    };
    for (const int step : {-1, 1}) {
      for (std::int64_t j = k + step; is_near(j); j += step) kept[j] = false;
    }
  }
  return kept;
}

Positions find_bases(Samples x, const Positions& peaks, Side side, std::int64_t reach) {
  Positions bases(peaks.size());
  sweep(x, peaks, side, [&](std::size_t k, const Positions& lows, std::int64_t clear) {
    bases[k] = *std::ranges::partition_point(
        lows, [&](std::int64_t i) { return std::abs(peaks[k] - i) > std::min(reach, clear); });
  });
  return bases;
}

std::vector<double> find_crossings(Samples x, const Positions& peaks, Side side, Samples levels,
                                   const Positions& bases) {
  const std::int64_t inwards = side == Side::left ? 1 : -1;
  std::vector<double> crossings(peaks.size());
  sweep(x, peaks, side, [&](std::size_t k, const Positions& lows, std::int64_t /*clear*/) {
    const auto above = std::ranges::partition_point(
        lows, [&](std::int64_t i) { return (i - bases[k]) * inwards <= 0 || !(x[i] > levels[k]); });
    const std::int64_t i = *std::prev(above);
    const double share = x[i] < levels[k] ? (levels[k] - x[i]) / (x[i + inwards] - x[i]) : 0;
    crossings[k] = static_cast<double>(i) + static_cast<double>(inwards) * share;
  });
  return crossings;
}

}  // namespace cisoid::signal
