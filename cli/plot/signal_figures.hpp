// The figures of signals. Each shows as many channels as it has names for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plot/figure.hpp"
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

Figure response_figure(const Array& taps, std::optional<double> rate);

// What a spectrum's values are, in decibels.
struct Level {
  std::string label;
  std::string unit;
};

// `power` is (channels, bins).
Figure spectrum_figure(const std::string& path, const Names& channels, const Array& power,
                       const Grid& frequency, const Level& level);

// `power` holds (channels, bins) for each segment, where the bins may have been pooled.
Figure spectrogram_figure(const std::string& path, const Names& channels, const Maxima& power,
                          const Grid& time, const Grid& frequency, const Level& level);

// `correlation` is (channels, lags). A second panel looks closely at the lags of `peaks`, which
// count from the first.
Figure peak_figure(const std::string& title, const Names& channels, const Array& correlation,
                   const Grid& lag, const std::string& label, const std::vector<double>& peaks);

}  // namespace cisoid::cli
