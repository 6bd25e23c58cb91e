#include "plot/image_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cisoid/cisoid.hpp"
#include "cisoid/quantiles.hpp"
#include "plot/pooling.hpp"

namespace cisoid::cli {
namespace {

// Axes for an array's pixels, the first of which has its centre at `first`.
Panel panel_over(const Array& pixels, const std::string& across, const std::string& down,
                 Point first = {0, 0}) {
  const auto rows = static_cast<double>(pixels.shape()[0]);
  const auto columns = static_cast<double>(pixels.shape()[1]);
  return {.x = {across, "px", first.x - 0.5, first.x + columns - 0.5},
          .y = {down, "px", first.y + rows - 0.5, first.y - 0.5},
          .has_square_pixels = true};
}

void add_heat_map(Panel& panel, const Array& values, const std::string& label, Point peak) {
  const Array finite = finite_or(values, 0);
  panel.heat_map = values;
  panel.colour_bar = {label, "", min(finite).item<double>(), max(finite).item<double>()};
  panel.rings = {peak};
}

}  // namespace

Figure surface_figure(const std::string& title, const Array& correlation, const std::string& label,
                      Point first, Point peak) {
  Panel panel = panel_over(correlation, "Shift right", "Shift down", first);
  add_heat_map(panel, correlation, label, peak);
  panel.caption =
      fmt::format("The ring is at {:.6g} px down, {:.6g} px right",
                  std::round(peak.y * 100) / 100 + 0, std::round(peak.x * 100) / 100 + 0);
  return {title, {panel}};
}

Figure match_figure(const std::string& title, const Array& image, const Shape& pattern,
                    const Array& scores, Point corner) {
  Panel found = panel_over(image, "Column", "Row");
  found.caption = "The best match";
  found.photograph = image;
  const Point edge{corner.x - 0.5, corner.y - 0.5};
  found.rectangles = {
      {edge, {edge.x + static_cast<double>(pattern[1]), edge.y + static_cast<double>(pattern[0])}}};
  Panel map = panel_over(scores, "Column", "Row");
  map.caption = "The score of each top left corner";
  add_heat_map(map, scores, "Correlation coefficient", corner);
  return {title, {found, map}, true};
}

Figure flow_figure(const std::string& title, const Array& image, const FlowField& flow) {
  const auto y = flow.y.to_vector<double>();
  const auto x = flow.x.to_vector<double>();
  const auto down = flow.down.to_vector<double>();
  const auto right = flow.right.to_vector<double>();
  const auto valid = flow.valid.to_vector<bool>();
  Panel panel = panel_over(image, "x", "y");
  panel.photograph = image;

  // Any closer, arrows could not be told apart.
  const double least_gap = std::max(static_cast<double>(image.shape()[0]) / 60,
                                    static_cast<double>(image.shape()[1]) / 80);
  const double gap = x.size() > 1 ? x[1] - x[0] : y.size() > 1 ? y[1] - y[0] : x[0];
  const auto every = static_cast<std::size_t>(std::ceil(least_gap / gap));
  std::vector<double> lengths;
  for (std::size_t row = 0; row < y.size(); row += every) {
    for (std::size_t column = 0; column < x.size(); column += every) {
      const std::size_t k = row * x.size() + column;
      if (valid[k]) {
        panel.arrows.push_back({{x[column], y[row]}, {right[k], down[k]}});
        lengths.push_back(std::hypot(right[k], down[k]));
      } else {
        panel.crosses.push_back({x[column], y[row]});
      }
    }
  }
  // A few wrong vectors pass the median test, and must not set the scale, nor must mere rounding.
  const double longest =
      lengths.empty()
          ? 1
          : std::max(0.1, percentile(array(lengths, {.device = Device::cpu()}), 99).item<double>());
  panel.colour_bar = {"Displacement", "px", 0, longest};
  panel.arrow_scale = 0.95 * gap * static_cast<double>(every) / longest;
  panel.caption =
      fmt::format("Arrows are {:.3g} times as long as the displacements", panel.arrow_scale);
  if (every > 1) panel.caption += fmt::format("; 1 row and column in {}", every);
  if (!panel.crosses.empty()) panel.caption += "; crosses are not valid";
  return {title, {panel}};
}

}  // namespace cisoid::cli
