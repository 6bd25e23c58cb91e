#include "plot/signal_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "cisoid/cisoid.hpp"
#include "cisoid/quantiles.hpp"
#include "failure.hpp"
#include "plot/ticks.hpp"

namespace cisoid::cli {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// From the first value of a grid to the last, and a share of a step further.
Axis axis_over(const std::string& label, const Grid& grid, std::int64_t count, double further = 0) {
  return {label, grid.unit, grid.at(-further), grid.at(static_cast<double>(count - 1) + further)};
}

double highest(const Array& x) { return max(finite_or(x, -infinity)).item<double>(); }
double lowest(const Array& x) { return min(finite_or(x, infinity)).item<double>(); }

// Holds the curves with a margin, down to `depth` below the highest.
Axis axis_around(const std::string& label, const std::string& unit,
                 const std::vector<Curve>& curves, double depth = infinity) {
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

// No power at all is put far below any axis, so that a curve dips there and does not break.
Array decibels(const Array& power) {
  const Array x = astype(power, float64);
  return 10 * log10(where(x == 0, 1e-40 * std::max(highest(x), 0.0), x));
}

std::vector<Curve> curves_of(const Array& rows, const Grid& x, const Names& names) {
  std::vector<Curve> curves;
  curves.reserve(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    curves.push_back({.x = x, .low = rows[k], .name = names[k]});
  }
  return curves;
}

// The bins that reach across an axis of frequency, and where they lie.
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

}  // namespace

void Trace::add(const Array& block) {
  const Array x = is_inexact(block.dtype()) ? block : astype(block, float64);
  highs.add(x);
  negated_lows.add(-x);
}

Curve Trace::curve(const Grid& time, int channel, const std::string& name) const {
  return {highs.centres(time), -negated_lows.values()(ellipsis, channel),
          highs.values()(ellipsis, channel), name};
}

Figure envelope_figure(const std::string& path, const Names& channels, const Trace& signal,
                       const Trace& envelope, const Grid& time, const std::string& unit) {
  Figure figure{"Envelope of " + title_of(path), {}};
  for (int k = 0; k < std::ssize(channels); ++k) {
    std::vector<Curve> curves = {signal.curve(time, k, "signal"),
                                 envelope.curve(time, k, "envelope")};
    // As a band, a ragged envelope would hide the signal.
    curves[1].low = curves[1].high;
    figure.panels.push_back({.x = axis_over("Time", time, signal.highs.count()),
                             .y = axis_around("Amplitude", unit, curves),
                             .caption = channels[k],
                             .curves = curves});
  }
  return figure;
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

Figure response_figure(const Array& taps, std::optional<double> rate, const PlotView& view) {
  const bool is_real = !is_complex(taps.dtype());
  const Array h = astype(taps, is_real ? float64 : complex128);
  // Several points for each side lobe.
  const auto n = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(
      std::max<std::int64_t>(h.size(), std::clamp<std::int64_t>(16 * h.size(), 1 << 14, 1 << 22))));
  const Array response = is_real ? rfft(h, {n}) : fftshift(fft(h, {n}));
  const double fs = rate.value_or(2);
  const Grid frequency{is_real ? 0 : -fs / 2, fs / static_cast<double>(n),
                       rate ? "Hz" : "1 is the Nyquist frequency"};
  const Axis shown = frequency_axis(frequency, response.size(), view);
  const auto [levels, grid] = part_on(shown, decibels(square(abs(response))), frequency);
  const std::vector<Curve> gain = {{grid, levels}};
  // Between side lobes the gain falls without bound, so their tops set the range.
  const double depth = highest(gain[0].low) - lowest(resized(gain[0].low, 0, 16, Pool::most)) + 30;

  const Grid time{0, 1, "samples"};
  std::vector<Curve> parts = {{.x = time, .low = real(h), .name = is_real ? "" : "real"}};
  if (!is_real) parts.push_back({.x = time, .low = imag(h), .name = "imaginary"});
  return {fmt::format("Response of a filter of {} taps", h.size()),
          {{.x = shown,
            .y = within(axis_around("Gain", "dB", gain, depth), view.decibels),
            .curves = gain},
           {.x = axis_over("Delay", time, h.size()),
            .y = axis_around("Tap", "", parts),
            .curves = parts}}};
}

Figure spectrum_figure(const std::string& path, const Names& channels, const Array& power,
                       const Grid& frequency, const Axis& shown, const Level& level,
                       const std::optional<Range>& levels) {
  const auto [part, grid] = part_on(shown, power, frequency);
  const std::vector<Curve> curves = curves_of(decibels(part), grid, channels);
  return {"Spectrum of " + title_of(path),
          {{.x = shown,
            .y = within(axis_around(level.label, level.unit, curves, 180), levels),
            .curves = curves}}};
}

SpectrogramPicture::SpectrogramPicture(const Grid& frequency, std::int64_t bins,
                                       const PlotView& view)
    : frequency_(frequency),
      shown_(frequency_axis(frequency, bins, view, 0.5)),
      levels_(view.decibels),
      pools_early_(bins > rows + 1) {}

Array SpectrogramPicture::in_rows(const Array& power) const {
  std::vector<double> edges(rows + 1);
  for (std::int64_t k = 0; k <= rows; ++k) {
    edges[k] =
        (value_at(shown_, static_cast<double>(k) / rows) - frequency_.first) / frequency_.step;
  }
  return most_between(power, array(edges, {.device = power.device()}));
}

void SpectrogramPicture::add(const Array& power) {
  power_.add(pools_early_ ? in_rows(power) : power);
}

Figure SpectrogramPicture::figure(const std::string& path, const Names& channels, const Grid& time,
                                  const Level& level) const {
  const Array levels = 10 * log10(pools_early_ ? power_.values() : in_rows(power_.values()));
  const double top = highest(levels);
  // The noise floor is put near the dark end.
  const double floor = percentile(maximum(finite_or(levels, -infinity), -1e4), 20).item<double>();
  const Axis bar = std::isfinite(top)
                       ? Axis{level.label, level.unit, std::clamp(floor, top - 90, top - 20), top}
                       : Axis{level.label, level.unit, -90, 0};
  Figure figure{"Spectrogram of " + title_of(path), {}};
  for (int k = 0; k < std::ssize(channels); ++k) {
    figure.panels.push_back({.x = axis_over("Time", power_.centres(time), levels.shape()[0], 0.5),
                             .y = shown_,
                             .caption = channels[k],
                             .heat_map = flip(transpose(levels(Slice{}, k)), 0),
                             .colour_bar = within(bar, levels_)});
  }
  return figure;
}

Figure peak_figure(const std::string& title, const Names& channels, const Array& correlation,
                   const Grid& lag, const std::string& label, const std::vector<double>& peaks) {
  std::vector<double> rules;
  double earliest = infinity;
  double latest = -infinity;
  for (const double peak : peaks) {
    if (std::isnan(peak)) continue;
    rules.push_back(lag.at(peak));
    earliest = std::min(earliest, peak);
    latest = std::max(latest, peak);
  }
  const auto panel = [&](std::int64_t first, std::int64_t end, const std::string& caption) {
    const Array part = slice(correlation, {first, end});
    const Grid grid{lag.at(static_cast<double>(first)), lag.step, lag.unit};
    const std::vector<Curve> curves = curves_of(part, grid, channels);
    return Panel{.x = axis_over("Lag", grid, part.shape()[1]),
                 .y = axis_around(label, "", curves),
                 .caption = caption,
                 .curves = curves};
  };
  Figure figure{title, {panel(0, correlation.shape()[1], "All lags")}};
  if (rules.empty()) return figure;
  constexpr std::int64_t reach = 60;
  figure.panels.push_back(panel(std::max<std::int64_t>(std::llround(earliest) - reach, 0),
                                std::llround(latest) + reach + 1, "Near the peak"));
  figure.panels.back().rules = rules;
  return figure;
}

}  // namespace cisoid::cli
