// ShortTimeFFT, its windows, the chirp z-transform's classes and lombscargle.
#include <cmath>
#include <numbers>

#include "cisoid/contours.hpp"
#include "cisoid/dual_windows.hpp"
#include "cisoid/lombscargle.hpp"
#include "cisoid/short_time_fft.hpp"
#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

constexpr long double turn = 2 * std::numbers::pi_v<long double>;

Exact padded_sample(const Values& x, std::int64_t k, SlicePadding padding) {
  const std::int64_t end = std::clamp<std::int64_t>(k, 0, std::ssize(x) - 1);
  if (k != end && padding == SlicePadding::zeros) return 0;
  if (k == end || padding == SlicePadding::edge || x.size() == 1) return x[end];
  const Exact image = padded_sample(x, 2 * end - k, padding);
  return padding == SlicePadding::even ? image : 2.0L * Exact(x[end]) - image;
}

CISOID_DEVICE_SUITE(ShortTime);

TEST_P(ShortTime, MatchesTheDefinitionAndInverts) {
  Draws draws(1);
  for (int trial = 0; trial < 4; ++trial) {
    SCOPED_TRACE(trial);
    const auto mode = static_cast<FftMode>(trial % 3);
    const auto padding = static_cast<SlicePadding>(trial % 4);
    const DType dtype = mode == FftMode::onesided ? draws.one_of({float32, int16}) : complex128;
    const std::int64_t m = Shape{1, 8, 7, 13}[trial];
    const std::int64_t hop = draws.between(1, (m + 1) / 2);
    const std::int64_t mfft = m + draws.between(0, 3);
    const std::int64_t n = (m + 1) / 2 + Shape{30, 1, 30, 0}[trial];
    const Array win = draws.view({m}, is_complex(dtype) ? dtype : float64, device());
    const Array x = draws.view({n}, dtype, device());
    const ShortTimeFFT transform(win, hop, 2, {.fft_mode = mode, .mfft = mfft});

    const Values samples = values_of(x);
    const Values weights = values_of(win);
    std::vector<Exact> expected;
    for (std::int64_t row = 0; row < transform.f_pts(); ++row) {
      const std::int64_t bin = mode == FftMode::centered ? row - mfft / 2 : row;
      for (std::int64_t p = transform.p_min(); p < transform.p_max(n); ++p) {
        Exact& total = expected.emplace_back();
        for (std::int64_t k = -(m / 2); k < m - m / 2; ++k) {
          total += padded_sample(samples, p * hop + k, padding) *
                   Exact(std::conj(weights[k + m / 2])) * std::polar(1.0L, -turn * bin * k / mfft);
        }
      }
    }
    const Array S = transform.stft(x, {.padding = padding});
    EXPECT_EQ(S.device(), device());
    EXPECT_LT(relative_l2_error(S, expected), 1e-14);
    EXPECT_LT(relative_l2_error(transform.istft(S, {.k1 = n}), samples), 1e-13);
  }
}

TEST_P(ShortTime, HasAxesAndPowers) {
  const auto transform = ShortTimeFFT::from_window(Window("hann"), 8, 8, 4,
                                                   {FftMode::onesided2x, {}, {}, "magnitude"});
  const Array x = 3 * cos(arange(32, {float64, device()}) * (std::numbers::pi / 2));
  expect_values(transform.f(device()), {0, 1, 2, 3, 4});
  expect_values(transform.t(32, {.p0 = 2, .p1 = 4, .k_offset = 2}, device()), {1.25, 1.75});
  const SliceOptions one{.p0 = 3, .p1 = 4};
  expect_values(transform.spectrogram(x, one), {0, 2.25, 9, 2.25, 0});
  expect_values(transform.cross_spectrogram(x, -x, one), {0, -2.25, -9, -2.25, 0});
  EXPECT_THROW((void)transform.stft(x, {.p1 = 99}), std::invalid_argument);
}

TEST_P(ShortTime, OtherDualsInvertToo) {
  const Array win = noise({9}, complex128, device(), 1);
  const Array x = noise({20}, complex128, device(), 2);
  const ShortTimeFftOptions options{.fft_mode = FftMode::twosided};
  for (const ShortTimeFFT& transform :
       {ShortTimeFFT(win, 4, 1, {FftMode::twosided, {}, closest_STFT_dual_window(win, 4).dual_win}),
        ShortTimeFFT::from_dual(win, 4, 1, options),
        ShortTimeFFT::from_win_equals_dual(win, 4, 1, options)}) {
    EXPECT_LT(relative_l2_error(transform.istft(transform.stft(x), {.k0 = 6, .k1 = 19}),
                                values_of(slice(x, {6, 19}))),
              1e-13);
  }
  EXPECT_TRUE(check_COLA(Window("hann"), 12, 8));
  EXPECT_FALSE(check_COLA(Window("hann"), 12, 5));
  EXPECT_TRUE(check_NOLA(ones({5}, {float32, device()}), 5, 0));
  EXPECT_FALSE(check_NOLA(Window("hann"), 12, 0));
}

CISOID_DEVICE_SUITE(Contours);

TEST_P(Contours, EvaluateTheZTransformAtTheirPoints) {
  const Array x = Draws(2).view({7}, complex64, device());
  const auto check = [&](const auto& transform) {
    std::vector<Exact> expected;
    for (const Exact z : values_of(transform.points(device()))) {
      Exact& total = expected.emplace_back();
      for (const Exact sample : values_of(flip(x))) total = total / z + sample;
    }
    EXPECT_LT(relative_l2_error(transform(x), expected), 1e-13);
    EXPECT_THROW((void)transform(slice(x, {1})), std::invalid_argument);
  };
  check(CZT(7));
  check(CZT(7, {.m = 11, .w = std::polar(0.99, 0.3), .a = {0.5, 1}}));
  check(ZoomFFT(7, {1, 3}, {.m = 5, .fs = 10, .endpoint = true}));
}

CISOID_DEVICE_SUITE(LombScargle);

TEST_P(LombScargle, RecoversAToneFromUnevenSamples) {
  Draws draws(3);
  for (const std::int64_t n : {5, 1031}) {
    const Array x = draws.view({n}, float64, device()) * 4;
    const Array weights = abs(draws.view({n}, float32, device()));
    const Array freqs = flip(array({0.0, 1.5, 2.0}, {.device = device()}));
    for (const bool floating : {false, true}) {
      const Array y = 3 * cos(2 * x - 0.4) + (floating ? 50 : 0);
      const auto fit = [&](LombScargleScale scale) {
        return values_of(lombscargle(x, y, freqs, {false, scale, weights, floating}));
      };
      EXPECT_LT(std::abs(fit(LombScargleScale::amplitude)[0] - std::polar(3.0, 0.4)), 1e-11);
      const Values shares = fit(LombScargleScale::normalize);
      EXPECT_NEAR(shares[0].real(), 1, 1e-12);
      EXPECT_LT(shares[1].real() + shares[2].real(), 1.9);
    }
    EXPECT_THROW((void)lombscargle(x, x, freqs, {.weights = -weights}), std::invalid_argument);
  }
}

TEST_P(LombScargle, StoresNothingForEachPair) {
  const Array x = noise({1000}, float64, device(), 4);
  EXPECT_LT(
      peak_over_result(device(), [&] { return lombscargle(x, x, x, {.floating_mean = true}); }),
      100);
}

}  // namespace
}  // namespace cisoid::test
