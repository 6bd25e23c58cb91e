#include "cisoid/quantiles.hpp"

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

double by_sorting(const Array& x, double q) {
  std::vector<double> values = x.to_vector<double>();
  std::ranges::sort(values);
  const double position = q / 100 * static_cast<double>(values.size() - 1);
  return std::lerp(values[std::floor(position)], values[std::ceil(position)],
                   position - std::floor(position));
}

CISOID_DEVICE_SUITE(Quantiles);

TEST_P(Quantiles, MatchSorting) {
  Draws draws(5);
  const std::vector<double> q = {0, 12.3, 50, 100};
  for (const DType dtype : {bool_, int8, uint16, int64, float32, float64}) {
    for (const std::int64_t n : {draws.between(1, 128), draws.between(129, 400)}) {
      SCOPED_TRACE(testing::Message() << dtype << ", n = " << n);
      const Array x = draws.view({n, 2}, dtype, device());
      Values expected;
      for (const double percent : q) {
        for (const int k : {0, 1}) expected.emplace_back(by_sorting(x(ellipsis, k), percent));
      }

      const Array result = percentile(x, q, {.axis = 0});

      EXPECT_EQ(result.dtype(), dtype == float32 ? float32 : float64);
      EXPECT_EQ(result.shape(), (Shape{4, 2}));
      expect_values(result, expected);
    }
  }
}

TEST_P(Quantiles, MedianTakesSeveralAxes) {
  const Array x = noise({3, 2, 4}, float64, device());
  const Array middle = median(x, {.axis = {2, 0}, .keepdims = true});
  EXPECT_EQ(middle.shape(), (Shape{1, 2, 1}));
  expect_values(middle, {by_sorting(x(Slice{}, 0), 50), by_sorting(x(Slice{}, 1), 50)});
  EXPECT_EQ(median(x).shape(), Shape{});
  expect_values(median(x), {by_sorting(x, 50)});
}

TEST_P(Quantiles, KeepExtremeValuesAndNaN) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::uint64_t top = std::numeric_limits<std::uint64_t>::max();
  for (const std::int64_t copies : {1, 100}) {
    const auto repeated = [&](const Array& pair) {
      return broadcast_to(pair.to(device()), {copies, 2});
    };
    EXPECT_EQ(median(repeated(array({1.5e308, 1.5e308}))).item<double>(), 1.5e308);
    EXPECT_EQ(median(repeated(array({5e-324, 5e-324}))).item<double>(), 5e-324);
    EXPECT_EQ(median(repeated(array({-infinity, 1.0}))).item<double>(), -infinity);
    EXPECT_EQ(percentile(repeated(array({infinity, 1.0})), 0).item<double>(), 1);
    EXPECT_TRUE(std::isnan(percentile(repeated(array<double>({NAN, 1})), 0).item<double>()));
    EXPECT_EQ(
        percentile(repeated(array({top, top - 1})), 50, {.method = "lower"}).item<std::uint64_t>(),
        top - 1);
  }
  EXPECT_TRUE(std::isnan(median(zeros({0}, {.device = device()})).item<double>()));
}

TEST_P(Quantiles, RefuseBadArguments) {
  const Array x = noise({4}, float32, device());
  EXPECT_ERROR(percentile(x, 101), std::invalid_argument, "percentile: q is 101");
  EXPECT_ERROR(percentile(x, {50, NAN}), std::invalid_argument, "q is nan");
  EXPECT_ERROR(median(astype(x, complex64)), DTypeError, "median");
  EXPECT_ERROR(median(x, {.axis = 1}), AxisError, "median");
}

}  // namespace
}  // namespace cisoid::test
