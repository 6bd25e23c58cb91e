#include "plot/canvas.hpp"

#include <cairo-svg.h>

#include <numbers>
#include <numeric>

#include "failure.hpp"
#include "text.hpp"

namespace cisoid::cli {
namespace {

cairo_status_t append(void* file, const unsigned char* bytes, unsigned count) {
  static_cast<std::string*>(file)->append(bytes, bytes + count);
  return CAIRO_STATUS_SUCCESS;
}

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) fail("cannot draw: {}", cairo_status_to_string(status));
}

std::string joined(const std::vector<std::string>& characters) {
  return std::accumulate(characters.begin(), characters.end(), std::string());
}

}  // namespace

Canvas::Canvas(PictureType type, int width, int height)
    : type_(type),
      surface_(type == PictureType::svg
                   ? cairo_svg_surface_create_for_stream(append, &file_, width, height)
                   : cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height),
               cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
  if (type == PictureType::svg) {
    cairo_svg_surface_set_document_unit(surface_.get(), CAIRO_SVG_UNIT_PX);
  }
  cairo_set_source_rgb(pen_.get(), paper.red, paper.green, paper.blue);
  cairo_paint(pen_.get());
  cairo_set_line_join(pen_.get(), CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap(pen_.get(), CAIRO_LINE_CAP_ROUND);
  cairo_select_font_face(pen_.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         CAIRO_FONT_WEIGHT_NORMAL);
  // The desktop's settings may colour the edges of letters to suit one screen.
  cairo_font_options_t* const options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(pen_.get(), options);
  cairo_font_options_destroy(options);
}

void Canvas::trace(const std::vector<Point>& points, Colour colour) {
  cairo_set_source_rgba(pen_.get(), colour.red, colour.green, colour.blue, colour.opacity);
  cairo_new_path(pen_.get());
  for (const Point point : points) cairo_line_to(pen_.get(), point.x, point.y);
}

void Canvas::line(const std::vector<Point>& points, Colour colour, double thickness) {
  trace(points, colour);
  cairo_set_line_width(pen_.get(), thickness);
  cairo_stroke(pen_.get());
}

void Canvas::polygon(const std::vector<Point>& corners, Colour colour) {
  trace(corners, colour);
  cairo_fill(pen_.get());
}

void Canvas::ring(Point centre, double radius, Colour colour, double thickness) {
  trace({}, colour);
  cairo_arc(pen_.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_set_line_width(pen_.get(), thickness);
  cairo_stroke(pen_.get());
}

void Canvas::pixels(const Box& box, std::vector<std::uint32_t> colours) {
  cairo_surface_t* const image =
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(colours.data()),
                                          CAIRO_FORMAT_RGB24, box.width, box.height, 4 * box.width);
  cairo_set_source_surface(pen_.get(), image, box.left, box.top);
  cairo_paint(pen_.get());
  trace({}, ink);
  cairo_surface_finish(image);  // Whatever still needs the pixels copies them now.
  cairo_surface_destroy(image);
}

// One bad byte would make Cairo refuse the whole page, so it judges each character first.
std::vector<std::string> Canvas::characters_of(const std::string& bytes) const {
  const auto is_valid = [&](const std::string& character) {
    cairo_glyph_t* glyphs = nullptr;
    int count = 0;
    const cairo_status_t status =
        cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(pen_.get()), 0, 0, character.c_str(),
                                         -1, &glyphs, &count, nullptr, nullptr, nullptr);
    cairo_glyph_free(glyphs);
    return status == CAIRO_STATUS_SUCCESS;
  };
  constexpr std::size_t max_length = 4;
  constexpr std::size_t max_bytes = 600;  // Two names of files. A table's header has no limit.
  const std::string text = printable(bytes.substr(0, max_bytes));
  std::vector<std::string> characters;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t length = 1;
    while (length <= max_length && !is_valid(text.substr(at, length))) ++length;
    characters.push_back(length <= max_length ? text.substr(at, length) : "?");
    at += characters.back().size();
  }
  return characters;
}

double Canvas::width_of(const std::string& text) const {
  cairo_text_extents_t extents{};
  cairo_text_extents(pen_.get(), text.c_str(), &extents);
  return extents.x_advance;
}

double Canvas::text(const std::string& bytes, Point at, const TextStyle& style) {
  cairo_save(pen_.get());
  cairo_set_font_size(pen_.get(), style.size);
  std::vector<std::string> characters = characters_of(bytes);
  while (style.room && characters.size() > 1 && width_of(joined(characters)) > *style.room) {
    characters.erase(characters.begin() + std::ssize(characters) / 2);
    characters[characters.size() / 2] = "…";
  }
  const std::string text = joined(characters);
  const double width = width_of(text);
  trace({}, ink);
  cairo_translate(pen_.get(), std::round(at.x), std::round(at.y));
  if (style.runs_upwards) cairo_rotate(pen_.get(), -std::numbers::pi / 2);
  // The point is level with the middle of a digit.
  cairo_move_to(pen_.get(), std::round(-style.anchor * width), std::round(0.36 * style.size));
  cairo_show_text(pen_.get(), text.c_str());
  cairo_restore(pen_.get());
  return width;
}

void Canvas::clip(const std::optional<Box>& box) {
  cairo_reset_clip(pen_.get());
  if (!box) return;
  cairo_new_path(pen_.get());
  cairo_rectangle(pen_.get(), box->left, box->top, box->width, box->height);
  cairo_clip(pen_.get());
}

std::string Canvas::finish(const std::string& title) {
  check(cairo_status(pen_.get()));
  if (type_ == PictureType::png) {
    check(cairo_surface_write_to_png_stream(surface_.get(), append, &file_));
    return file_;
  }
  std::string escaped;
  for (const std::string& c : characters_of(title)) {
    escaped += c == "<" ? "&lt;" : c == ">" ? "&gt;" : c == "&" ? "&amp;" : c;
  }
  cairo_surface_finish(surface_.get());
  check(cairo_surface_status(surface_.get()));
  return file_.insert(file_.find('>', file_.find("<svg")) + 1, "\n<title>" + escaped + "</title>");
}

}  // namespace cisoid::cli
