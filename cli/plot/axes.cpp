#include "plot/axes.hpp"

#include <algorithm>
#include <cmath>

#include "cisoid/cisoid.hpp"
#include "failure.hpp"
#include "plot/pooling.hpp"

namespace cisoid::cli {

Axis axis_over(const std::string& label, const Grid& grid, std::int64_t count, double further) {
  return {label, grid.unit, grid.at(-further), grid.at(static_cast<double>(count - 1) + further)};
}

double highest(const Array& x) { return max(finite_or(x, -infinity)).item<double>(); }
double lowest(const Array& x) { return min(finite_or(x, infinity)).item<double>(); }

Axis axis_around(const std::string& label, const std::string& unit,
                 const std::vector<Curve>& curves, double depth) {
  double low = infinity;
  double high = -infinity;
  for (const Curve& curve : curves) {
    low = std::min(low, lowest(curve.low));
    high = std::max(high, highest(curve.high));
  }
  low = std::max(low, high - depth);
  const double margin = low < high ? 0.05 * (high - low) : 0;
  return low <= high ? Axis{label, unit, low - margin, high + margin} : Axis{label, unit};
}

Array decibels(const Array& power) {
  const Array x = astype(power, float64);
  return 10 * log10(where(x == 0, 1e-40 * std::max(highest(x), 0.0), x));
}

std::pair<Array, Grid> part_on(const Axis& axis, const Array& x, const Grid& frequency) {
  const auto index = [&](double value) { return (value - frequency.first) / frequency.step; };
  double first = std::max(std::floor(index(axis.from) + 1e-6), 0.0);
  if (axis.is_logarithmic && frequency.at(first) < frequency.step * 1e-6) ++first;
  const Slice part{std::llround(first), std::llround(std::ceil(index(axis.to) - 1e-6)) + 1};
  return {slice(x, part), {frequency.at(first), frequency.step, frequency.unit}};
}

Axis within(Axis axis, const std::optional<Range>& range) {
  if (range) {
    axis.from = range->low;
    axis.to = range->high;
  }
  return axis;
}

Axis frequency_axis(const Grid& frequency, std::int64_t bins, const PlotView& view,
                    double further) {
  Axis axis = axis_over("Frequency", frequency, bins, further);
  const double lowest_bin = frequency.first;
  const double highest_bin = frequency.at(static_cast<double>(bins - 1));
  if (view.frequencies) {
    if (view.frequencies->low >= highest_bin || view.frequencies->high <= lowest_bin) {
      fail("--frequency-range {},{} is outside the frequencies, which are {} to {} ({})",
           view.frequencies->low, view.frequencies->high, lowest_bin, highest_bin, axis.unit);
    }
    axis.from = std::max(axis.from, view.frequencies->low);
    axis.to = std::min(axis.to, view.frequencies->high);
  }
  if (!view.has_log_frequency) return axis;
  if (lowest_bin < 0 && axis.from < 0) {
    fail(
        "--log-frequency cannot show a complex signal's negative frequencies; give a "
        "--frequency-range from 0 or above");
  }
  // The axis has no 0, so it starts at the bin after that.
  axis.from = std::max(axis.from, (1 - further) * frequency.step);
  if (axis.from >= axis.to) {
    fail("--log-frequency has nothing to show, since the first frequency above 0 is {} ({})",
         frequency.step, axis.unit);
  }
  axis.is_logarithmic = true;
  return axis;
}

}  // namespace cisoid::cli
