#include <algorithm>
#include <limits>
#include <random>

#include "checks.hpp"
#include "cisoid/filter_design.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(Firwin);

TEST_P(Firwin, MatchesSciPy) {
  const Array taps = firwin(
      7, {300, 900}, {.width = 800, .pass_zero = "bandpass", .fs = 4000, .device = device()});
  EXPECT_EQ(taps.device(), device());
  EXPECT_THAT(
      reals_of(taps),
      is_near(mirrored(
          {-0.1675116709103113, -0.08531870912596039, 0.208232929587083, 0.38385151542852003}, 7)));
}

TEST_P(Firwin, IsTheWindowedIdealResponse) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Reals cutoffs(1 + random() % 5);
    for (double& cutoff : cutoffs) cutoff = std::uniform_real_distribution(0.01, 0.99)(random);
    std::ranges::sort(cutoffs);
    const bool pass_zero = random() % 2 == 0;
    const bool passes_nyquist = pass_zero == (cutoffs.size() % 2 == 0);
    const auto numtaps = static_cast<std::int64_t>(2 + random() % 200) | (passes_nyquist ? 1 : 0);

    std::vector<Exact> expected;
    for (std::int64_t k = 0; k < numtaps; ++k) {
      const long double t = k - (numtaps - 1) / 2.0L;
      long double ideal = passes_nyquist && t == 0 ? 1 : 0;
      int step = pass_zero ? 1 : -1;  // The gain falls or rises by 1 at each cutoff.
      for (const double cutoff : cutoffs) {
        ideal += step * cutoff * exact_sinc(cutoff * t);
        step = -step;
      }
      expected.emplace_back(ideal * exact_kaiser(k, numtaps, 4));
    }
    FirwinOptions options{
        .window = {"kaiser", {4}}, .pass_zero = pass_zero, .scale = false, .device = device()};
    EXPECT_LT(relative_l2_error(firwin(numtaps, cutoffs, options), expected), 1e-14) << trial;

    options.scale = true;
    const double unit = pass_zero ? 0 : cutoffs.size() == 1 ? 1 : (cutoffs[0] + cutoffs[1]) / 2;
    EXPECT_NEAR(gain_at(values_of(firwin(numtaps, cutoffs, options)), unit), 1, 1e-13) << trial;
  }
}

TEST_P(Firwin, NamedTypesChooseTheFirstBand) {
  const auto gain_at_zero = [](const Reals& cutoffs, const char* type) {
    return gain_at(values_of(firwin(101, cutoffs, {.pass_zero = type, .device = device()})), 0);
  };
  EXPECT_NEAR(gain_at_zero({0.3}, "lowpass"), 1, 0.01);
  EXPECT_NEAR(gain_at_zero({0.3}, "highpass"), 0, 0.01);
  EXPECT_NEAR(gain_at_zero({0.3, 0.6}, "bandpass"), 0, 0.01);
  EXPECT_NEAR(gain_at_zero({0.3, 0.6}, "bandstop"), 1, 0.01);
}

TEST_P(Firwin, TakesADTypeAndOneTap) {
  const Array taps = firwin(1, 0.3, {.dtype = float32, .device = device()});
  EXPECT_EQ(taps.dtype(), float32);
  EXPECT_EQ(reals_of(taps), Reals{1});
}

TEST_P(Firwin, MeetsTheMaskThatKaiserordWasGiven) {
  for (const double decibels : {40.0, 65.0, 100.0}) {
    const auto [numtaps, beta] = kaiserord(decibels, 0.1);
    const Values taps = values_of(
        firwin(numtaps, 0.4, {.window = {"kaiser", {beta}}, .scale = false, .device = device()}));
    const double ripple = std::pow(10, (2 - decibels) / 20);  // The formula is an estimate.
    for (int i = 0; i <= 200; ++i) {
      EXPECT_NEAR(gain_at(taps, 0.35 * i / 200), 1, ripple);
      EXPECT_NEAR(gain_at(taps, 0.45 + 0.55 * i / 200), 0, ripple);
    }
  }
}

TEST(KaiserFormulas, MatchSciPy) {
  EXPECT_EQ(kaiserord(65, 0.048).numtaps, 167);
  EXPECT_DOUBLE_EQ(kaiserord(65, 0.048).beta, 6.20426);
  EXPECT_EQ(kaiserord(-30, 0.1).numtaps, 32);
  EXPECT_DOUBLE_EQ(kaiser_beta(30), 2.1166248611409806);
  EXPECT_EQ(kaiser_beta(21), 0);
  EXPECT_DOUBLE_EQ(kaiser_atten(211, 0.0375), 64.48099630593983);
}

TEST(FirwinErrors, NameTheArgument) {
  using Error = std::invalid_argument;
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_ERROR(firwin(0, 0.5), Error, "firwin: numtaps is 0");
  EXPECT_ERROR(firwin(9, {}), Error, "there is no cutoff");
  EXPECT_ERROR(firwin(9, 1), Error, "cutoff 1 must lie strictly between");
  EXPECT_ERROR(firwin(9, nan), Error, "cutoff nan");
  EXPECT_ERROR(firwin(9, {0.5, 0.5}), Error, "cutoffs must rise");
  EXPECT_ERROR(firwin(8, 0.5, {.pass_zero = false}), Error, "must be odd");
  EXPECT_ERROR(firwin(9, 0.5, {.pass_zero = "bandpass"}), Error, "two cutoffs or more, not 1");
  EXPECT_ERROR(firwin(9, {0.2, 0.5}, {.pass_zero = "lowpass"}), Error, "one cutoff, not 2");
  EXPECT_ERROR(firwin(9, 0.5, {.pass_zero = "notch"}), Error, "'notch' is not one of");
  EXPECT_ERROR(firwin(9, 0.5, {.width = 0}), Error, "width is 0");
  EXPECT_ERROR(firwin(9, 0.5, {.fs = -2}), Error, "fs is -2");
  EXPECT_ERROR(firwin(2, 0.5, {.window = "hann"}), Error, "no gain to scale");
  EXPECT_ERROR(kaiserord(7, 0.1), Error, "kaiserord: ripple is 7");
  EXPECT_ERROR(kaiserord(60, 0), Error, "kaiserord: width is 0");
  EXPECT_ERROR(kaiserord(60, 1e-300), Error, "over 2^58 taps");
  EXPECT_ERROR(kaiser_beta(nan), Error, "kaiser_beta: a is nan");
  EXPECT_ERROR(kaiser_atten(0, 0.1), Error, "kaiser_atten: numtaps is 0");
}

}  // namespace
}  // namespace cisoid::test
