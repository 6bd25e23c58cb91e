// A page to draw on through Cairo, in pixels from its top left corner.
#pragma once

#include <cairo.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plot/colours.hpp"
#include "plot/figure.hpp"

namespace cisoid::cli {

struct Box {
  int left;
  int top;
  int width;
  int height;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
};

struct TextStyle {
  double anchor = 0.5;  // The share of the text that comes before the point.
  double size = 14;
  bool runs_upwards = false;
  std::optional<double> room{};  // A longer text loses its middle.
};

class Canvas {
 public:
  Canvas(PictureType type, int width, int height);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  void line(const std::vector<Point>& points, Colour colour, double thickness = 1);
  void polygon(const std::vector<Point>& corners, Colour colour);
  void ring(Point centre, double radius, Colour colour, double thickness);
  // One packed colour for each of the box's pixels.
  void pixels(const Box& box, std::vector<std::uint32_t> colours);
  // Takes any bytes. Returns the width.
  double text(const std::string& bytes, Point at, const TextStyle& style = {});

  // Confines drawing to a box, or with none frees it.
  void clip(const std::optional<Box>& box);

  // The file's bytes. SVG keeps the title as text too, for searches and screen readers.
  std::string finish(const std::string& title);

 private:
  void trace(const std::vector<Point>& points, Colour colour);
  [[nodiscard]] std::vector<std::string> characters_of(const std::string& bytes) const;
  [[nodiscard]] double width_of(const std::string& text) const;

  PictureType type_;
  std::string file_;
  std::shared_ptr<cairo_surface_t> surface_;
  std::shared_ptr<cairo_t> pen_;
};

}  // namespace cisoid::cli
