#include "plot/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cisoid::cli {
namespace {

double magnitude_of(const Axis& axis) { return std::max(std::abs(axis.from), std::abs(axis.to)); }

Axis with_prefix(const Axis& axis) {
  const auto in = [&](const char* unit, double size) {
    return Axis{axis.label, unit, axis.from / size, axis.to / size, axis.is_logarithmic};
  };
  const double largest = magnitude_of(axis);
  if (axis.unit == "Hz" && largest >= 2e9) return in("GHz", 1e9);
  if (axis.unit == "Hz" && largest >= 2e6) return in("MHz", 1e6);
  if (axis.unit == "Hz" && largest >= 2e3) return in("kHz", 1e3);
  if (axis.unit == "s" && largest < 5e-7) return in("ns", 1e-9);
  if (axis.unit == "s" && largest < 5e-4) return in("µs", 1e-6);
  if (axis.unit == "s" && largest < 0.5) return in("ms", 1e-3);
  return axis;
}

// The least of 1, 2 and 5 times a power of ten that is at least this.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::string label_of(const Axis& axis) {
  return axis.unit.empty() ? axis.label : axis.label + " (" + axis.unit + ")";
}

Ticks ticks_every(const Axis& axis, double step) {
  const int last_digit = static_cast<int>(std::floor(std::log10(step) + 0.01));
  const int first_digit = static_cast<int>(std::floor(std::log10(magnitude_of(axis))));
  const bool needs_exponent = last_digit > 5 || first_digit < -4;
  Ticks ticks{{}, label_of(axis), 0};
  const auto [low, high] = std::minmax(axis.from, axis.to);
  for (auto k = std::llround(std::ceil(low / step - 1e-6)); k <= high / step + 1e-6; ++k) {
    const double value = static_cast<double>(k) * step;
    const std::string text =
        !needs_exponent ? fmt::format("{:.{}f}", value, std::max(-last_digit, 0))
                        : fmt::format("{:.{}g}", value, std::max(first_digit - last_digit + 1, 1));
    ticks.text_width = std::max(ticks.text_width, 8.5 * static_cast<double>(text.size()));
    ticks.marks.push_back({share_of(axis, value), text});
  }
  return ticks;
}

// No one prefix suits many decades, so each mark has its own.
std::string decade_text(double value, const std::string& unit) {
  for (const auto& [size, prefix] : {std::pair(1e9, "G"), {1e6, "M"}, {1e3, "k"}}) {
    if (unit == "Hz" && value >= 0.999 * size) return fmt::format("{:g}{}", value / size, prefix);
  }
  return fmt::format("{:g}", value);
}

// At 1, 2 and 5 times each power of ten if they are `gap` pixels apart, or else at fewer.
Ticks decade_ticks(const Axis& axis, int pixels, double gap) {
  const double decades = gap / pixels * std::log10(axis.to / axis.from);
  const int stride = static_cast<int>(std::ceil(decades));
  Ticks ticks{{}, label_of(axis), 0};
  for (int k = static_cast<int>(std::floor(std::log10(axis.from))); k <= std::log10(axis.to) + 1e-9;
       ++k) {
    for (const double factor : {1, 2, 5}) {
      const double value = factor * std::pow(10, k);
      const double share = share_of(axis, value);
      if (k % stride != 0 || (factor > 1 && decades > 0.3) || std::abs(share - 0.5) > 0.500001)
        continue;
      ticks.marks.push_back({share, decade_text(value, axis.unit)});
      ticks.text_width =
          std::max(ticks.text_width, 8.5 * static_cast<double>(ticks.marks.back().text.size()));
    }
  }
  return ticks;
}

}  // namespace

Axis with_extent(Axis axis) {
  constexpr double huge = 1e300;
  if (std::isnan(axis.from) || std::isnan(axis.to)) axis.from = axis.to = 0;
  axis.from = std::clamp(axis.from, -huge, huge);
  axis.to = std::clamp(axis.to, -huge, huge);
  const double largest = magnitude_of(axis);
  if (std::abs(axis.to - axis.from) <= std::max(1e-14 * largest, 1 / huge)) {
    const double half = largest > 1 / huge ? largest / 10 : 1;
    axis.from -= half;
    axis.to += half;
  }
  return axis;
}

Ticks ticks_of(const Axis& axis, int pixels, bool is_upright) {
  if (axis.is_logarithmic && axis.to >= 8 * axis.from) {
    return decade_ticks(axis, pixels, is_upright ? 18 : 48);
  }
  const Axis scaled = with_prefix(axis);
  // A logarithmic axis is most crowded at its end.
  const double per_pixel = (axis.is_logarithmic ? scaled.to * std::log(scaled.to / scaled.from)
                                                : std::abs(scaled.to - scaled.from)) /
                           pixels;
  // Lengths in pixels start at 0, and positions half a pixel before a whole one.
  const bool counts = axis.unit == "samples" || (axis.unit == "px" && axis.from != 0);
  const auto spaced = [&](double gap) {
    return ticks_every(scaled, std::max(round_step(gap * per_pixel), counts ? 1.0 : 0.0));
  };
  return is_upright ? spaced(std::min(36, pixels / 4)) : spaced(spaced(60).text_width + 36);
}

}  // namespace cisoid::cli
