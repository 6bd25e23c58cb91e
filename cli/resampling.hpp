// The ratio and the filter of `resample`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "cisoid/array.hpp"
#include "cisoid/windows.hpp"

namespace cisoid::cli {

struct Ratio {
  std::int64_t up = 1;
  std::int64_t down = 1;

  [[nodiscard]] Ratio in_lowest_terms() const;
};

// to / from in lowest terms, if both are at most 2^20.
std::optional<Ratio> rate_ratio(double to, double from);

struct ResamplingFilter {
  std::variant<Window, Array> window;
  std::int64_t numtaps = 0;
  bool widens = false;  // It works in double precision, whatever the samples are.
};

// `quality` is standard, high or best.
ResamplingFilter resampling_filter(const std::string& quality, Ratio ratio, bool is_single);

}  // namespace cisoid::cli
