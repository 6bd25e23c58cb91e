#pragma once

#include <optional>

namespace cisoid::cli {

struct Range {
  double low;
  double high;
};

// What a plot of levels against frequency is asked to show.
struct PlotView {
  std::optional<Range> frequencies{};
  std::optional<Range> decibels{};
  bool has_log_frequency = false;
};

}  // namespace cisoid::cli
