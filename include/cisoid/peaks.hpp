#pragma once

#include <concepts>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// The least and the most that a peak's property may be, both included. Each is a real number, or
/// an array with a bound for each of x's samples.
///
///     .height = 0.5    .height = PeakBounds(1, 2)    .height = PeakBounds({}, 2)
struct PeakBounds {
  /// No bounds: the property is only measured.
  PeakBounds() = default;
  template <std::convertible_to<Operand> T>
  PeakBounds(const T& least) : min{least} {}
  PeakBounds(std::optional<Operand> least, std::optional<Operand> most)
      : min{std::move(least)}, max{std::move(most)} {}

  std::optional<Operand> min;
  std::optional<Operand> max;
};

struct FindPeaksOptions {
  std::optional<PeakBounds> height{};
  std::optional<PeakBounds> threshold{};  ///< The drop to each neighbouring sample.
  /// In samples, 1 or more. From the highest down, each peak removes those that are nearer.
  std::optional<double> distance{};
  /// The height above the higher base. A base is the lowest point before the next higher one.
  std::optional<PeakBounds> prominence{};
  std::optional<PeakBounds> width{};  ///< In samples.
  std::optional<double> wlen{};       ///< Look for bases within this many samples about the peak.
  Number rel_height = 0.5;            ///< Measure the width this share of the prominence down.
  std::optional<PeakBounds> plateau_size{};  ///< The samples in a flat top.
};

struct FoundPeaks {
  Array peaks;  ///< int64 positions, ascending. A flat top's is its middle, rounded down.
  /// What the conditions measured, under SciPy's names, such as "prominences".
  std::map<std::string, Array> properties;
};

/// The local maxima of a real 1-D signal that meet every condition given, as
/// scipy.signal.find_peaks. The ends of x are never peaks, nor is a sample beside a NaN.
///
/// Results are on x's device. Their length depends on the data, so this waits for the device, and
/// throws TraceError inside fuse. Bad arguments throw std::invalid_argument.
///
///     find_peaks(array({0, 2, 1, 4, 0}), {.prominence = 2}).peaks  // [3]
[[nodiscard]] FoundPeaks find_peaks(const Array& x, const FindPeaksOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
