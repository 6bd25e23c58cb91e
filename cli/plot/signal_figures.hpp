// The figures of signals. Each shows as many channels as it has names for.
#pragma once

#include "plot/axes.hpp"
#include "plot/pooling.hpp"

namespace cisoid::cli {

using Names = std::vector<std::string>;

// The outline of a stream of real samples.
struct Trace {
  Maxima highs;
  Maxima negated_lows;

  // Takes (samples, channels).
  void add(const Array& block);
  [[nodiscard]] Curve curve(const Grid& time, int channel, const std::string& name) const;
};

Figure envelope_figure(const std::string& path, const Names& channels, const Trace& signal,
                       const Trace& envelope, const Grid& time, const std::string& unit);

// What a spectrum's values are, in decibels.
struct Level {
  std::string label;
  std::string unit;
};

// `power` is (channels, bins).
Figure spectrum_figure(const std::string& path, const Names& channels, const Array& power,
                       const Grid& frequency, const Axis& shown, const Level& level,
                       const std::optional<Range>& levels);

// Gathers a spectrogram's picture as its segments pass, in bounded memory.
class SpectrogramPicture {
 public:
  SpectrogramPicture(const Grid& frequency, std::int64_t bins, const PlotView& view);

  // Takes (segments, channels, bins).
  void add(const Array& power);
  [[nodiscard]] Figure figure(const std::string& path, const Names& channels, const Grid& time,
                              const Level& level) const;

 private:
  static constexpr std::int64_t rows = 1024;

  [[nodiscard]] Array in_rows(const Array& power) const;

  Grid frequency_;
  Axis shown_;
  std::optional<Range> levels_;
  bool pools_early_;  // Few bins are cheaper to keep than their rows.
  Maxima power_;
};

// Lags from so many samples: in seconds, if there is a rate.
inline Grid lags_from(double first, std::optional<double> rate) {
  const double step = 1 / rate.value_or(1);
  return {first * step, step, rate ? "s" : "samples"};
}

// `correlation` is (channels, lags). A second panel looks closely at the lags of `peaks`, which
// count from the first.
Figure peak_figure(const std::string& title, const Names& channels, const Array& correlation,
                   const Grid& lag, const std::string& label, const std::vector<double>& peaks);

}  // namespace cisoid::cli
