// Cutting a signal into segments and transforming each: what the estimates of a spectrum share.
#pragma once

#include <cstdint>
#include <string_view>

#include "cisoid/spectra.hpp"
#include "graph/run/prepared.hpp"
#include "signal/spectra/taper.hpp"

namespace cisoid::signal {

// The step from one segment to the next. Refuses an overlap of a whole segment or more.
std::int64_t check_hop(std::string_view function, std::int64_t nperseg, std::int64_t noverlap);

// Refuses a transform that is shorter than a segment.
std::int64_t check_nfft(std::string_view function, std::int64_t nperseg, std::int64_t nfft);

// All that the segments of a signal depend on.
struct Segmenting {
  std::string_view function;
  WelchOptions options;
  std::int64_t length;               // Of the signal.
  DType dtype;                       // That it is computed in.
  std::int64_t overlap_divisor = 2;  // By default, segments overlap by their length over this.
};

class Segments {
 public:
  // Checks the options for signals on x's device, and warns if they are shorter than a segment.
  Segments(Segmenting how, const Array& x);

  [[nodiscard]] const WelchOptions& options() const { return how_.options; }
  [[nodiscard]] DType dtype() const { return how_.dtype; }
  [[nodiscard]] bool is_onesided() const { return onesided_; }
  [[nodiscard]] std::int64_t nperseg() const { return nperseg_; }
  [[nodiscard]] std::int64_t hop() const { return hop_; }
  // The whole segments in a signal of this length.
  [[nodiscard]] std::int64_t count(std::int64_t length) const;
  [[nodiscard]] Array frequencies() const;

  // Signals on the last axis give the scaled transforms of their detrended, windowed segments,
  // as (..., segments, bins).
  [[nodiscard]] Array spectra(const Array& rows) const;
  // The mean over the segments of those transforms' squared magnitudes, in double precision.
  [[nodiscard]] Array mean_powers(const Array& rows) const;
  // Whether each bin stands for its mirror image too.
  [[nodiscard]] Array is_doubled() const;
  // Products of two spectra, with those bins doubled.
  [[nodiscard]] Array folded(const Array& products) const;
  // The samples in floating point, as the trend is found and removed.
  [[nodiscard]] Array samples(const Array& rows) const;

  // body(*this, extra, x, others...) as graph::prepared does it, so it can have no captures. A
  // user's function that detrends may read values, and then there is no formula.
  template <typename Body, typename Extra, typename... Arrays>
  [[nodiscard]] Array compute(Body body, const Extra& extra, const Array& x,
                              const Arrays&... others) const {
    if (options().detrend.index() != 0) return body(*this, extra, x, others...);
    struct Parameters {
      Segmenting how;
      Extra extra;
    };
    const auto formula = [](const Parameters& all, const Array& x, const Arrays&... others) {
      return Body()(Segments(all.how, x, Quiet()), all.extra, x, others...);
    };
    return graph::prepared(formula, Parameters{how_, extra}, x, others...);
  }

 private:
  struct Quiet {};
  Segments(Segmenting how, const Array& x, Quiet /*quiet*/);

  [[nodiscard]] bool centres_in_transform() const;
  [[nodiscard]] Array detrended(const Array& rows) const;
  // Two real segments as the parts of each complex one.
  [[nodiscard]] Array detrended_pairs(const Array& rows) const;
  [[nodiscard]] Array weights() const;

  Segmenting how_;
  DType sample_type_;
  Device device_;
  std::int64_t nperseg_;
  Taper taper_;
  std::int64_t nfft_;
  std::int64_t hop_;
  bool onesided_;
};

}  // namespace cisoid::signal
