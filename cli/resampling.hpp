// The ratio and the filters of `resample`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/windows.hpp"

namespace cisoid::cli {

struct Ratio {
  std::int64_t up = 1;
  std::int64_t down = 1;

  [[nodiscard]] Ratio in_lowest_terms() const;
  [[nodiscard]] std::int64_t outputs_for(std::int64_t samples) const;
};

// to / from in lowest terms, if both are at most 2^20.
std::optional<Ratio> rate_ratio(double to, double from);

struct ResamplingStage {
  Ratio ratio;  // In lowest terms.
  std::variant<Window, Array> window;
  std::int64_t numtaps = 0;
};

// One stage or two, or none if the rate stays. `quality` is standard, high or best; the last works
// in double precision, whatever the samples are.
std::vector<ResamplingStage> resampling_stages(const std::string& quality, Ratio ratio,
                                               bool is_single);

}  // namespace cisoid::cli
