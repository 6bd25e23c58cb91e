#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using reference::Grid;
using reference::Row;

// y[j] = sum over i of x[i] * h[j * down + delay - i * up].
Grid filtered(const Grid& x, int axis, const Row& h, std::int64_t up, std::int64_t down,
              std::int64_t delay, std::int64_t upsampled_length) {
  return reference::map_rows(x, axis, [&](const Row& row) {
    Row y((upsampled_length + down - 1) / down);
    for (std::int64_t j = 0; j < std::ssize(y); ++j) {
      for (std::int64_t i = 0; i < std::ssize(row); ++i) {
        const std::int64_t tap = j * down + delay - i * up;
        if (tap >= 0 && tap < std::ssize(h)) y[j] += row[i] * h[tap];
      }
    }
    return y;
  });
}

Grid exact_upfirdn(const Array& h, const Array& x, std::int64_t up, std::int64_t down, int axis) {
  return filtered(x, axis, Grid(h).values, up, down, 0, (x.shape()[axis] - 1) * up + h.size());
}

// For rates in lowest terms.
Grid exact_resample_poly(const Array& x, std::int64_t up, std::int64_t down, int axis, Row h) {
  for (Exact& tap : h) tap *= static_cast<long double>(up);
  return filtered(x, axis, h, up, down, (std::ssize(h) - 1) / 2, x.shape()[axis] * up);
}

// A windowed sinc with a gain of 1, cut off at 1 / rate of Nyquist.
Row low_pass(std::int64_t rate, const std::function<long double(long double)>& window) {
  Row taps;
  for (std::int64_t k = -10 * rate; k <= 10 * rate; ++k) {
    const long double angle = std::numbers::pi_v<long double> * k / rate;
    taps.emplace_back((k == 0 ? 1 : std::sin(angle) / angle) * window(k / (10.0L * rate)));
  }
  const Exact gain = std::accumulate(taps.begin(), taps.end(), Exact());
  for (Exact& tap : taps) tap /= gain;
  return taps;
}

Row kaiser_low_pass(std::int64_t rate, long double beta = 5) {
  return low_pass(
      rate, [=](long double t) { return std::cyl_bessel_il(0, beta * std::sqrt(1 - t * t)); });
}

CISOID_DEVICE_SUITE(Upfirdn);

TEST_P(Upfirdn, MatchesTheDefinition) {
  const Array x = noise({2, 101}, float64, device());
  for (const auto& [up, down, taps] : {std::array{1, 1, 1},
                                       {1, 1, 12},
                                       {3, 1, 10},
                                       {1, 4, 33},
                                       {4, 6, 25},
                                       {7, 5, 3},
                                       {2, 300, 250}}) {
    SCOPED_TRACE(testing::Message() << up << "/" << down << ", " << taps << " taps");
    const Array h = noise({taps}, float64, device(), 2);
    expect_matches(upfirdn(h, x, up, down), exact_upfirdn(h, x, up, down, 1), float64);
  }
}

TEST_P(Upfirdn, PromotesAsSciPyDoes) {
  const DType cases[][3] = {{float32, float32, float32},     {float64, float32, float64},
                            {complex64, float32, complex64}, {float64, complex64, complex128},
                            {int16, int8, float32},          {int32, float32, float64},
                            {float32, int64, float64},       {float32, bool_, float32}};
  for (const auto& [taps, samples, result] : cases) {
    SCOPED_TRACE(testing::Message() << taps << " on " << samples);
    const Array h = noise({9}, taps, Device::cpu(), 2);
    const Array x = noise({30}, samples, device());
    const Array y = upfirdn(h, x, 3, 2);
    EXPECT_EQ(y.device(), device());
    expect_matches(y, exact_upfirdn(h, x, 3, 2, 0), result);
  }
}

TEST_P(Upfirdn, FollowsStrides) {
  const Array x = make({1, 2, 3, 4, 5, 6}, float64, device());
  expect_values(upfirdn(make({1, 10}, float64, device()), x[Slice{.step = -2}], 2),
                {6, 60, 4, 40, 2, 20});
  expect_values(upfirdn(x[Slice{.step = -3}], broadcast_to(x[1], {2})), {12, 18, 6});
}

TEST_P(Upfirdn, PositionsPassThirtyTwoBits) {
  const Array ramp = arange(40000.0, {.device = device()});
  std::vector<double> expected(40001);
  std::iota(expected.begin() + 1, expected.end(), 0.0);
  EXPECT_EQ(upfirdn(ones({65537}, {.device = device()}), ramp, 65537, 65536).to_vector<double>(),
            expected);
  const std::int64_t rate = std::int64_t{1} << 40;
  expect_values(upfirdn(make({2, 5}, float64, device()), ramp[Slice{1, 4}], rate, rate), {2, 4, 6});
}

TEST_P(Upfirdn, TakesMoreRowsOrColumnsThanAGridHas) {
  const Array h = ones({2}, {.device = device()});
  for (const Shape& shape : {Shape{2, 600000}, Shape{70000, 2}}) {
    const Array y = upfirdn(h, ones(shape, {.device = device()}), 2);
    EXPECT_EQ(y.shape(), (Shape{shape[0], 2 * shape[1]}));
    EXPECT_TRUE(all(y == 1).item<bool>());
  }
}

TEST_P(Upfirdn, RowsDoNotAffectEachOther) {
  const Array x = make({1, NAN, 2, 3}, float32, device(), Shape{2, 2});
  const Array h = make({1, 10}, float32, device());
  expect_values(upfirdn(h, x)[1], {2, 23, 30});
  expect_values(upfirdn(h, x, 1, 1, {.axis = 0})(ellipsis, 0), {1, 12, 20});
}

TEST_P(Upfirdn, TakesEmptySignals) {
  const Array h = noise({3}, float64, device());
  EXPECT_EQ(upfirdn(h, noise({0}, float64, device())).to_vector<double>(), std::vector<double>(2));
  EXPECT_EQ(upfirdn(h, noise({0}, float64, device()), 9).size(), 0);
  EXPECT_EQ(upfirdn(h, noise({0, 4}, float64, device()), 2).shape(), (Shape{0, 9}));
}

TEST_P(Upfirdn, RefusesBadArguments) {
  const Array x = noise({4}, float64, device());
  EXPECT_ERROR(upfirdn(x, x, 0), std::invalid_argument, "upfirdn: up and down must be at least 1");
  EXPECT_ERROR(upfirdn(x, x, 1, -2), std::invalid_argument, "are 1 and -2");
  EXPECT_ERROR(upfirdn(x[Slice{0, 0}], x), std::invalid_argument, "shape (0,)");
  EXPECT_ERROR(upfirdn(reshape(x, {2, 2}), x), std::invalid_argument, "1-D");
  EXPECT_ERROR(upfirdn(x, x, 1, 1, {.axis = 1}), AxisError, "upfirdn: ");
  EXPECT_ERROR(upfirdn(x, x[0]), AxisError, "upfirdn: ");
  EXPECT_ERROR(upfirdn(x, x, INT64_MAX), std::invalid_argument, "2^62");
  EXPECT_ERROR(upfirdn(x, x, 1, INT64_MAX), std::invalid_argument, "2^62");
}

TEST_P(Upfirdn, RandomCases) {
  Draws draws(1);
  for (int trial = 0; trial < 25; ++trial) {
    SCOPED_TRACE(trial);
    Shape shape(draws.between(1, 3), draws.between(1, 3));
    const int axis = static_cast<int>(draws.between(0, std::ssize(shape) - 1));
    shape[axis] = draws.between(1, 90);
    const Array x = draws.view(shape, draws.one_of({float32, float64, complex64}), device());
    const Array h =
        draws.view({draws.between(1, 70)}, draws.one_of({float32, complex64}), device());
    const std::int64_t up = draws.between(1, 9);
    const std::int64_t down = draws.between(1, 9);
    expect_filtered(upfirdn(h, x, up, down, {axis}), exact_upfirdn(h, x, up, down, axis), x, h);
  }
}

CISOID_DEVICE_SUITE(ResamplePoly);

TEST_P(ResamplePoly, MatchesTheDefinition) {
  for (const DType dtype : {float32, complex128}) {
    const Array x = noise({211, 2}, dtype, device());
    for (const auto& [up, down] : {std::pair{3, 2}, {1, 8}, {5, 1}, {160, 147}}) {
      SCOPED_TRACE(testing::Message() << dtype << ", " << up << "/" << down);
      expect_matches(resample_poly(x, up, down),
                     exact_resample_poly(x, up, down, 0, kaiser_low_pass(std::max(up, down))),
                     dtype);
    }
  }
}

TEST_P(ResamplePoly, IntegersGiveFloat64) {
  for (const DType dtype : {int16, uint8, int64}) {
    const Array y = resample_poly(make({10, 20, 30}, dtype, device()), 2, 1);
    EXPECT_EQ(y.dtype(), float64);
    EXPECT_THAT(y.to_vector<double>(),
                testing::Pointwise(testing::DoubleNear(1e-6), {10.005175, 12.946209, 20.010349,
                                                               29.651431, 30.015524, 16.070579}));
  }
}

TEST_P(ResamplePoly, ReducesTheRatio) {
  const Array x = noise({3, 40}, float64, device());
  expect_matches(resample_poly(x, 3000000000, 2000000000, {.axis = -1}),
                 exact_resample_poly(x, 3, 2, 1, kaiser_low_pass(3)), float64);
  Array same = resample_poly(x, 7, 7);
  EXPECT_EQ(values_of(same), values_of(x));
  same += 1;
  EXPECT_NE(values_of(same), values_of(x));
}

TEST_P(ResamplePoly, EachWindowHasItsOwnFilter) {
  const Array x = noise({50}, float64, device());
  const Row triangle = low_pass(3, [](long double t) { return 1 - std::abs(t); });
  const std::pair<Window, Row> cases[] = {{Window("kaiser", {5.0}), kaiser_low_pass(3)},
                                          {Window("kaiser", {9.0}), kaiser_low_pass(3, 9)},
                                          {"bartlett", triangle}};
  for (const auto& [window, taps] : cases) {
    for (const auto& [up, down] : {std::pair{2, 3}, {3, 2}}) {
      expect_matches(resample_poly(x, up, down, {.window = window}),
                     exact_resample_poly(x, up, down, 0, taps), float64);
    }
  }
}

TEST_P(ResamplePoly, TakesTapsOfEitherParity) {
  const Array x = noise({31}, float32, device());
  for (const int length : {1, 8, 9, 100}) {
    const Array h = noise({length}, float32, Device::cpu(), 2);
    expect_matches(resample_poly(x, 6, 4, {.window = h}),
                   exact_resample_poly(x, 3, 2, 0, Grid(h).values), float32);
  }
  const Array whole = make({100, 100}, int8, device());
  expect_values(resample_poly(whole, 2, 1, {.window = whole}), Values(4, 20000));
}

TEST_P(ResamplePoly, TakesOneSampleOrNone) {
  const Array one = make({2}, float64, device());
  expect_matches(resample_poly(one, 3, 2), exact_resample_poly(one, 3, 2, 0, kaiser_low_pass(3)),
                 float64);
  EXPECT_EQ(resample_poly(noise({0, 2}, float32, device()), 3, 2).shape(), (Shape{0, 2}));
  EXPECT_EQ(resample_poly(noise({4, 0}, float32, device()), 3, 2).shape(), (Shape{6, 0}));
}

TEST_P(ResamplePoly, AFilterDesignedInsideFuseOutlivesIt) {
  clear_caches();
  const Array x = noise({300}, float32, device());
  const auto chain = [](const Array& a) {
    return resample_poly(resample_poly(a * 2, 7, 3), 1, 2) + 1;
  };
  const Array fused = fuse(chain)(x);
  EXPECT_LT(relative_l2_error(fused, chain(x)), epsilon(float32));
}

TEST_P(ResamplePoly, HoldsNoLargeTemporary) {
  const Array x = noise({100000, 2}, int16, device());
  EXPECT_LT(peak_over_result(device(), [&] { return resample_poly(x, 160, 147); }), 1.1);
  const Array h = noise({31}, float64, device());
  EXPECT_LT(peak_over_result(device(), [&] { return resample_poly(x, 2, 3, {.window = h}); }), 1.1);
}

TEST_P(ResamplePoly, RefusesBadArguments) {
  const Array x = noise({4}, float64, device());
  EXPECT_ERROR(resample_poly(x, 0, 0), std::invalid_argument, "resample_poly: up and down");
  EXPECT_ERROR(resample_poly(x, 1, (1 << 20) + 1), std::invalid_argument, "up to 1048576");
  EXPECT_ERROR(resample_poly(x, 2, 1, {.axis = -2}), AxisError, "resample_poly: ");
  EXPECT_ERROR(resample_poly(x, 2, 2, {.window = reshape(x, {2, 2})}), std::invalid_argument,
               "1-D");
}

}  // namespace
}  // namespace cisoid::test
