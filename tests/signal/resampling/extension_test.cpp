// What upfirdn and resample_poly take a signal to be beyond its ends, and resample's times.
#include <limits>

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using reference::Row;

CISOID_DEVICE_SUITE(Extensions);

// Sample k of the endless signal. Mirrors are applied one at a time.
Exact sample_at(const Row& x, std::int64_t k, Extension extension) {
  const std::int64_t n = std::ssize(x);
  if (k >= 0 && k < n) return x[k];
  const std::int64_t end = k < 0 ? 0 : n - 1;
  const std::int64_t outwards = k < 0 ? -1 : 1;
  const auto distance = static_cast<long double>(std::abs(k - end));
  const auto at = [&](std::int64_t other) { return sample_at(x, other, extension); };
  if (extension == Extension::constant) return 1.5;
  if (extension == Extension::wrap) return at(k - outwards * n);
  if (extension == Extension::symmetric) return at(2 * end + outwards - k);
  if (extension == Extension::antisymmetric) return -at(2 * end + outwards - k);
  if (extension == Extension::edge || n == 1) return x[end];
  if (extension == Extension::reflect) return at(2 * end - k);
  if (extension == Extension::antireflect) return 2.0L * x[end] - at(2 * end - k);
  if (extension == Extension::smooth) return x[end] + (x[end] - x[end - outwards]) * distance;
  return x[end] + (x[end] - x[n - 1 - end]) * (distance / (n - 1));
}

// At a rate of 3 / 2.
Row filtered(const Row& x, const Row& h, Extension extension, std::int64_t delay,
             std::int64_t count) {
  Row y(count);
  for (std::int64_t j = 0; j < count; ++j) {
    for (std::int64_t k = 0; k < std::ssize(h); ++k) {
      const std::int64_t position = 2 * j + delay - k;
      if (position % 3 == 0) y[j] += h[k] * sample_at(x, position / 3, extension);
    }
  }
  return y;
}

TEST_P(Extensions, MatchTheirDefinitions) {
  Draws draws(5);
  for (int index = 0; index <= static_cast<int>(Extension::line); ++index) {
    const auto extension = static_cast<Extension>(index);
    for (const std::int64_t n : {1, 3, 29}) {  // The filter spans several images of the first two.
      SCOPED_TRACE(testing::Message() << Choice(extension).name() << ' ' << n);
      const Array x = draws.view({n, 2}, n == 3 ? complex128 : float64, device());
      const Array h = noise({32}, float64, Device::cpu());
      const auto expected = [&](const Array& taps, std::int64_t delay, std::int64_t count) {
        return reference::map_rows(x, 0, [&](const Row& row) {
          return filtered(row, reference::Grid(taps).values, extension, delay, count);
        });
      };
      expect_matches(upfirdn(h, x, 3, 2, {0, extension, 1.5}), expected(h, 0, (3 * n + 30) / 2),
                     x.dtype());

      ResamplePolyOptions options{.window = h, .padtype = extension};
      if (extension == Extension::constant) options.cval = 1.5;
      expect_matches(resample_poly(x, 6, 4, options), expected(h * 3, 15, (3 * n + 1) / 2),
                     x.dtype());
    }
  }
}

TEST_P(Extensions, SubtractEachRowsStatistic) {
  const Array x = make({9, 1, 2, 4, 200, 0, 10, 50}, uint8, device(), Shape{2, 4});
  for (const auto& [padtype, levels] : {std::pair("mean", Values{4, 65}),
                                        {"median", {3, 30}},
                                        {"minimum", {1, 0}},
                                        {"maximum", {9, 200}}}) {
    const Array background = make(levels, float64, device(), Shape{2, 1});
    expect_matches(resample_poly(x, 3, 2, {.axis = 1, .padtype = padtype}),
                   resample_poly(x - background, 3, 2, {.axis = 1}) + background, float64);
  }
}

TEST_P(Extensions, FindTheExactMedianAtAnyScale) {
  for (const DType dtype : {float32, float64}) {
    // Taps of zero leave only the background.
    const auto median = [&](const Array& x) {
      const Array y =
          resample_poly(x, 1, 1000, {.window = zeros({1}, {dtype, device()}), .padtype = "median"});
      return y.item<double>();
    };
    const double tiny = dtype == float32 ? 0x1p-149 : 0x1p-1074;
    for (const double middle : {0.0, tiny, -3 * tiny, -0.375, 0x1.fffffep100}) {
      EXPECT_EQ(median(make({0x1p120, middle, -1e30, 0x1p110, -7}, dtype, device())), middle);
    }
    const Array x = noise({501}, dtype, device());
    std::vector<double> sorted = x.to_vector<double>();
    std::ranges::sort(sorted);
    EXPECT_EQ(median(x), sorted[250]);
    EXPECT_EQ(median(make({2, 7, 2, 1}, dtype, device())), 2);
    EXPECT_TRUE(std::isnan(
        median(make({1, std::numeric_limits<double>::quiet_NaN(), 3}, dtype, device()))));
  }
}

TEST_P(Extensions, MakeNoPaddedCopy) {
  const Array x = noise({1 << 18}, float32, device());
  for (const char* padtype : {"reflect", "line", "mean"}) {
    EXPECT_LT(
        peak_over_result(device(), [&] { return resample_poly(x, 2, 3, {.padtype = padtype}); }),
        1.5)
        << padtype;
  }
}

TEST_P(Extensions, RefuseWhatTheyCannotDo) {
  const Array x = noise({4}, float64, device());
  EXPECT_ERROR(upfirdn(x, x, 1, 1, {.mode = "mean"}), std::invalid_argument,
               "only for resample_poly");
  EXPECT_ERROR(upfirdn(x, x[Slice{4}], 1, 1, {.mode = "edge"}), std::invalid_argument,
               "axis 0 is empty");
  EXPECT_ERROR(upfirdn(x, x, 1, 1, {.cval = std::complex(0.0, 1.0)}), DTypeError,
               "cval is complex");
  EXPECT_ERROR(resample_poly(x, 2, 1, {.padtype = "edge", .cval = 0}), std::invalid_argument,
               "cval is only for");
  EXPECT_ERROR(resample_poly(astype(x, complex64), 2, 1, {.padtype = "median"}), DTypeError,
               "no median");
}

CISOID_DEVICE_SUITE(ResampleTimes);

TEST_P(ResampleTimes, SpanTheSamePeriod) {
  const Array x = make({1, -1}, float32, device());
  const auto [y, t] = resample(x, 4, make({10, 13}, int32, Device::cpu()));
  expect_values(y, {1, 0, -1, 0});
  expect_values(t, {10, 11.5, 13, 14.5});
  EXPECT_EQ(t.device(), device());
  EXPECT_ERROR(resample(x, 4, x[Slice{1}]), std::invalid_argument, "t has shape (1,)");
  EXPECT_ERROR(resample(x, 3, x[0]), std::invalid_argument, "for a ratio p / q, use resample_poly");
}

}  // namespace
}  // namespace cisoid::test
