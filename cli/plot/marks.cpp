#include "plot/marks.hpp"

#include "cisoid/cisoid.hpp"
#include "cisoid/quantiles.hpp"
#include "plot/axes.hpp"
#include "plot/pooling.hpp"
#include "plot/ticks.hpp"

namespace cisoid::cli {
namespace {

class Painter {
 public:
  Painter(Canvas& canvas, const Panel& panel, const Box& box)
      : canvas_(canvas), panel_(panel), box_(box) {}

  void paint() {
    if (panel_.photograph) photograph(*panel_.photograph);
    if (panel_.heat_map) {
      const Axis& range = *panel_.colour_bar;
      raster(fitted(*panel_.heat_map, -infinity, Pool::most), range, heat);
    }
    for (std::size_t k = 0; k < panel_.curves.size(); ++k) {
      curve(panel_.curves[k], curve_inks[k % curve_inks.size()]);
    }
    for (const Arrow& each : panel_.arrows) arrow(each);
    for (const auto& [a, b] : panel_.rectangles) {
      canvas_.line({place(a), place({b.x, a.y}), place(b), place({a.x, b.y}), place(a)}, marker_ink,
                   2);
    }
    const bool shows_roots = panel_.has_unit_circle;
    if (shows_roots) canvas_.ring(place({0, 0}), place({1, 0}).x - place({0, 0}).x, grey(0.55), 1);
    for (const Point centre : panel_.rings) {
      canvas_.ring(place(centre), shows_roots ? 5 : 9, shows_roots ? curve_inks[0] : marker_ink,
                   1.8);
    }
    for (const Point centre : panel_.crosses) {
      const auto [x, y] = place(centre);
      const double arm = shows_roots ? 4.5 : 3;
      canvas_.line({{x - arm, y - arm}, {x + arm, y + arm}}, marker_ink, 1.3);
      canvas_.line({{x - arm, y + arm}, {x + arm, y - arm}}, marker_ink, 1.3);
    }
    for (const double x : panel_.rules) {
      canvas_.line({place({x, panel_.y.from}), place({x, panel_.y.to})}, marker_ink, 1.2);
    }
  }

 private:
  // Cairo's coordinates are fixed-point, so a far point is brought nearer.
  [[nodiscard]] Point place(Point value) const {
    const auto share = [](const Axis& axis, double x) {
      return std::clamp(share_of(axis, x), -100.0, 100.0);
    };
    return {box_.left + box_.width * share(panel_.x, value.x),
            box_.bottom() - box_.height * share(panel_.y, value.y)};
  }

  [[nodiscard]] Array fitted(const Array& x, double filler, Pool pool) const {
    const Array values = finite_or(is_inexact(x.dtype()) ? x : astype(x, float32), filler);
    // The axis that shrinks goes first, or a long, thin array would grow huge on the way.
    if (x.shape()[0] > box_.height) {
      return resized(resized(values, 0, box_.height, pool), 1, box_.width, pool);
    }
    return resized(resized(values, 1, box_.width, pool), 0, box_.height, pool);
  }

  void raster(const Array& values, const Axis& range, Palette palette) {
    constexpr int levels = 128;
    std::vector<std::uint32_t> table(levels);
    for (int k = 0; k < levels; ++k) table[k] = palette((k + 0.5) / levels).packed();
    const Array shares = (astype(values, float64) - range.from) / (range.to - range.from);
    const Array indices = astype(clip(finite_or(shares, 0) * levels, 0, levels - 1), int64);
    const Array colours = take(array(table, {.device = values.device()}), indices);
    canvas_.pixels(box_, colours.to_vector<std::uint32_t>());
  }

  // A few hot pixels must not darken the rest.
  void photograph(const Array& pixels) {
    const Array values = fitted(pixels, 0, Pool::mean);
    const auto ends = percentile(values, std::vector{0.1, 99.9}).to_vector<double>();
    raster(values, with_extent({"", "", ends[0], ends[1]}),
           panel_.arrows.empty() ? grey : dim_grey);
  }

  // On a logarithmic axis each octave is pooled by itself, so that the low ones keep their detail.
  void curve(const Curve& whole, Colour colour) {
    if (!panel_.x.is_logarithmic) return pooled_curve(whole, colour);
    for (std::int64_t first = 0; first < whole.low.size(); first = 2 * first + 16) {
      const Slice part{first, 2 * first + 17};
      pooled_curve({{whole.x.at(static_cast<double>(first)), whole.x.step},
                    whole.low[part],
                    whole.high[part]},
                   colour);
    }
  }

  void pooled_curve(Curve shown, Colour colour) {
    if (const std::int64_t count = shown.low.size(); count > Maxima::capacity) {
      const double each = static_cast<double>(count) / box_.width;
      shown = {{shown.x.at((each - 1) / 2), shown.x.step * each},
               resized(finite_or(shown.low, infinity), 0, box_.width, Pool::least),
               resized(finite_or(shown.high, -infinity), 0, box_.width, Pool::most)};
    }
    const auto low = shown.low.to_vector<double>();
    const auto high = shown.high.to_vector<double>();
    std::vector<Point> lower;
    std::vector<Point> upper;
    for (std::size_t k = 0; k <= low.size(); ++k) {
      if (k < low.size() && std::isfinite(low[k]) && std::isfinite(high[k])) {
        const double x = shown.x.at(static_cast<double>(k));
        lower.push_back(place({x, low[k]}));
        upper.push_back(place({x, high[k]}));
      } else if (!upper.empty()) {
        if (low != high || upper.size() == 1) {
          upper.insert(upper.end(), lower.rbegin(), lower.rend());
          canvas_.polygon(upper, colour);
        }
        canvas_.line(upper, colour, 1.4);
        lower.clear();
        upper.clear();
      }
    }
  }

  // Its middle lies on its point.
  void arrow(const Arrow& arrow) {
    const auto along = [&](double share) {
      const double times = share * panel_.arrow_scale;
      return place({arrow.at.x + times * arrow.change.x, arrow.at.y + times * arrow.change.y});
    };
    const Colour colour = palette_of(panel_)(
        share_of(*panel_.colour_bar, std::hypot(arrow.change.x, arrow.change.y)));
    const Point tail = along(-0.5);
    const Point tip = along(0.5);
    const double length = std::hypot(tip.x - tail.x, tip.y - tail.y);
    const double head = std::min(0.5, std::max(0.3, 5 / (length + 1e-9)));  // Of the length.
    const Point neck = along(0.5 - head);
    const Point barb{0.45 * (tip.y - neck.y), 0.45 * (neck.x - tip.x)};
    canvas_.line({tail, neck}, colour, 1.6);
    canvas_.polygon({tip, {neck.x + barb.x, neck.y + barb.y}, {neck.x - barb.x, neck.y - barb.y}},
                    colour);
  }

  Canvas& canvas_;
  const Panel& panel_;
  Box box_;
};

}  // namespace

void draw_marks(Canvas& canvas, const Panel& panel, const Box& box) {
  canvas.clip(box);
  Painter(canvas, panel, box).paint();
  canvas.clip({});
}

Palette palette_of(const Panel& panel) { return panel.heat_map ? heat : bright_heat; }

}  // namespace cisoid::cli
