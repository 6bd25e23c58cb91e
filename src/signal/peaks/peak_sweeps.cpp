#include "signal/peaks/peak_sweeps.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/interrupt.hpp"

namespace cisoid::signal {
namespace {

enum class Side { left, right };

// Walks towards the peaks from one end of x. `lows` lists the last NaN and the samples since that
// are lower than every later one, so both their positions and their values are in order. A search
// back from a peak is then a bisection of that list, where a walk could take as long as the signal.
template <typename Visit>
void sweep(Samples x, const Positions& peaks, Side side, const Visit& visit) {
  const bool forward = side == Side::left;
  const std::int64_t step = forward ? 1 : -1;
  Positions order(peaks.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(peaks)) {
    std::ranges::sort(order, {}, [&](std::int64_t k) { return peaks[k]; });
  }
  if (!forward) std::ranges::reverse(order);
  Positions lows;
  Positions highs;  // Those that are higher than every later one, or are NaN.
  std::int64_t i = forward ? 0 : std::ssize(x) - 1;
  const std::int64_t before_start = i - step;
  for (auto k = order.begin(); k != order.end(); i += step) {
    core::poll_interrupt(i);
    if (std::isnan(x[i])) lows.clear();
    while (!lows.empty() && x[lows.back()] >= x[i]) lows.pop_back();
    lows.push_back(i);
    while (!highs.empty() && x[highs.back()] <= x[i]) highs.pop_back();
    for (; k != order.end() && peaks[*k] == i; ++k) {
      // How many samples lie between the peak and the last higher one.
      visit(*k, lows, std::abs(i - (highs.empty() ? before_start : highs.back())) - 1);
    }
    highs.push_back(i);
  }
}

// A walk outwards from each peak is quickest, unless the walks overlap as they do on a ramp. Gives
// up, and returns false, once they have cost about as much as a sweep. `walk` returns where it
// ended.
template <typename Walk>
bool try_walks(Samples x, const Positions& peaks, const Walk& walk) {
  constexpr std::int64_t steps_per_swept_sample = 32;
  std::int64_t steps_left = steps_per_swept_sample * std::ssize(x);
  for (std::size_t k = 0; k < peaks.size(); ++k) {
    if (steps_left < 0) return false;
    core::poll_interrupt();
    steps_left -= std::abs(walk(k) - peaks[k]);
  }
  return true;
}

Positions find_bases(Samples x, const Positions& peaks, Side side, std::int64_t reach) {
  const std::int64_t outwards = side == Side::left ? -1 : 1;
  Positions bases(peaks.size());
  const auto walk = [&](std::size_t k) {
    const std::int64_t end =
        std::clamp<std::int64_t>(peaks[k] + outwards * (reach + 1), -1, std::ssize(x));
    const double top = x[peaks[k]];
    double lowest = top;
    std::int64_t i = bases[k] = peaks[k];
    for (; i != end && x[i] <= top; i += outwards) {
      if (x[i] >= lowest) continue;
      lowest = x[i];
      bases[k] = i;
    }
    return i;
  };
  if (try_walks(x, peaks, walk)) return bases;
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
  const auto end_at = [&](std::size_t k, std::int64_t i) {
    // Only with a negative prominence is a peak below its own level, and the line flat or absent.
    const double rise = x[std::clamp<std::int64_t>(i + inwards, 0, std::ssize(x) - 1)] - x[i];
    const double share = x[i] < levels[k] && rise != 0 ? (levels[k] - x[i]) / rise : 0;
    crossings[k] = static_cast<double>(i) + static_cast<double>(inwards) * share;
    return i;
  };
  const auto walk = [&](std::size_t k) {
    std::int64_t i = peaks[k];
    while (i != bases[k] && x[i] > levels[k]) i -= inwards;
    return end_at(k, i);
  };
  if (try_walks(x, peaks, walk)) return crossings;
  sweep(x, peaks, side, [&](std::size_t k, const Positions& lows, std::int64_t /*clear*/) {
    const auto is_inside = [&](std::int64_t i) { return (i - bases[k]) * inwards > 0; };
    const auto above = std::ranges::partition_point(
        lows, [&](std::int64_t i) { return !is_inside(i) || !(x[i] > levels[k]); });
    end_at(k, above != lows.begin() && is_inside(*std::prev(above)) ? *std::prev(above) : bases[k]);
  });
  return crossings;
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

Prominences measure_prominences(Samples x, const Positions& peaks, std::optional<double> wlen) {
  const double whole = 2 * static_cast<double>(x.size());
  const auto reach =
      static_cast<std::int64_t>(std::min(std::ceil(wlen.value_or(whole)), whole)) / 2;
  Prominences found{std::vector<double>(peaks.size()), find_bases(x, peaks, Side::left, reach),
                    find_bases(x, peaks, Side::right, reach)};
  for (std::size_t k = 0; k < peaks.size(); ++k) {
    found.heights[k] = x[peaks[k]] - std::max(x[found.left[k]], x[found.right[k]]);
  }
  return found;
}

Widths measure_widths(Samples x, const Positions& peaks, const Prominences& prominences,
                      double rel_height) {
  // In two loops, so that they are not contracted into one rounding: a level that just meets a
  // sample decides a width.
  std::vector<double> levels = prominences.heights;
  for (double& drop : levels) drop *= rel_height;
  for (std::size_t k = 0; k < peaks.size(); ++k) levels[k] = x[peaks[k]] - levels[k];
  std::vector<double> left = find_crossings(x, peaks, Side::left, levels, prominences.left);
  std::vector<double> right = find_crossings(x, peaks, Side::right, levels, prominences.right);
  std::vector<double> widths(peaks.size());
  std::ranges::transform(right, left, widths.begin(), std::minus());
  return {std::move(widths), std::move(levels), std::move(left), std::move(right)};
}

}  // namespace cisoid::signal
