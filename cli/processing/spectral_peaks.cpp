#include "processing/spectral_peaks.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "cisoid/cisoid.hpp"
#include "plot/pooling.hpp"

namespace cisoid::cli {
namespace {

// Of the parabola through three levels. Beside a tone that fills one bin there is only rounding.
double vertex(double below, double top, double above) {
  const double offset = std::log(above / below) / (2 * std::log(top / above * (top / below)));
  const double beside = std::max(below, above);
  return std::isfinite(offset) && beside > 1e-6 * top && beside <= top ? offset : 0;
}

}  // namespace

void SpectralPeaks::add(const Array& power, std::int64_t first) {
  const Array values = finite_or(power, 0);
  const std::int64_t channels = values.shape()[0];
  const std::int64_t segments = values.shape()[1];
  const std::int64_t bins = values.shape()[2];
  const Device device = values.device();
  if (first == 0) below_ = top_ = above_ = segment_ = zeros({}, {values.dtype(), device});
  const auto merge = fuse([&](const Array& flat, const Array& best) {
    const Array starts =
        (arange(channels, {int64, device})(Slice{}, newaxis) * segments + best) * bins;
    const Array k = arange(bins, {int64, device});
    const auto at = [&](const Array& bin) {
      return take(flat, starts + bin, {.mode = TakeMode::clip});
    };
    const Array top = at(k);
    const Array is_stronger = top > top_;
    return std::tuple(where(is_stronger, at(where(k == 0, bins, k) - 1), below_),
                      where(is_stronger, top, top_),
                      where(is_stronger, at(where(k == bins - 1, -1, k) + 1), above_),
                      where(is_stronger, best + first, astype(segment_, int64)));
  });
  std::tie(below_, top_, above_, segment_) = merge(ravel(values), argmax(values, {1}));
}

std::vector<SpectralPeak> SpectralPeaks::find(const Search& search) const {
  const Array top = astype(top_, float64);
  const std::int64_t channels = top.shape()[0];
  const std::int64_t bins = top.shape()[1];
  // By the triangle inequality, the rest of the signal has at least a bin's amplitude less the
  // offset's. So under any window, the offset cannot make a peak of that difference.
  Array rest = sqrt(top);
  std::vector<double> avoids_offset(channels);
  if (search.offset_power) {
    const Array offset = sqrt(astype(finite_or(*search.offset_power, 0), float64));
    const Array most = max(offset, {.axis = 1, .keepdims = true});
    // A weaker one may be only a slow tone's part of a cycle.
    const Array is_strong = 4 * most > max(rest, {.axis = 1, .keepdims = true});
    const double rounding = search.is_single ? 1e-6 : 1e-13;
    rest = where(is_strong, rest - offset - rounding * (most + 10 * offset), rest);
    avoids_offset = is_strong.to_vector<double>();
  }
  const Array best = argmax(rest, {1});
  const auto at_best = [places = arange(channels, {int64, top.device()}) * bins + best](
                           const Array& x) { return take(x, places).to_vector<double>(); };
  const std::vector<double> amplitudes = at_best(rest);
  const std::vector<double> below = at_best(below_);
  const std::vector<double> power = at_best(top);
  const std::vector<double> above = at_best(above_);
  const std::vector<double> segments = at_best(segment_);
  const auto best_bins = best.to_vector<std::int64_t>();

  // Any less has lost its digits to underflow.
  const double least_power =
      search.is_single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  std::vector<SpectralPeak> peaks(channels);
  for (std::int64_t k = 0; k < channels; ++k) {
    peaks[k].avoids_offset = avoids_offset[k] != 0;
    if (amplitudes[k] <= 0 || power[k] < least_power) continue;
    const std::int64_t bin = best_bins[k];
    const bool has_neighbours = search.wraps || (bin > 0 && bin < bins - 1);
    double place =
        static_cast<double>(bin) + (has_neighbours ? vertex(below[k], power[k], above[k]) : 0);
    // What lies below minus half the rate is just below plus half.
    if (place < 0 && bins % 2 == 0) place += static_cast<double>(bins);
    peaks[k] = {power[k], place, segments[k], peaks[k].avoids_offset};
  }
  return peaks;
}

}  // namespace cisoid::cli
