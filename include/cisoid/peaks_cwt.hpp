#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// Gives a real 1-D wavelet of a width. It should have `points` samples, rounded up.
using Wavelet = std::function<Array(double points, double width)>;

struct FindPeaksCwtOptions {
  Wavelet wavelet{};  ///< Default: Ricker's.
  /// For each width, how far a maximum may lie from the ridge that it joins. Default: width / 4.
  std::optional<std::vector<double>> max_distances{};
  /// How many widths in a row a ridge may skip. Default: the first width, rounded up.
  std::optional<double> gap_thresh{};
  /// The fewest maxima on a ridge. Default: a quarter of the number of widths.
  std::optional<double> min_length{};
  Number min_snr = 1;
  Number noise_perc = 10;  ///< The noise is this percentile of the first width's transform.
  /// The samples about a peak in which the noise is measured. Default: a twentieth of all.
  std::optional<double> window_size{};
};

/// The ascending int64 positions of a real 1-D signal's peaks, as scipy.signal.find_peaks_cwt. It
/// follows the maxima of a wavelet transform from the last width to the first, and keeps the ends
/// of the ridges that are long enough and stand above the noise.
///
/// The result is on the signal's device. This waits for the device, and throws TraceError inside
/// fuse. Bad arguments throw std::invalid_argument.
///
///     find_peaks_cwt(sin(arange(63) * 0.05), {1, 2, 3, 4})  // [32]
[[nodiscard]] Array find_peaks_cwt(const Array& vector, const std::vector<double>& widths,
                                   const FindPeaksCwtOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
