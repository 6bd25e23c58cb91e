// What a plot shows, in the units of its data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cisoid/array.hpp"
#include "grid.hpp"

namespace cisoid::cli {

// More would not be legible.
inline constexpr int max_plotted_channels = 4;

struct Axis {
  std::string label;
  std::string unit;
  double from = 0;  // At the left, or at the bottom.
  double to = 1;
  bool is_logarithmic = false;
};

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

struct Point {
  double x;
  double y;
};

// A line, or a band where each point stands for many values. What is not finite leaves a gap.
struct Curve {
  Grid x;
  Array low;
  Array high = low;
  std::string name{};  // For the legend.
};

struct Arrow {
  Point at;
  Point change;
};

struct Rectangle {
  Point corner;
  Point opposite;
};

struct Panel {
  Axis x;
  Axis y;
  std::string caption{};
  bool has_square_pixels = false;
  bool has_unit_circle =
      false;  // It is the complex plane, where rings are zeros and crosses poles.

  // These fill the panel, with their first row at the top.
  std::optional<Array> photograph{};
  std::optional<Array> heat_map{};
  std::optional<Axis> colour_bar{};  // Of the heat map, or of the arrows' lengths.

  std::vector<Curve> curves{};
  std::vector<Arrow> arrows{};
  double arrow_scale = 1;
  std::vector<Rectangle> rectangles{};
  std::vector<Point> rings{};
  std::vector<Point> crosses{};
  std::vector<double> rules{};  // Upright lines, at these values of x.
};

struct Figure {
  std::string title;  // Any bytes, as are captions and names.
  std::vector<Panel> panels;
  bool is_side_by_side = false;
};

enum class PictureType { png, svg };

// The bytes of a file.
std::string draw(const Figure& figure, PictureType type);

// A file's name for a title, without its folders.
inline std::string title_of(const std::string& path) {
  return path == "-" ? "standard input" : path.substr(path.rfind('/') + 1);
}

}  // namespace cisoid::cli
