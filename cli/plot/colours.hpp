#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace cisoid::cli {

struct Colour {
  double red;
  double green;
  double blue;
  double opacity = 1;

  [[nodiscard]] std::uint32_t packed() const {
    const auto byte = [](double x) { return static_cast<std::uint32_t>(std::lround(255 * x)); };
    return byte(red) << 16U | byte(green) << 8U | byte(blue);
  }
};

inline constexpr Colour paper{1, 1, 1};
inline constexpr Colour ink{0.13, 0.14, 0.17};
inline constexpr Colour faint_ink{0.89, 0.9, 0.92};
inline constexpr Colour marker_ink{0.95, 0.2, 0.2};
inline constexpr std::array<Colour, 4> curve_inks = {
    {{0.16, 0.42, 0.7}, {0.9, 0.5, 0.1}, {0.15, 0.6, 0.45}, {0.55, 0.35, 0.65}}};

// From night blue at 0, through teal, to cream at 1. Its lightness only rises, so that it keeps its
// order in grey and for colour-blind readers, and it has no red, which is left to markers.
inline Colour heat(double level) {
  constexpr std::array<Colour, 6> stops = {{{0.03, 0.04, 0.14},
                                            {0.12, 0.2, 0.5},
                                            {0.08, 0.47, 0.66},
                                            {0.2, 0.72, 0.6},
                                            {0.8, 0.85, 0.35},
                                            {1, 0.98, 0.84}}};
  const double position = std::clamp(level, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t k = std::min(static_cast<std::size_t>(position), stops.size() - 2);
  const auto mixed = [&](double Colour::* part) {
    return std::lerp(stops[k].*part, stops[k + 1].*part, position - static_cast<double>(k));
  };
  return {mixed(&Colour::red), mixed(&Colour::green), mixed(&Colour::blue)};
}

// The part of that which shows on a dark photograph.
inline Colour bright_heat(double level) { return heat(0.3 + 0.7 * std::clamp(level, 0.0, 1.0)); }

inline Colour grey(double level) { return {level, level, level}; }
// Dark enough for arrows to stand out, with its shadows lifted so that the scene still shows.
inline Colour dim_grey(double level) { return grey(0.34 * std::sqrt(level)); }

using Palette = Colour (*)(double);

}  // namespace cisoid::cli
