// The method of Du, Kibbe and Lin. The device computes the transform, one width at a time, and the
// host joins its maxima into ridges.
#include "cisoid/peaks_cwt.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cisoid/convolution.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "core/interrupt.hpp"
#include "ops/operands.hpp"
#include "signal/peaks/peak_checks.hpp"
#include "signal/peaks/sliding_percentile.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "find_peaks_cwt";

void check_arguments(const Array& x, const std::vector<double>& widths,
                     const FindPeaksCwtOptions& options) {
  if (graph::is_tracing()) {
    core::fail<TraceError>(function, "its steps depend on the data; call it outside fuse");
  }
  signal::check_real_line(function, "vector", x);
  if (widths.empty()) core::fail(function, "widths is empty; give one or more");
  for (const double width : widths) {
    if (width > 0 && std::isfinite(width)) continue;
    core::fail(function, "widths holds {}, but each must be positive and finite", width);
  }
  if (options.max_distances && options.max_distances->size() < widths.size()) {
    core::fail(function, "max_distances has {} values, but there are {} widths",
               options.max_distances->size(), widths.size());
  }
  if (!(options.noise_perc >= 0 && options.noise_perc <= 100)) {
    core::fail(function, "noise_perc is {}, but must be from 0 to 100", options.noise_perc);
  }
  if (options.window_size && !(*options.window_size >= 1)) {
    core::fail(function, "window_size is {}, but must be 1 or more", *options.window_size);
  }
}

// The second derivative of a Gaussian, negated and of unit energy.
Array ricker(double points, double width) {
  const double peak = 2 / std::sqrt(3 * width * std::sqrt(std::numbers::pi));
  std::vector<double> values(static_cast<std::size_t>(std::ceil(points)));
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double t = (static_cast<double>(k) - (points - 1) / 2) / width;
    values[k] = peak * (1 - t * t) * std::exp(-t * t / 2);
  }
  return array(values, {.device = Device::cpu()});
}

// By direct sums, since the rounding of an FFT would put maxima all over a flat stretch.
std::vector<double> transform_row(const Array& x, double width, const Wavelet& given) {
  const double points = std::min(10 * width, static_cast<double>(x.size()));
  const Array wavelet = given ? given(points, width) : ricker(points, width);
  signal::check_real_line(function, "the wavelet", wavelet);
  if (wavelet.size() == 0) core::fail(function, "the wavelet of width {} is empty", width);
  const Array taps = flip(ops::as_type(wavelet, float64)).to(x.device());
  return convolve(x, taps, {.mode = "same", .method = "direct"}).to_vector<double>();
}

struct Ridge {
  std::int64_t peak;        // The first maximum to join it in its latest row,
  double value;             // and the transform's value there.
  std::int64_t end = peak;  // The last to join it.
  std::int64_t length = 1;
  std::int64_t gap = 0;  // The rows since then.
};

// Each maximum of the row joins the ridge that was nearest before this row, or starts one. Of two
// that are as near, it takes the older. The ridges are in the order of their starts.
void extend_ridges(std::vector<Ridge>& ridges, const std::vector<double>& row, double farthest) {
  std::vector<std::pair<std::int64_t, std::size_t>> ends;
  for (Ridge& ridge : ridges) {
    ++ridge.gap;
    ends.emplace_back(ridge.end, ends.size());
  }
  std::ranges::sort(ends);
  const auto position = [](const auto& end) { return end.first; };
  ends.erase(std::ranges::unique(ends, {}, position).begin(), ends.end());

  auto nearest = ends.begin();
  for (std::int64_t i = 1; i + 1 < std::ssize(row); ++i) {
    if (!(row[i] > row[i - 1] && row[i] > row[i + 1])) continue;
    const auto rank = [i](auto end) { return std::pair(std::abs(end->first - i), end->second); };
    while (ends.end() - nearest > 1 && rank(nearest + 1) < rank(nearest)) ++nearest;
    if (ends.empty() || !(static_cast<double>(rank(nearest).first) <= farthest)) {
      ridges.push_back({i, row[i]});
    } else {
      Ridge& ridge = ridges[nearest->second];
      if (ridge.gap != 0) ridge = {i, row[i], i, ridge.length};
      ridge.end = i;
      ++ridge.length;
    }
  }
}

// The peaks that stand out from the noise of the transform's first row, in order.
std::vector<std::int64_t> above_noise(std::vector<Ridge> ridges, const std::vector<double>& row,
                                      const FindPeaksCwtOptions& options) {
  const auto n = static_cast<double>(row.size());
  const auto window =
      static_cast<std::int64_t>(std::min(options.window_size.value_or(std::ceil(n / 20)), 2 * n));
  std::ranges::sort(ridges, {}, &Ridge::peak);
  signal::SlidingPercentile percentile(row);
  std::vector<std::int64_t> peaks;
  for (const Ridge& ridge : ridges) {
    const std::int64_t first = ridge.peak - window / 2;
    const double noise =
        percentile.of(std::max<std::int64_t>(first, 0),
                      std::min<std::int64_t>(first + window, std::ssize(row)), options.noise_perc);
    if (!(std::abs(ridge.value / noise) < options.min_snr)) peaks.push_back(ridge.peak);
  }
  return peaks;
}

}  // namespace

Array find_peaks_cwt(const Array& vector, const std::vector<double>& widths,
                     const FindPeaksCwtOptions& options) {
  check_arguments(vector, widths, options);
  if (vector.size() < 3) return zeros({0}, {int64, vector.device()});
  const Array x = ops::as_type(vector, float64);
  const double longest_gap = options.gap_thresh.value_or(std::ceil(widths.front()));
  const double shortest = options.min_length.value_or(static_cast<double>(widths.size()) / 4);

  std::vector<Ridge> growing;
  std::vector<Ridge> long_enough;
  std::vector<double> row;
  for (std::size_t k = widths.size(); k-- > 0;) {
    core::poll_interrupt();
    row = transform_row(x, widths[k], options.wavelet);
    extend_ridges(growing, row,
                  options.max_distances ? (*options.max_distances)[k] : widths[k] / 4);
    const auto has_ended = [&](const Ridge& ridge) {
      return k == 0 || static_cast<double>(ridge.gap) > longest_gap;
    };
    for (const Ridge& ridge : growing) {
      if (has_ended(ridge) && static_cast<double>(ridge.length) >= shortest)
        long_enough.push_back(ridge);
    }
    std::erase_if(growing, has_ended);
  }
  return array(above_noise(std::move(long_enough), row, options), {.device = vector.device()});
}

}  // namespace cisoid
