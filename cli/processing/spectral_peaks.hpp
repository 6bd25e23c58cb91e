// The strongest bin of each channel, among the spectra of a stream's segments.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::cli {

struct SpectralPeak {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  double power = 0;      // If there is no peak.
  double bin = unknown;  // Interpolated.
  double segment = unknown;
  bool avoids_offset = false;  // The constant offset was strong, and so was left out of the search.
};

class SpectralPeaks {
 public:
  // `power` is (channels, segments, bins), of the segments from `first`.
  void add(const Array& power, std::int64_t first);

  struct Search {
    bool is_single;  // The precision that the power was computed in.
    bool wraps;      // Whether the last bin is next to the first.
    // What the signal's mean alone gives, as (channels, bins), if that is not to be a peak.
    std::optional<Array> offset_power;
  };
  [[nodiscard]] std::vector<SpectralPeak> find(const Search& search) const;

 private:
  // For each channel and bin: the power below it, in it and above it in the segment where it was
  // strongest, and that segment. The offset is known only at the end, so no bin can be dropped.
  Array below_;
  Array top_;
  Array above_;
  Array segment_;
};

}  // namespace cisoid::cli
