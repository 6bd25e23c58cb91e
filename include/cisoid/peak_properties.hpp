// Measures of peaks whose positions are known. x is real and 1-D. `peaks` is a 1-D array of integer
// positions in it, in any order, on x's device or the CPU.
//
// Results are on x's device. The positions are checked there, so these wait for the device, and
// throw TraceError inside fuse. Bad arguments throw std::invalid_argument.
#pragma once

#include <optional>

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct PeakProminencesOptions {
  std::optional<double> wlen{};  ///< Look for bases within this many samples about the peak.
};

struct PeakProminences {
  Array prominences;  ///< float64.
  Array left_bases;   ///< int64.
  Array right_bases;
};

/// Each peak's height above its higher base, as scipy.signal.peak_prominences. A base is the lowest
/// point before the next higher one. Warns if a prominence is 0.
///
///     peak_prominences(array({0, 2, 1, 4, 0}), array({1, 3})).prominences  // [1, 4]
[[nodiscard]] PeakProminences peak_prominences(const Array& x, const Array& peaks,
                                               const PeakProminencesOptions& options = {});

struct PeakWidthsOptions {
  Number rel_height = 0.5;  ///< Measure the width this share of the prominence down.
  std::optional<PeakProminences> prominence_data{};  ///< Default: measured here, with `wlen`.
  std::optional<double> wlen{};
};

/// All are float64.
struct PeakWidths {
  Array widths;  ///< In samples.
  Array width_heights;
  Array left_ips;  ///< Where straight lines through the samples come down to that height.
  Array right_ips;
};

/// Each peak's width, as scipy.signal.peak_widths. It ends at the bases. Warns if a width is 0.
///
///     peak_widths(array({0, 2, 4, 0}), array({2})).widths  // [1.5]
[[nodiscard]] PeakWidths peak_widths(const Array& x, const Array& peaks,
                                     const PeakWidthsOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
