// What `spectrum` and `spectrogram` share.
#pragma once

#include "cisoid/spectra.hpp"
#include "io/segments.hpp"
#include "plot/signal_figures.hpp"
#include "processing/spectral_peaks.hpp"
#include "run.hpp"

namespace cisoid::cli {

Declarations spectral_options(const std::string& plotted, Segments::Default usual);

class SpectralAnalysis {
  Run& run_;
  Window window_;  // A bad one is refused before the input is opened.

 public:
  SpectralAnalysis(Run& run, Segments::Default usual);

  // As Segments::next.
  std::optional<Array> next();

  // Calls welch or spectrogram. The bins, on axis 1, are put in rising order.
  template <typename Options, typename Result>
  Array power(Result (*estimate)(const Array&, const Options&), const Array& samples) const {
    const Options options{.fs = input->info().rate.value_or(1),
                          .window = window_,
                          .nperseg = segments.length(),
                          .noverlap = segments.overlap(),
                          .detrend = Choice<Trend>(detrend_),
                          .return_onesided = !is_two_sided_,
                          .scaling = scaling_};
    return checked(samples,
                   naming(input->path(), [&] { return estimate(samples, options).values; }));
  }

  // Once the input has ended. A spectrogram gives its segments' times.
  void report(const SpectralPeaks& strongest, const std::optional<Grid>& time = {}) const;

  std::shared_ptr<Input> input;
  Segments segments;
  std::int64_t bins;
  Grid frequency;
  Level level{"Power", "dB"};

 private:
  [[nodiscard]] Array checked(const Array& samples, const Array& power) const;
  // Its frequency, and that in words.
  [[nodiscard]] std::pair<double, std::string> place_of(const SpectralPeak& peak) const;

  bool is_two_sided_;
  std::string detrend_;
  std::string scaling_;
  std::optional<Array> sums_;  // Of each channel's samples, if their mean is reported apart.
};

}  // namespace cisoid::cli
