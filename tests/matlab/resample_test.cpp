#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <limits>
#include <numeric>
#include <random>

#include "cisoid/cisoid.hpp"
#include "signal/fir/checks.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(MatlabResample);

// y[j] = sum over i of x[i] h[j q + offset - i p].
std::vector<Exact> direct_sum(const Array& x, const Array& h, std::int64_t p, std::int64_t q,
                              std::int64_t offset, std::int64_t count) {
  const Values samples = values_of(x);
  const Values taps = values_of(h);
  std::vector<Exact> y(count);
  for (std::int64_t j = 0; j < count; ++j) {
    for (std::int64_t i = 0; i < std::ssize(samples); ++i) {
      const std::int64_t k = j * q + offset - i * p;
      if (k >= 0 && k < std::ssize(taps)) y[j] += Exact(samples[i]) * Exact(taps[k]);
    }
  }
  return y;
}

std::vector<Exact> exact_upfirdn(const Array& x, const Array& h, std::int64_t p, std::int64_t q) {
  return direct_sum(x, h, p, q, 0, ((x.size() - 1) * p + h.size() + q - 1) / q);
}

std::vector<Exact> exact_resample(const Array& x, const Array& b, std::int64_t p, std::int64_t q) {
  const std::int64_t divisor = std::gcd(p, q);
  return direct_sum(x, b, p / divisor, q / divisor, b.size() / 2, (x.size() * p + q - 1) / q);
}

Reals published(const std::string& name) {
  std::ifstream file(data_file("matlab/" + name).value());
  return {std::istream_iterator<double>(file), {}};
}

TEST_P(MatlabResample, LegacyScalingGivesMatlabsOwnTapsAndOutputs) {
  if (!data_file("matlab/resample_x.txt")) GTEST_SKIP() << "no matlab folder in $CISOID_DATA";
  const Array x = array(published("resample_x.txt"), {.device = device()});
  ASSERT_GT(x.size(), 0);
  for (const auto& [p, q] : {std::pair{1, 2}, {2, 1}, {3, 2}, {2, 3}}) {
    const auto [y, b] = matlab::resample(x, p, q, {.legacy_scaling = true});
    EXPECT_THAT(reals_of(b), is_near(published(fmt::format("resample_taps_{}_{}.txt", p, q))));
    EXPECT_THAT(reals_of(y), is_near(published(fmt::format("resample_y_{}_{}.txt", p, q))));
  }
}

TEST_P(MatlabResample, CheckValues) {
  const Array x = make({1, 2, 3, 4}, float64, device());
  EXPECT_THAT(reals_of(matlab::resample(x, 3, 2).y),
              is_near({1.000606173553778, 1.882269898109334, 2.059129453786060, 3.001818520661332,
                       4.307797172532538, 2.850294067034501}));
  EXPECT_EQ(reals_of(matlab::resample(x, 2, 3, x).y), (Reals{5, 14, 12}));
  EXPECT_EQ(reals_of(matlab::resample(x, 3, 2, {.n = 0}).y), (Reals{1, 2, 2, 3, 4, 4}));
  EXPECT_EQ(reals_of(matlab::upfirdn(x, x[Slice{0, 3}], {.p = 3, .q = 2})),
            (Reals{1, 3, 4, 3, 9, 8}));
  EXPECT_THAT(reals_of(matlab::kaiser(5, {.device = device()})),
              is_near(mirrored({0.940306193319157, 0.984902269883833, 1}, 5)));
  EXPECT_EQ(reals_of(matlab::kaiser(1, {.beta = 9, .device = device()})), Reals{1});
}

TEST_P(MatlabResample, FilterIsFirlsTimesKaiser) {
  const Array x = noise({50}, float64, device());
  const Array g =
      matlab::firls(2 * 4 * 7, {0, 1.0 / 7, 1.0 / 7, 1}, {1, 1, 0, 0}, {.device = device()}) *
      matlab::kaiser(2 * 4 * 7 + 1, {.beta = 8, .device = device()});
  const auto [y, b] = matlab::resample(x, 10, 14, {.n = 4, .beta = 8});
  EXPECT_LT(relative_l2_error(b, 5 * g / sum(g)), 1e-14);
  EXPECT_LT(relative_l2_error(y, exact_resample(x, b, 5, 7)), 1e-14);
  const Array legacy = matlab::resample(x, 10, 14, {.n = 4, .beta = 8, .legacy_scaling = true}).b;
  EXPECT_LT(relative_l2_error(legacy, 5 * g), 1e-14);
}

TEST_P(MatlabResample, GivenFiltersOfAnyLengthMatchTheDefinition) {
  std::mt19937_64 random(4);
  const auto draw = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 16; ++trial) {
    const int p = draw(1, 8);
    const int q = (p + draw(0, 6)) % 8 + 1;
    const Array x =
        flip(noise({draw(1, 60)}, trial % 2 == 0 ? float64 : complex64, device(), trial));
    const Array b = noise({draw(2, 30)}, float32, device(), trial + 100);
    SCOPED_TRACE(fmt::format("{}/{}, {} samples, {} taps", p, q, x.size(), b.size()));
    const auto [y, returned] = matlab::resample(x, p, q, b);
    EXPECT_EQ(y.dtype(), x.dtype());
    EXPECT_LT(relative_l2_error(y, exact_resample(x, b, p, q)), epsilon(x.dtype()));
    EXPECT_EQ(values_of(returned), values_of(b));
    EXPECT_LT(relative_l2_error(matlab::upfirdn(x, b, {p, q}), exact_upfirdn(x, b, p, q)),
              epsilon(x.dtype()));
  }
}

TEST_P(MatlabResample, EqualRatesCopyTheSignalEvenWithAFilter) {
  const Array x = noise({6}, float64, device());
  const Values original = values_of(x);
  for (auto [y, b] : {matlab::resample(x, 4, 4), matlab::resample(x, 4, 4, x)}) {
    EXPECT_EQ(values_of(y), original);
    EXPECT_EQ(reals_of(b), Reals{1});
    y.assign(0);
    EXPECT_EQ(values_of(x), original);
  }
}

TEST_P(MatlabResample, WritingToTheReturnedFilterChangesNoLaterCall) {
  const Array x = noise({6}, float64, device());
  auto [y, b] = matlab::resample(x, 3, 2);
  b.assign(0);
  EXPECT_EQ(values_of(matlab::resample(x, 3, 2).y), values_of(y));
}

TEST_P(MatlabResample, VectorsKeepTheirOrientationAndMatricesAreColumns) {
  const Array x = transpose(noise({3, 10}, float32, device()));
  const auto [y, b] = matlab::resample(x, 3, 2);
  ASSERT_EQ(y.shape(), (Shape{15, 3}));
  EXPECT_EQ(y.dtype(), float32);
  EXPECT_EQ(b.dtype(), float32);
  for (int i = 0; i < 3; ++i) {
    EXPECT_LT(relative_l2_error(y(ellipsis, i), exact_resample(x(ellipsis, i), b, 3, 2)), 2e-6);
  }
  const Array column = x(ellipsis, Slice{0, 1});
  const Array expected = y(ellipsis, Slice{0, 1});
  EXPECT_LT(relative_l2_error(matlab::resample(column, 3, 2).y, expected), 2e-6);
  EXPECT_LT(relative_l2_error(matlab::resample(transpose(column), 3, 2).y, transpose(expected)),
            2e-6);
  EXPECT_EQ(matlab::resample(x[Slice{0, 0}], 3, 2).y.shape(), (Shape{0, 3}));
}

TEST_P(MatlabResample, IntegersBecomeDoubleAndFuseAgrees) {
  const Array x = noise({20}, int16, device());
  const auto [y, b] = fuse([](const Array& v) { return matlab::resample(v, 2, 3); })(x);
  EXPECT_EQ(y.dtype(), float64);
  EXPECT_EQ(b.shape(), Shape{61});
  EXPECT_LT(relative_l2_error(y, exact_resample(x, b, 2, 3)), 1e-14);
}

TEST_P(MatlabResample, UpfirdnPairsColumns) {
  const Array x = noise({9, 3}, float64, device());
  const Array h = noise({4, 3}, float64, Device::cpu(), 2);
  const Array x_row = x(newaxis, ellipsis, 0);
  const Array h_row = h(newaxis, ellipsis, 0);
  const Array both = matlab::upfirdn(x, h, {2, 3});
  const Array one_signal = matlab::upfirdn(x_row, h, {2, 3});
  const Array one_filter = matlab::upfirdn(x, h_row, {2, 3});
  for (int i = 0; i < 3; ++i) {
    const Array xi = x(ellipsis, i);
    const Array hi = h(ellipsis, i);
    EXPECT_LT(relative_l2_error(both(ellipsis, i), exact_upfirdn(xi, hi, 2, 3)), 1e-14);
    EXPECT_LT(relative_l2_error(one_signal(ellipsis, i), exact_upfirdn(x_row, hi, 2, 3)), 1e-14);
    EXPECT_LT(relative_l2_error(one_filter(ellipsis, i), exact_upfirdn(xi, h_row, 2, 3)), 1e-14);
  }
  EXPECT_EQ(both.device(), device());
  EXPECT_EQ(matlab::upfirdn(x_row, transpose(h_row)).shape(), (Shape{1, 12}));
}

TEST_P(MatlabResample, RefusesBadArguments) {
  using Error = std::invalid_argument;
  const Array x = noise({4, 3}, float64, device());
  EXPECT_ERROR(matlab::resample(x, 0, 2), Error, "matlab::resample: p is 0");
  EXPECT_ERROR(matlab::resample(x, 3, -2), Error, "matlab::resample: q is -2");
  EXPECT_ERROR(matlab::resample(x, 3, 2, {.n = -1}), Error, "n is -1");
  EXPECT_ERROR(matlab::resample(x, 3, 2, {.beta = std::numeric_limits<double>::infinity()}), Error,
               "beta is inf");
  EXPECT_ERROR(matlab::resample(x, 1000000007, 2), Error, "over the limit");
  EXPECT_ERROR(matlab::resample(x, 1000000007, 2, {.n = 0}), Error, "over the limit");
  EXPECT_ERROR(matlab::resample(x, 3, 2, x), Error, "b has shape (4, 3), but must be a vector");
  EXPECT_ERROR(matlab::resample(x, 3, 2, x(0, 0)), Error, "needs at least 2");
  EXPECT_ERROR(matlab::resample(expand_dims(x, 0), 3, 2), Error, "must be a vector or a matrix");
  EXPECT_ERROR(matlab::upfirdn(x, transpose(x)), Error, "must be equally wide");
  EXPECT_ERROR(matlab::upfirdn(x, x[Slice{0, 0}]), Error, "h is empty");
  EXPECT_ERROR(matlab::upfirdn(x, x, {.q = 0}), Error, "matlab::upfirdn: q is 0");
  EXPECT_ERROR(matlab::kaiser(-1), Error, "matlab::kaiser: the window's length is -1");
}

}  // namespace
}  // namespace cisoid::test
