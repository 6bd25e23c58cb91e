#include "signal/measure/pyramid.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/layout.hpp"

namespace cisoid::signal {
namespace {

// A coarser scale finds the shift to about a tenth of its pixel, which must be under half of ours.
constexpr std::int64_t largest_step = 4;

// The weighted mean of term(0) to term(count - 1), by a triangle or evenly.
template <typename Term>
Array weighted_mean(std::int64_t count, bool is_triangle, const Term& term) {
  const auto weight = [&](std::int64_t k) {
    return static_cast<double>(2 * std::min(k, count - 1 - k) + 1);
  };
  Array total = term(0);
  double weights = 1;
  for (std::int64_t k = 1; k < count; ++k) {
    total = total + (is_triangle ? term(k) * weight(k) : term(k));
    weights += is_triangle ? weight(k) : 1;
  }
  return total * (1 / weights);
}

// The k-th pixel of every bin.
Array members(const Array& x, int axis, Bins bins, std::int64_t k) {
  const std::int64_t last = k + (bins.count(x.shape()[axis]) - 1) * bins.step;
  return slice(x, {k, last + 1, bins.step}, axis);
}

Array binned(const Frames& frames, int axis, Bins bins) {
  return frames.each([&](const Array& x) {
    return weighted_mean(bins.width, bins.width > bins.step,
                         [&](std::int64_t k) { return members(x, axis, bins, k); });
  });
}

Array binned_differences(const Frames& frames, int axis, Bins bins) {
  return frames.each([&](const Array& x) {
    return weighted_mean(bins.width - 1, bins.width > bins.step, [&](std::int64_t k) {
      return abs(members(x, axis, bins, k + 1) - members(x, axis, bins, k));
    });
  });
}

}  // namespace

Binning Pyramid::to_coarsest(std::size_t scale) const {
  Binning all;
  for (; scale < binnings.size(); ++scale) {
    for (const int k : {0, 1}) {
      all[k] = {all[k].step * binnings[scale][k].step, all[k].reach(binnings[scale][k].width)};
    }
  }
  return all;
}

Pyramid build_pyramid(const Frames& frames, std::int64_t longest_side) {
  Pyramid pyramid = {{frames}, {}, {}};
  Frames x = frames;
  while (std::max(x.shape()[2], x.shape()[3]) > longest_side) {
    Binning binning;
    for (const int axis : {2, 3}) {
      const std::int64_t wanted = core::ceil_div(x.shape()[axis], longest_side);
      if (wanted == 1) continue;
      // A box loses a star's place within it, and folds fine patterns into coarse ones. Triangles
      // that overlap do neither, but cost twice as much, so only an axis's last bins are those.
      const std::int64_t step = std::min(wanted, largest_step);
      const Bins bins = binning[axis - 2] = {step, step == wanted ? 2 * step : step};
      pyramid.texture = pyramid.texture ? binned(Frames(*pyramid.texture), axis, bins)
                                        : binned_differences(x, axis, bins);
      x = Frames(binned(x, axis, bins));
    }
    pyramid.scales.push_back(x);
    pyramid.binnings.push_back(binning);
  }
  // The coarsest scale is read as one array, several times.
  pyramid.scales.back() = Frames(x.stacked());
  return pyramid;
}

}  // namespace cisoid::signal
