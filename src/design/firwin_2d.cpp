#include "design/firwin_2d.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "design/firwin.hpp"
#include "design/special.hpp"
#include "design/windows.hpp"

namespace cisoid::design {
namespace {

// The filter that passes a disc of frequencies, r samples from its centre. A cutoff of 1 stands for
// all of them, with the corners.
double ideal_disc(double cutoff, double r) {
  if (cutoff == 1) return r == 0 ? 1 : 0;
  const double rim = std::numbers::pi * cutoff;
  return r == 0 ? rim * cutoff / 4 : cutoff * j1(rim * r) / (2 * r);
}

// Between a window's values, from its middle at a fraction of 0 to its end at 1.
double window_at(const std::vector<double>& values, double fraction) {
  if (fraction > 1) return 0;
  const double position = static_cast<double>(values.size() - 1) * (1 - fraction) / 2;
  const auto k = static_cast<std::size_t>(position);
  return std::lerp(values[k], values[std::min(k + 1, values.size() - 1)],
                   position - std::floor(position));
}

}  // namespace

std::vector<double> separable_taps(const PlanarFilter& filter, const Window& down,
                                   const Window& across) {
  const auto line = [&](std::int64_t length, const Window& window) {
    return firwin("firwin_2d", length, filter.cutoffs, window, filter.pass_zero, filter.scale);
  };
  const std::vector<double> row = line(filter.columns, across);
  std::vector<double> taps;
  taps.reserve(filter.rows * filter.columns);
  for (const double factor : line(filter.rows, down)) {
    for (const double tap : row) taps.push_back(factor * tap);
  }
  return taps;
}

std::vector<double> circular_taps(const PlanarFilter& filter, const Window& window) {
  const std::int64_t rows = filter.rows;
  const std::int64_t columns = filter.columns;
  std::vector<double> edges = filter.cutoffs;  // Each pair will be a pass band.
  if (filter.pass_zero) edges.insert(edges.begin(), 0);
  if (edges.size() % 2 != 0) {
    if (rows % 2 == 0 || columns % 2 == 0) {
      core::fail("firwin_2d", "hsize is ({}, {}), but must be odd for a filter that passes fs / 2",
                 rows, columns);
    }
    edges.push_back(1);
  }
  const std::vector<double> profile =
      window_values("firwin_2d", window, std::max(rows, columns), true);
  const auto offset = [](std::int64_t k, std::int64_t n) {
    return static_cast<double>(n - 1 - 2 * k) / 2;
  };

  std::vector<double> taps(rows * columns);
  for (std::int64_t i = 0; 2 * i < rows; ++i) {
    core::poll_interrupt();
    for (std::int64_t j = 0; 2 * j < columns; ++j) {
      const double y = offset(i, rows);
      const double x = offset(j, columns);
      const double down = y == 0 ? 0 : y / offset(0, rows);
      const double across = x == 0 ? 0 : x / offset(0, columns);
      const double tap = window_at(profile, std::sqrt(down * down + across * across));
      if (tap == 0) continue;
      const double r = std::sqrt(y * y + x * x);
      double ideal = 0;
      for (std::size_t k = 0; k < edges.size(); k += 2) {
        ideal += ideal_disc(edges[k + 1], r) - ideal_disc(edges[k], r);
      }
      for (const std::int64_t row : {i, rows - 1 - i}) {
        taps[row * columns + j] = taps[row * columns + columns - 1 - j] = tap * ideal;
      }
    }
  }
  if (!filter.scale) return taps;

  const double frequency = edges[0] == 0 ? 0 : edges[1] == 1 ? 1 : (edges[0] + edges[1]) / 2;
  double gain = 0;
  for (std::int64_t j = 0; j < columns; ++j) {
    const double wave = cos_pi(frequency * offset(j, columns));
    for (std::int64_t i = 0; i < rows; ++i) gain += taps[i * columns + j] * wave;
  }
  if (gain == 0) core::fail("firwin_2d", "the filter has no gain to scale; make hsize larger");
  for (double& tap : taps) tap /= gain;
  return taps;
}

}  // namespace cisoid::design
