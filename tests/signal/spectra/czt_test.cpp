#include "cisoid/czt.hpp"

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using reference::Row;

constexpr long double turn = 2 * std::numbers::pi_v<long double>;

// The z-transform at the points exp(first + k step).
Row z_transform(const Array& x, std::int64_t m, Exact first, Exact step) {
  const Row samples = reference::Grid(x).values;
  Row sums(m);
  for (std::int64_t k = 0; k < m; ++k) {
    const Exact back = std::exp(-first - step * static_cast<long double>(k));
    for (auto sample = samples.rbegin(); sample != samples.rend(); ++sample) {
      sums[k] = sums[k] * back + *sample;
    }
  }
  return sums;
}

CISOID_DEVICE_SUITE(Czt);

TEST_P(Czt, MatchesTheDefinition) {
  Draws draws(4);
  for (int trial = 0; trial < (device().is_cpu() ? 40 : 8); ++trial) {
    SCOPED_TRACE(trial);
    const auto n = draws.one_of<std::int64_t>({1, 2, 7, 30, 97});
    const auto m = draws.one_of<std::int64_t>({1, 3, 30, 101});
    const Array x = draws.view({n, 2}, draws.one_of({float32, complex128, int16}), device());
    const std::complex<double> a = std::polar(draws.one_of({1.0, 0.99, 1.5}), 0.3 * (trial % 3));
    // The whole circle, an arc, a gentle spiral, and one too steep for a convolution.
    const double radii[] = {0, 1, 1.0002, 0.9};
    std::optional<std::complex<double>> w;
    if (trial % 4 != 0) w = std::polar(radii[trial % 4], -0.07 * trial);

    const Array y = czt(x, {m, w, a, 0});

    EXPECT_EQ(y.dtype(), complex128);
    EXPECT_EQ(y.shape(), (Shape{m, 2}));
    const Exact step = w ? -std::log(Exact(*w)) : Exact(0, turn / m);
    EXPECT_LT(
        relative_l2_error(y(ellipsis, 1), z_transform(x(ellipsis, 1), m, std::log(Exact(a)), step)),
        1e-14);
  }
}

TEST_P(Czt, ZoomsIntoABand) {
  const Array x = flip(noise({211}, float64, device()));
  const auto expected = [&](long double first, long double step) {
    return z_transform(x, 40, {0, turn * first / 50}, {0, turn * step / 50});
  };
  EXPECT_LT(relative_l2_error(zoom_fft(x, {-3, 7}, {40, 50}), expected(-3, 0.25)), 1e-14);
  EXPECT_LT(relative_l2_error(zoom_fft(x, 13, {40, 50, true}), expected(0, 1.0L / 3)), 1e-14);
  EXPECT_LT(relative_l2_error(zoom_fft(x, {0, 9}, {1, 50, true}), sum(x, {.keepdims = true})),
            1e-14);
}

TEST_P(Czt, PhaseDoesNotDriftAlongALongSignal) {
  const Array x = noise({1 << 16}, complex128, device());
  EXPECT_LT(relative_l2_error(zoom_fft(x, {1, 3}), fftshift(fft(x))), 1e-14);
}

TEST_P(Czt, RefusesBadArguments) {
  using Invalid = std::invalid_argument;
  const Array x = noise({4}, float32, device());
  EXPECT_ERROR(czt(x[Slice{0, 0}]), Invalid, "czt: the length of x");
  EXPECT_ERROR(czt(x, {.m = 0}), Invalid, "czt: m");
  EXPECT_ERROR(czt(x, {.w = 0}), Invalid, "w is 0");
  EXPECT_ERROR(czt(x, {.a = NAN}), Invalid, "a is nan");
  EXPECT_ERROR(zoom_fft(x, {1, 2, 3}), Invalid, "fn has 3");
  EXPECT_ERROR(zoom_fft(x, INFINITY), Invalid, "finite");
  EXPECT_ERROR(zoom_fft(x, 1, {.fs = -1}), Invalid, "fs is -1");
}

}  // namespace
}  // namespace cisoid::test
