// Cutting a signal into segments and transforming each: what the estimates of a spectrum share.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "cisoid/spectra.hpp"
#include "core/cache.hpp"
#include "signal/spectra/taper.hpp"

namespace cisoid::signal {

// The step from one segment to the next. Refuses an overlap of a whole segment or more.
std::int64_t check_hop(std::string_view function, std::int64_t nperseg, std::int64_t noverlap);

// Refuses a transform that is shorter than a segment.
std::int64_t check_nfft(std::string_view function, std::int64_t nperseg, std::int64_t nfft);

class Segments {
 public:
  // Checks the options for signals on x's device that are `length` long and computed as `dtype`. By
  // default, segments overlap by their length over `overlap_divisor`. `options` must outlive this.
  Segments(std::string_view function, const WelchOptions& options, const Array& x,
           std::int64_t length, DType dtype, std::int64_t overlap_divisor = 2);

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

  // Runs `body` as a formula, unless a user's function detrends, since that may read values.
  [[nodiscard]] Array compute(const std::function<Array()>& body) const;
  // The same, for a body that depends only on x, the options and the key.
  [[nodiscard]] Array compute(core::Key key, const Array& x,
                              const std::function<Array()>& body) const;

 private:
  [[nodiscard]] Array detrended(const Array& rows) const;
  [[nodiscard]] Array weights() const;

  std::string_view function_;
  const WelchOptions& options_;
  DType dtype_;
  DType sample_type_;
  Device device_;
  std::int64_t nperseg_;
  Taper taper_;
  std::int64_t nfft_;
  std::int64_t hop_;
  bool onesided_;
};

}  // namespace cisoid::signal
