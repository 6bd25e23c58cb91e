// Places a figure's panels on the page, with their axes, legends and colour bars.
#include <algorithm>

#include "plot/canvas.hpp"
#include "plot/marks.hpp"
#include "plot/ticks.hpp"

namespace cisoid::cli {
namespace {

// In pixels.
constexpr int page_width = 1000;
constexpr int title_height = 40;
constexpr int caption_height = 26;
constexpr int x_axis_height = 56;
constexpr int label_width = 46;  // Of an upright axis, without its numbers.
constexpr int bar_gap = 16;
constexpr int bar_width = 16;
constexpr int tick_length = 5;
constexpr double tick_size = 13;

// A line one pixel thick is sharp only through the centres of pixels.
double sharp(double position) { return std::floor(position) + 0.5; }

double x_of(const Box& box, const Tick& tick) { return sharp(box.left + box.width * tick.share); }
double y_of(const Box& box, const Tick& tick) {
  return sharp(box.bottom() - box.height * tick.share);
}

int width_beside(const Axis& axis, int height) {
  return label_width + static_cast<int>(ticks_of(axis, height, true).text_width);
}

void draw_frame(Canvas& canvas, const Box& box) {
  const Point a{sharp(box.left), sharp(box.top)};
  const Point b{sharp(box.right()), sharp(box.bottom())};
  canvas.line({a, {b.x, a.y}, b, {a.x, b.y}, a}, ink);
}

// The side is -1 for the left, and 1 for the right.
void draw_upright_axis(Canvas& canvas, const Axis& axis, const Box& box, int side) {
  const Ticks ticks = ticks_of(axis, box.height, true);
  const double x = sharp(side < 0 ? box.left : box.right());
  for (const Tick& tick : ticks.marks) {
    const double y = y_of(box, tick);
    canvas.line({{x, y}, {x + side * tick_length, y}}, ink);
    canvas.text(tick.text, {x + side * (tick_length + 4), y}, {side < 0 ? 1.0 : 0.0, tick_size});
  }
  // A long label is set smaller, to stay beside its own panel.
  const double size =
      std::min(1.9 * (box.height + 20) / static_cast<double>(ticks.label.size()), 14.0);
  canvas.text(ticks.label, {x + side * (ticks.text_width + 26), box.top + box.height / 2.0},
              {.size = size, .runs_upwards = true});
}

void draw_colour_bar(Canvas& canvas, const Panel& panel, const Box& beside) {
  const Box box{beside.left + beside.width + bar_gap, beside.top, bar_width, beside.height};
  std::vector<std::uint32_t> colours;
  for (int row = 0; row < box.height; ++row) {
    const Colour colour = palette_of(panel)(1 - (row + 0.5) / box.height);
    colours.insert(colours.end(), box.width, colour.packed());
  }
  canvas.pixels(box, colours);
  draw_frame(canvas, box);
  draw_upright_axis(canvas, *panel.colour_bar, box, 1);
}

// The legend runs from the right, and the caption has the rest of the line.
void draw_heading(Canvas& canvas, const Panel& panel, const Box& box, double right_edge) {
  const double y = box.top - caption_height / 2.0;
  double x = box.right();
  for (std::size_t k = panel.curves.size(); k-- > 0;) {
    if (panel.curves[k].name.empty()) continue;
    x -= canvas.text(panel.curves[k].name, {x, y}, {.anchor = 1, .size = tick_size, .room = 110});
    canvas.line({{x - 24, y}, {x - 8, y}}, curve_inks[k % curve_inks.size()], 3);
    x -= 42;
  }
  const double room = (x == box.right() ? right_edge : x) - box.left;
  canvas.text(panel.caption, {sharp(box.left), y}, {.anchor = 0, .size = tick_size, .room = room});
}

void draw_panel(Canvas& canvas, const Panel& panel, const Box& box) {
  const Ticks ticks = ticks_of(panel.x, box.width, false);
  for (const Tick& tick : ticks.marks) {
    canvas.line({{x_of(box, tick), sharp(box.top)}, {x_of(box, tick), box.bottom()}}, faint_ink);
  }
  for (const Tick& tick : ticks_of(panel.y, box.height, true).marks) {
    canvas.line({{sharp(box.left), y_of(box, tick)}, {box.right(), y_of(box, tick)}}, faint_ink);
  }
  draw_marks(canvas, panel, box);
  draw_frame(canvas, box);
  for (const Tick& tick : ticks.marks) {
    const double x = x_of(box, tick);
    canvas.line({{x, sharp(box.bottom())}, {x, box.bottom() + tick_length}}, ink);
    if (x + ticks.text_width / 2 > page_width) continue;
    canvas.text(tick.text, {x, box.bottom() + 16}, {.size = tick_size});
  }
  canvas.text(ticks.label, {box.left + box.width / 2.0, box.bottom() + 38});
  draw_upright_axis(canvas, panel.y, box, -1);
  if (panel.colour_bar) draw_colour_bar(canvas, panel, box);
}

// The largest box within `room` that shows an image's pixels square, unless it is a sliver.
Box fitted(const Panel& panel, const Box& room) {
  constexpr int least_side = 140;
  const double aspect = std::abs((panel.x.to - panel.x.from) / (panel.y.to - panel.y.from));
  const double width = std::min<double>(room.width, room.height * aspect);
  Box box = room;
  box.width = std::max(static_cast<int>(width), least_side);
  box.height = std::max(static_cast<int>(width / aspect), least_side);
  box.left += (room.width - box.width) / 2;
  return box;
}

// Every panel has the same margins, so that they line up.
std::vector<Box> boxes_of(const std::vector<Panel>& panels, bool is_side_by_side) {
  const int count = static_cast<int>(panels.size());
  const int cell = is_side_by_side ? page_width / count : page_width;
  const int height = panels.front().has_square_pixels ? 640 : count == 1 ? 380 : 200;
  int left = 0;
  int right = 30;
  for (const Panel& panel : panels) {
    left = std::max(left, width_beside(panel.y, height));
    if (!panel.colour_bar) continue;
    right = std::max(right, bar_gap + bar_width + width_beside(*panel.colour_bar, height));
  }
  // Side by side, only the last has a colour bar, so the panels share the room that it takes.
  const int width = cell - left - (is_side_by_side ? (right + 10) / count : right);
  std::vector<Box> boxes;
  for (const Panel& panel : panels) {
    const int k = static_cast<int>(boxes.size());
    const int above = is_side_by_side || k == 0
                          ? title_height
                          : boxes[k - 1].top + boxes[k - 1].height + x_axis_height;
    const Box room{left + (is_side_by_side ? k * (width + left + 10) : 0), above + caption_height,
                   width, panel.has_unit_circle ? 440 : height};
    boxes.push_back(panel.has_square_pixels ? fitted(panel, room) : room);
  }
  return boxes;
}

}  // namespace

std::string draw(const Figure& figure, PictureType type) {
  std::vector<Panel> panels = figure.panels;
  for (Panel& panel : panels) {
    panel.x = with_extent(panel.x);
    panel.y = with_extent(panel.y);
    if (panel.colour_bar) panel.colour_bar = with_extent(*panel.colour_bar);
  }
  const std::vector<Box> boxes = boxes_of(panels, figure.is_side_by_side);
  const int bottom = static_cast<int>(std::ranges::max(boxes, {}, &Box::bottom).bottom());

  Canvas canvas(type, page_width, bottom + x_axis_height);
  canvas.text(figure.title, {page_width / 2.0, 24}, {.size = 17, .room = page_width - 40});
  for (std::size_t k = 0; k < panels.size(); ++k) {
    draw_panel(canvas, panels[k], boxes[k]);
    const bool has_neighbour = figure.is_side_by_side && k + 1 < panels.size();
    draw_heading(canvas, panels[k], boxes[k],
                 (has_neighbour ? boxes[k + 1].left : page_width) - 10);
  }
  return canvas.finish(figure.title);
}

}  // namespace cisoid::cli
