// A reference is terms + 1 points of the grid. One polynomial has errors of equal size and
// alternating sign there, and each exchange moves the reference to the peaks of that polynomial's
// error. Evenly spread points are a poor start: the first error is then lost in rounding, or takes
// hundreds of exchanges to level. Leja's points are not.
#include "design/remez/exchange.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/interrupt.hpp"
#include "design/remez/interpolant.hpp"

namespace cisoid::design {
namespace {

using Points = std::vector<std::size_t>;

// Errors relative to the largest weighted value: one that rounding alone may cause, and one so
// small that further terms would only fit that rounding, with wild values between the bands.
constexpr double noise = 1e-14;
constexpr double negligible = 1e-13;

std::vector<double> pick(const std::vector<double>& all, const Points& points) {
  std::vector<double> picked(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) picked[k] = all[points[k]];
  return picked;
}

// Each point is where the weighted product of the distances to the earlier ones is largest. That
// product also updates the error of interpolating at them, which tells when there are enough.
Points leja_points(const Grid& grid, std::size_t terms, double enough) {
  const std::size_t stride = std::max<std::size_t>(grid.x.size() / (4 * terms), 1);
  Points candidates;
  for (std::size_t band = 0; band < grid.edges.size(); band += 2) {
    const std::size_t last = grid.edges[band + 1];
    for (std::size_t i = grid.edges[band]; i < last; i += stride) candidates.push_back(i);
    candidates.push_back(last);
  }
  const std::vector<double> x = pick(grid.x, candidates);
  std::vector<double> product = pick(grid.weight, candidates);
  std::vector<double> error = pick(grid.desired, candidates);
  for (std::size_t i = 0; i < x.size(); ++i) error[i] *= product[i];
  Points chosen;
  std::size_t best = std::ranges::max_element(product) - product.begin();
  for (bool fits = false;;) {
    core::poll_interrupt();
    chosen.push_back(candidates[best]);
    if (fits || chosen.size() > terms) break;
    const double node = x[best];
    const double scale = 1 / product[best];
    const double correction = error[best];
    double largest = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double basis = product[i] * scale;
      error[i] -= correction * basis;
      product[i] = basis * (x[i] - node);
      if (std::abs(product[i]) > largest) {
        largest = std::abs(product[i]);
        best = i;
      }
    }
    fits = std::ranges::all_of(error, [&](double e) { return std::abs(e) <= enough; });
  }
  std::ranges::sort(chosen);
  return chosen;
}

struct Peak {
  std::size_t point;
  double error;
};

// The local extremes of the error that are no smaller than the reference's. It looks at two points
// in each gap of the reference, and climbs from those that stand out.
std::vector<Peak> find_peaks(const Grid& grid, const Points& reference, const Interpolant& fit) {
  std::vector<double> errors(grid.x.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t k = 0; k < reference.size(); ++k) {
    errors[reference[k]] = k % 2 == 0 ? fit.level() : -fit.level();
  }
  const auto error = [&](std::size_t i) {
    if (std::isnan(errors[i])) errors[i] = grid.weight[i] * (grid.desired[i] - fit(grid.x[i]));
    return errors[i];
  };

  std::vector<Peak> peaks;
  peaks.reserve(2 * reference.size());
  Points probes;
  probes.reserve(4 * reference.size());
  for (std::size_t band = 0; band < grid.edges.size(); band += 2) {
    const std::size_t last = grid.edges[band + 1];
    probes.assign(1, grid.edges[band]);
    while (probes.back() < last) {
      const std::size_t from = probes.back();
      const auto next = std::ranges::upper_bound(reference, from);
      const std::size_t gap = (next == reference.end() ? last : std::min(*next, last)) - from;
      for (const std::size_t third : {gap / 3, gap - gap / 3, gap}) {
        if (from + third > probes.back()) probes.push_back(from + third);
      }
    }
    for (std::size_t k = 0; k < probes.size(); ++k) {
      core::poll_interrupt();
      std::size_t top = probes[k];
      std::size_t low = probes[k == 0 ? 0 : k - 1];
      std::size_t high = probes[std::min(k + 1, probes.size() - 1)];
      const double sign = std::copysign(1.0, error(top));
      if (sign * error(low) > sign * error(top) || sign * error(high) > sign * error(top)) continue;
      while (top - low > 1 || high - top > 1) {
        const bool left = top - low > high - top;
        const std::size_t trial = left ? top - (top - low + 1) / 3 : top + (high - top + 1) / 3;
        if (sign * error(trial) > sign * error(top)) {
          (left ? high : low) = top;
          top = trial;
        } else {
          (left ? low : high) = trial;
        }
      }
      if (std::abs(error(top)) >= std::abs(fit.level())) peaks.push_back({top, error(top)});
    }
  }
  return peaks;
}

// The largest peaks that alternate in sign: `count` of them, unless there are fewer.
Points alternating(const std::vector<Peak>& peaks, std::size_t count) {
  const auto size = [](const Peak& peak) { return std::abs(peak.error); };
  std::vector<Peak> kept;
  kept.reserve(peaks.size());
  for (const Peak& peak : peaks) {
    if (kept.empty() || std::signbit(peak.error) != std::signbit(kept.back().error)) {
      kept.push_back(peak);
    } else if (size(peak) > size(kept.back())) {
      kept.back() = peak;
    }
  }
  while (kept.size() > count) {
    const auto least = std::ranges::min_element(kept, {}, size);
    if (kept.size() == count + 1 || least == kept.begin() || least + 1 == kept.end()) {
      kept.erase(size(kept.front()) < size(kept.back()) ? kept.begin() : kept.end() - 1);
    } else {
      // Its neighbours then have one sign, so the lesser goes too.
      const auto first = size(least[-1]) < size(least[1]) ? least - 1 : least;
      kept.erase(first, first + 2);
    }
  }
  Points points;
  points.reserve(kept.size());
  for (const Peak& peak : kept) points.push_back(peak.point);
  return points;
}

struct Attempt {
  Minimax fit;
  bool cancels;  // Whether rounding the coefficients spoils it.
};

Attempt exchange(const Grid& grid, std::size_t terms, std::int64_t max_exchanges) {
  const double scale = largest_weighted_value(grid);
  Points reference = leja_points(grid, terms, negligible * scale);
  for (std::int64_t exchanges = 0;; ++exchanges) {
    const Interpolant fit(pick(grid.x, reference), pick(grid.desired, reference),
                          pick(grid.weight, reference));
    const std::vector<Peak> peaks = find_peaks(grid, reference, fit);
    const double level = std::abs(fit.level());
    double error = level;
    for (const Peak& peak : peaks) error = std::max(error, std::abs(peak.error));
    Points next = alternating(peaks, reference.size());
    if (error <= level + noise * scale || next.size() < reference.size() || next == reference ||
        exchanges == max_exchanges) {
      const auto [coefficients, misfit] = fit.chebyshev_series();
      const double excess = misfit - 10 * negligible * scale;
      return {{coefficients, level, error + excess}, !(excess <= 0.1 * error)};
    }
    reference = std::move(next);
  }
}

}  // namespace

double largest_weighted_value(const Grid& grid) {
  double largest = 0;
  for (std::size_t i = 0; i < grid.x.size(); ++i) {
    largest = std::max(largest, std::abs(grid.weight[i] * grid.desired[i]));
  }
  return largest;
}

Minimax minimax(const Grid& grid, std::size_t terms, std::int64_t max_exchanges) {
  auto [best, cancels] = exchange(grid, terms, max_exchanges);
  if (!cancels || !std::isfinite(best.error)) return best;
  // Bisects for the most terms that do not cancel.
  for (std::size_t low = 0, high = terms; high - low > 1;) {
    const std::size_t middle = (low + high) / 2;
    const Attempt fewer = exchange(grid, middle, max_exchanges);
    (fewer.cancels ? high : low) = middle;
    if (fewer.fit.error < best.error)
      best = {fewer.fit.coefficients, best.least_error, fewer.fit.error};
  }
  return best;
}

}  // namespace cisoid::design
