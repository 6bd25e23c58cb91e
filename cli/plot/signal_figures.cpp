#include "plot/signal_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cisoid/cisoid.hpp"
#include "cisoid/quantiles.hpp"
#include "plot/ticks.hpp"

namespace cisoid::cli {
namespace {

std::vector<Curve> curves_of(const Array& rows, const Grid& x, const Names& names) {
  std::vector<Curve> curves;
  curves.reserve(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    curves.push_back({.x = x, .low = rows[k], .name = names[k]});
  }
  return curves;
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
