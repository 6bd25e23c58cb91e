#include "cisoid/peaks.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "cisoid/extrema.hpp"
#include "cisoid/peak_properties.hpp"
#include "cisoid/peaks_cwt.hpp"
#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;

std::vector<std::int64_t> positions(const Array& x, const FindPeaksOptions& options = {}) {
  return find_peaks(x, options).peaks.to_vector<std::int64_t>();
}

struct Flank {
  std::int64_t base;
  double crossing;
};

// Both by a walk outwards from the peak.
Flank flank(const std::vector<double>& x, std::int64_t peak, int step, int reach, double level) {
  std::int64_t base = peak;
  for (std::int64_t i = peak;
       i >= 0 && i < std::ssize(x) && std::abs(i - peak) <= reach && x[i] <= x[peak]; i += step) {
    if (x[i] < x[base]) base = i;
  }
  std::int64_t i = peak;
  while (i != base && x[i] > level) i += step;
  return {base, i - (x[i] < level ? step * (level - x[i]) / (x[i - step] - x[i]) : 0)};
}

CISOID_DEVICE_SUITE(FindPeaks);

TEST_P(FindPeaks, TakesTheMiddleOfAFlatTopAndNeverAnEnd) {
  const Array x = make({5, 0, 2, 2, 2, 2, 1, 1, 3, 3, 4, 0, 6, 6}, int16, device());
  const auto [peaks, properties] = find_peaks(x, {.plateau_size = PeakBounds()});
  EXPECT_EQ(peaks.device(), device());
  expect_values(peaks, {3, 10});
  expect_values(properties.at("left_edges"), {2, 10});
  expect_values(properties.at("right_edges"), {5, 10});
  EXPECT_THAT(positions(x, {.plateau_size = 2}), ElementsAre(3));
  EXPECT_THAT(positions(make({0, 1, NAN, 1, 0, 2, 0}, float32, device())), ElementsAre(5));
  for (const std::int64_t n : {0, 1, 2, 3}) {
    const FoundPeaks none = find_peaks(x[Slice{0, n}], {1, 1, 1, 1, 1});
    EXPECT_EQ(none.peaks.shape(), Shape{0});
    EXPECT_EQ(none.properties.size(), 10);
  }
}

TEST_P(FindPeaks, AppliesEachCondition) {
  const Array x = make({0, 2, 1, 4, 0, 3, 2.5, 5, 0}, float32, device());
  EXPECT_THAT(positions(x, {.height = 3}), ElementsAre(3, 5, 7));
  EXPECT_THAT(positions(x, {.height = PeakBounds({}, 3)}), ElementsAre(1, 5));
  EXPECT_THAT(positions(x, {.height = arange(9, {.device = device()})}), ElementsAre(1, 3));
  EXPECT_THAT(positions(x, {.threshold = PeakBounds(1, 4)}), ElementsAre(1, 3));
  EXPECT_THAT(positions(x, {.distance = 2}), ElementsAre(1, 3, 5, 7));
  EXPECT_THAT(positions(x, {.distance = 2.1}), ElementsAre(3, 7));
  EXPECT_THAT(positions(x, {.distance = 5}), ElementsAre(1, 7));
  EXPECT_THAT(positions(x, {.prominence = 1}), ElementsAre(1, 3, 7));
  EXPECT_THAT(positions(x, {.width = 1.2}), ElementsAre(7));
}

TEST_P(FindPeaks, MeasuresMatchAWalkFromEachPeak) {
  Draws draws(6);
  for (int trial = 0; trial < (device().is_cpu() ? 30 : 4); ++trial) {
    SCOPED_TRACE(trial);
    // Whole numbers make ties, and the highest draws become NaN.
    const Array drawn =
        draws.view({draws.between(100, trial % 3 == 0 ? 9000 : 300)}, float64, device());
    const Array x = where(drawn > (trial % 2 == 0 ? 3.5 : 2), NAN, rint(cumsum(drawn)));
    const int reach = draws.one_of({1, 4, 100, 10000});
    const double share = draws.one_of({0.0, 0.5, 1.0, 1.5});
    const std::vector<double> samples = x.to_vector<double>();

    const FoundPeaks found =
        find_peaks(x, {.width = PeakBounds(), .wlen = 2 * reach + 1, .rel_height = share});

    std::map<std::string, Values> expected;
    ASSERT_GT(found.peaks.size(), 0);
    for (const std::int64_t peak : found.peaks.to_vector<std::int64_t>()) {
      const auto base = [&](int step) { return flank(samples, peak, step, reach, 0).base; };
      const double prominence = samples[peak] - std::max(samples[base(-1)], samples[base(1)]);
      const double level = samples[peak] - share * prominence;
      expected["left_bases"].emplace_back(base(-1));
      expected["right_bases"].emplace_back(base(1));
      expected["prominences"].emplace_back(prominence);
      expected["left_ips"].emplace_back(flank(samples, peak, -1, reach, level).crossing);
      expected["right_ips"].emplace_back(flank(samples, peak, 1, reach, level).crossing);
    }
    for (const auto& [name, values] : expected) expect_values(found.properties.at(name), values);
  }
}

TEST_P(FindPeaks, DistanceRemovesFromTheHighestDown) {
  Draws draws(7);
  for (int trial = 0; trial < (device().is_cpu() ? 60 : 8); ++trial) {
    SCOPED_TRACE(trial);
    // A slope makes long chains, in which each peak's fate decides the next one's.
    const std::int64_t n = trial == 0 ? 40'000 : draws.between(3, 600);
    const Array slopes = abs(arange(n, {float64, device()}) - draws.between(0, n));
    const Array x =
        rint(2 * draws.view({n}, float64, device()) + draws.one_of({0.0, 0.5, -0.5}) * slopes);
    const std::int64_t distance = draws.one_of({3, 4, 9, 100});
    const std::vector<double> samples = x.to_vector<double>();

    std::vector<std::int64_t> lowest_first = positions(x);
    std::ranges::stable_sort(lowest_first, {}, [&](std::int64_t peak) { return samples[peak]; });
    std::set<std::int64_t> kept;
    for (const std::int64_t peak : lowest_first | std::views::reverse) {
      if (kept.upper_bound(peak - distance) == kept.lower_bound(peak + distance)) kept.insert(peak);
    }

    EXPECT_EQ(positions(x, {.distance = distance}), std::vector(kept.begin(), kept.end()));
  }
}

TEST_P(FindPeaks, RidgesOfAWaveletTransformEndAtThePeaks) {
  const Array t = arange(400, {float64, device()});
  const Array x = exp(-square((t - 100) / 4)) + exp(-square((t - 250) / 9)) / 2;
  const std::vector<double> widths = {1, 2, 3, 4, 5, 6};
  EXPECT_EQ(find_peaks_cwt(x, widths).device(), device());
  const Wavelet smoothing = [&](double, double) { return make({1, 2, 1}, float64, device()); };
  expect_values(find_peaks_cwt(x, widths, {.wavelet = smoothing}), {100, 250});
  EXPECT_EQ(find_peaks_cwt(x, widths, {.wavelet = smoothing, .min_length = 7}).size(), 0);
  using Invalid = std::invalid_argument;
  EXPECT_ERROR(find_peaks_cwt(x, {1, 0}), Invalid, "find_peaks_cwt: widths holds 0");
  EXPECT_ERROR(find_peaks_cwt(x, widths, {.max_distances = {{1.0}}}), Invalid,
               "there are 6 widths");
  EXPECT_ERROR(find_peaks_cwt(x, widths, {.noise_perc = 101}), Invalid, "noise_perc is 101");
}

TEST_P(FindPeaks, MeasuresPositionsInAnyOrder) {
  const Array x = make({0, 2, 1, 4, 0}, float32, device());
  const Array peaks = make({3, 1, 3}, int8, device());
  const PeakProminences data = peak_prominences(x, peaks);
  expect_values(data.prominences, {4, 1, 4});
  expect_values(data.right_bases, {4, 2, 4});
  expect_values(peak_widths(x, peaks, {.prominence_data = data}).widths, {7.0 / 6, 0.75, 7.0 / 6});
  using Invalid = std::invalid_argument;
  EXPECT_ERROR(peak_prominences(x, peaks + 2), Invalid, "peaks holds 5");
  EXPECT_ERROR(peak_widths(x, peaks + 1, {.prominence_data = {{peaks, peaks, peaks}}}), Invalid,
               "between its bases");
  EXPECT_ERROR(peak_widths(x, x), DTypeError, "must hold integers");
}

TEST_P(FindPeaks, MeasuresPeaksWhoseBasesAreAllFarAway) {
  const std::int64_t n = 1001;
  const Array k = arange(n, {.device = device()});
  const Array peaks = k[Slice{1, -1, 2}];
  const Array x =
      where(k == n - 1, 0, k + 2 * (k % 2));  // Ever higher peaks, from 0 and back to it.
  PeakProminences data = peak_prominences(x, peaks);
  EXPECT_EQ(values_of(data.left_bases), Values(peaks.size()));
  data.prominences =
      x[Slice{1, -1, 2}] - 1.5;  // The line from x[0] = 0 to x[1] = 3 has 1.5 midway.
  expect_values(peak_widths(x, peaks, {.rel_height = 1, .prominence_data = data}).left_ips,
                Values(peaks.size(), 0.5));
}

TEST_P(FindPeaks, RelativeExtremaPassEveryNeighbour) {
  const std::int64_t n = 97;
  const Array x = Draws(3).view({n}, int8, device());
  const std::vector<int> samples = x.to_vector<int>();
  for (const int order : {1, 3, 200}) {
    Values maxima;
    Values minima;
    for (std::int64_t i = 0; i < n; ++i) {
      bool is_above = true;
      bool is_lowest = true;
      for (std::int64_t j = i - order; j <= i + order; ++j) {
        is_above &= j == i || samples[i] > samples[std::clamp<std::int64_t>(j, 0, n - 1)];
        is_lowest &= samples[i] <= samples[(j + 3 * n) % n];
      }
      if (is_above) maxima.emplace_back(i);
      if (is_lowest) minima.emplace_back(i);
    }
    EXPECT_EQ(values_of(argrelmax(x, {.order = order})[0]), maxima);
    EXPECT_EQ(values_of(argrelextrema(x, "less_equal", {.order = order, .mode = "wrap"})[0]),
              minima);
  }
  EXPECT_ERROR(argrelmin(x, {.order = 0}), std::invalid_argument, "argrelmin: order is 0");
}

TEST_P(FindPeaks, RefusesBadArguments) {
  using Invalid = std::invalid_argument;
  const Array x = noise({6}, float32, device());
  EXPECT_ERROR(find_peaks(reshape(x, {2, 3})), Invalid, "1-D");
  EXPECT_ERROR(find_peaks(astype(x, complex64)), DTypeError, "find_peaks");
  EXPECT_ERROR(find_peaks(x, {.height = x[Slice{1}]}), Invalid, "height has shape (5,)");
  EXPECT_ERROR(find_peaks(x, {.distance = 0.5}), Invalid, "distance is 0.5");
  EXPECT_ERROR(find_peaks(x, {.wlen = 1}), Invalid, "wlen is 1");
  EXPECT_ERROR(find_peaks(x, {.rel_height = NAN}), Invalid, "rel_height is nan");
  EXPECT_ERROR(fuse([](const Array& y) { return find_peaks(y).peaks; })(x), TraceError,
               "find_peaks");
}

}  // namespace
}  // namespace cisoid::test
