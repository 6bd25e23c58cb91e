#include "cisoid/windows.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "checks.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/fuse.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(Windows);

struct Case {
  Window window;
  std::function<Array(std::int64_t, const WindowOptions&)> function;
  Reals half_of_6;  // From SciPy 1.17.
  Reals half_of_7;
};

std::vector<Case> every_window() {
  const auto with = [](auto function, const auto& parameter) {
    return [=](std::int64_t m, const WindowOptions& options) {
      return function(m, parameter, options);
    };
  };
  const auto tapered = [](std::int64_t m, const WindowOptions& options) {
    return tukey(m, {0.9, options.sym, options.dtype, options.device});
  };
  const auto flattened = [](std::int64_t m, const WindowOptions& options) {
    return general_gaussian(m, 1.5, 2, options);
  };
  const auto decaying = [](std::int64_t m, const WindowOptions& options) {
    return exponential(m, {{}, 3, options.sym, options.dtype, options.device});
  };
  const auto levelled = [](std::int64_t m, const WindowOptions& options) {
    return taylor(m, {3, 35, true, options.sym, options.dtype, options.device});
  };
  return {
      {"boxcar", boxcar, {1, 1, 1}, {1, 1, 1, 1}},
      {"triang", triang, {0.166666666666667, 0.5, 0.833333333333333}, {0.25, 0.5, 0.75, 1}},
      {"bartlett", bartlett, {0, 0.4, 0.8}, {0, 0.333333333333333, 0.666666666666667, 1}},
      {"cosine",
       cosine,
       {0.258819045102521, 0.707106781186548, 0.965925826289068},
       {0.222520933956314, 0.623489801858734, 0.900968867902419, 1}},
      {"lanczos",
       lanczos,
       {0, 0.504551152427105, 0.935489283788639},
       {0, 0.413496671566344, 0.826993343132688, 1}},
      {"parzen",
       parzen,
       {0.009259259259259, 0.25, 0.861111111111111},
       {0.005830903790087, 0.157434402332362, 0.650145772594752, 1}},
      {"bohman",
       bohman,
       {0, 0.179123893706284, 0.834311452257686},
       {0, 0.108997781044229, 0.608997781044229, 1}},
      {"barthann", barthann, {0, 0.35857354213752, 0.87942645786248}, {0, 0.27, 0.73, 1}},
      {{"general_hamming", {0.7}},
       with(general_hamming, 0.7),
       {0.4, 0.607294901687516, 0.942705098312484},
       {0.4, 0.55, 0.85, 1}},
      {{"general_cosine", {0.5, 0.3, 0.2}},
       with(general_cosine, Reals{0.5, 0.3, 0.2}),
       {0.4, 0.245491502812526, 0.804508497187474},
       {0.4, 0.25, 0.55, 1}},
      {{"general_gaussian", {1.5, 2}},
       flattened,
       {0.37660345071088, 0.809824679342079, 0.992217938260244},
       {0.184981399907304, 0.606530659712633, 0.939413062813476, 1}},
      {{"exponential", {Window::middle, 3}},
       decaying,
       {0.434598208507078, 0.606530659712633, 0.846481724890614},
       {0.367879441171442, 0.513417119032592, 0.716531310573789, 1}},
      {{"taylor", {3, 35}},
       levelled,
       {0.256260329679637, 0.630412847557932, 0.95436752681519},
       {0.240109976316359, 0.539068206334077, 0.86870263874445, 1}},
      {"hann", hann, {0, 0.345491502812526, 0.904508497187474}, {0, 0.25, 0.75, 1}},
      {"hamming", hamming, {0.08, 0.397852182587524, 0.912147817412476}, {0.08, 0.31, 0.77, 1}},
      {"blackman", blackman, {0, 0.20077014326253, 0.849229856737469}, {0, 0.13, 0.63, 1}},
      {"blackmanharris",
       blackmanharris,
       {6e-05, 0.103011489345664, 0.793833510654336},
       {6e-05, 0.055645, 0.520575, 1}},
      {"nuttall",
       nuttall,
       {0.0003628, 0.110515253049872, 0.798258096950128},
       {0.0003628, 0.0613345, 0.5292298, 1}},
      {"flattop",
       flattop,
       {-0.000421051, -0.067714252076212, 0.606872152576212},
       {-0.000421051, -0.051263156, 0.19821053, 1.000000003}},
      {{"tukey", {0.9}},
       tapered,
       {0, 0.413175911166535, 0.969846310392954},
       {0, 0.301960116980422, 0.843120818934367, 1}},
      {{"kaiser", {8.6}},
       with(kaiser, 8.6),
       {0.001332513997902, 0.201054869545331, 0.849416189091045},
       {0.001332513997902, 0.130401946541664, 0.63041192733594, 1}},
      {{"gaussian", {1.5}},
       with(gaussian, 1.5),
       {0.249352208777296, 0.606530659712633, 0.945959468906765},
       {0.135335283236613, 0.411112290507187, 0.800737402916808, 1}},
      {{"chebwin", {60}},
       with(chebwin, 60),
       {0.132651034355647, 0.547708542960868, 1},
       {0.087062625923214, 0.380025263041964, 0.794724449457172, 1}},
  };
}

TEST_P(Windows, MatchSciPy) {
  for (const auto& [window, function, half_of_6, half_of_7] : every_window()) {
    SCOPED_TRACE(window.name());
    EXPECT_THAT(reals_of(function(6, {.device = device()})), is_near(mirrored(half_of_6, 6)));
    EXPECT_THAT(reals_of(function(7, {.device = device()})), is_near(mirrored(half_of_7, 7)));
  }
}

TEST_P(Windows, AreExactlySymmetricAndPeriodicOnesDropTheLastValue) {
  for (const Case& entry : every_window()) {
    for (const std::int64_t m : {2, 3, 64, 97}) {
      SCOPED_TRACE(entry.window.name() + " " + std::to_string(m));
      Reals longer =
          reals_of(get_window(entry.window, m + 1, {.fftbins = false, .device = device()}));
      EXPECT_EQ(longer, Reals(longer.rbegin(), longer.rend()));
      longer.pop_back();
      EXPECT_EQ(reals_of(entry.function(m, {.sym = false, .device = device()})), longer);
      EXPECT_EQ(reals_of(get_window(entry.window, m, {.device = device()})), longer);
    }
  }
}

TEST_P(Windows, OfNoOrOneValue) {
  for (const Case& entry : every_window()) {
    for (const bool sym : {true, false}) {
      EXPECT_EQ(entry.function(0, {.sym = sym, .device = device()}).shape(), Shape{0});
      EXPECT_EQ(reals_of(entry.function(1, {.sym = sym, .device = device()})), Reals{1});
    }
  }
}

TEST_P(Windows, TakeADTypeAndWorkInsideFuse) {
  const auto taper = fuse([](const Array& x) {
    return x * hann(x.size(), {.dtype = x.dtype(), .device = x.device()});
  });
  const Array y = taper(make({2, 2, 2, 2, 2}, float32, device()));
  EXPECT_EQ(y.dtype(), float32);
  EXPECT_EQ(y.device(), device());
  EXPECT_EQ(reals_of(y), (Reals{0, 1, 2, 1, 0}));
}

TEST_P(Windows, TukeyRunsFromBoxcarToHann) {
  for (const double alpha : {-1.0, 0.0}) {
    EXPECT_EQ(reals_of(tukey(4, {.alpha = alpha, .device = device()})), Reals(4, 1));
  }
  for (const double alpha : {1.0, 2.0}) {
    EXPECT_EQ(reals_of(tukey(5, {.alpha = alpha, .device = device()})), (Reals{0, 0.5, 1, 0.5, 0}));
  }
}

TEST_P(Windows, KaiserMatchesBesselFunctionsAtAnyBeta) {
  for (const double beta : {0.0, 0.5, 5.0, 24.9, 25.1, 60.0, 800.0, -5.0}) {
    const Reals w = reals_of(kaiser(200, beta, {.device = device()}));
    for (std::int64_t k = 0; k < 200; ++k) {
      EXPECT_NEAR(w[k], exact_kaiser(k, 200, std::abs(beta)), 4e-15) << beta << " " << k;
    }
  }
  const Reals narrow = reals_of(kaiser(201, 1e5, {.device = device()}));
  EXPECT_NEAR(narrow[101] / 0.00673727320480685, 1, 1e-14);  // From mpmath.
  EXPECT_NEAR(narrow[105] / 4.780681404981788e-55, 1, 1e-13);
  EXPECT_EQ(reals_of(kaiser(3, 1.7e308, {.device = device()})), (Reals{0, 1, 0}));
}

TEST_P(Windows, ChebwinHasEverySideLobeAtItsLevel) {
  for (const std::int64_t m : {16, 51, 500}) {
    for (const double decibels : {30.0, 100.0, 200.0}) {
      const Values w = values_of(chebwin(m, decibels, {.device = device()}));
      const long double ratio = std::pow(10.0L, decibels / 20);
      const long double x0 = std::cosh(std::acosh(ratio) / (m - 1));
      for (std::int64_t lobe = 1; lobe < m / 2; lobe += 3) {
        const long double omega = 2 * std::acos(std::cos(pi * lobe / (m - 1)) / x0);
        EXPECT_NEAR(std::abs(response_at(w, omega)) / gain_at(w, 0), 1 / ratio, 1e-14);
      }
    }
  }
}

TEST(WindowSpec, ExpandsShortNamesAndDefaults) {
  EXPECT_EQ(Window("rect").name(), "boxcar");
  EXPECT_EQ(Window("tuk"), Window("tukey", {0.5}));
  EXPECT_NE(Window("kaiser", {5}), Window("kaiser", {6}));
}

TEST(WindowSpec, RefusesBadArguments) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_ERROR(Window("hanning"), std::invalid_argument, "'hanning' is not one of barthann, ");
  EXPECT_ERROR(Window("kaiser"), std::invalid_argument, "kaiser: this window needs its parameter");
  EXPECT_ERROR(Window("hann", {1}), std::invalid_argument, "hann: the parameters (1) are too many");
  EXPECT_ERROR(kaiser(8, nan), std::invalid_argument, "kaiser: beta is nan");
  EXPECT_ERROR(gaussian(8, 0), std::invalid_argument, "gaussian: sigma is 0");
  EXPECT_ERROR(chebwin(8, 4000), std::invalid_argument, "at most 3000 dB");
  EXPECT_ERROR(hann(-1), std::invalid_argument, "hann: M is -1");
  EXPECT_ERROR(hann(std::int64_t{1} << 40), std::invalid_argument, "over the limit of 2^30");
  EXPECT_ERROR(hann(8, {.dtype = int16}), DTypeError, "hann: dtype is int16");
  EXPECT_ERROR(get_window("hann", 0), std::invalid_argument, "get_window: Nx is 0");
}

TEST(WindowNames, MayFixTheSymmetry) {
  EXPECT_EQ(Window("han_periodic").name(), "hann_periodic");
  EXPECT_EQ(reals_of(get_window("hann_symmetric", 5)), reals_of(hann(5)));
  EXPECT_EQ(reals_of(get_window("hann_periodic", 4, {.fftbins = false})), (Reals{0, 0.5, 1, 0.5}));

  const Reals ideal = reals_of(firwin(4, 0.5, {.window = "boxcar", .scale = false}));
  EXPECT_THAT(reals_of(firwin(4, 0.5, {.window = "hann_periodic", .scale = false})),
              is_near({0, ideal[1] / 2, ideal[2], ideal[3] / 2}));
}

TEST(KaiserBesselDerived, IsPowerComplementary) {
  EXPECT_THAT(reals_of(kaiser_bessel_derived(6, 4)),
              is_near(mirrored({0.220478761237243, 0.707106781186548, 0.975391775566767}, 6)));
  const Reals w = reals_of(kaiser_bessel_derived(2048, 12));
  for (int k = 0; k < 1024; ++k) EXPECT_NEAR(w[k] * w[k] + w[k + 1024] * w[k + 1024], 1, 1e-15);
  EXPECT_ERROR(kaiser_bessel_derived(5, 4), std::invalid_argument, "of length 5");
  EXPECT_ERROR(get_window({"kbd", {4}}, 6), std::invalid_argument, "not periodic");
}

TEST(Exponential, TakesACentreOnlyIfPeriodic) {
  EXPECT_THAT(reals_of(exponential(3, {0, 1 / std::numbers::ln2, false})), is_near({1, 0.5, 0.25}));
  EXPECT_ERROR(exponential(3, {.center = 0}), std::invalid_argument, "center is 0");
  EXPECT_ERROR(exponential(3, {.tau = 0}), std::invalid_argument, "tau is 0");
}

TEST(Taylor, HoldsItsFirstSideLobesAtTheirLevel) {
  // With so many level lobes the textbook's products overflow.
  const Values w = values_of(taylor(2001, {.nbar = 600, .sll = 60, .norm = false}));
  EXPECT_NEAR(gain_at(w, 0), 2001, 1e-9);
  double highest = 0;
  for (int k = 400; k < 600; ++k) highest = std::max(highest, gain_at(w, k * 2e-5));
  EXPECT_NEAR(20 * std::log10(2001 / highest), 60, 0.01);
  EXPECT_ERROR(taylor(9, {.nbar = 0}), std::invalid_argument, "nbar is 0");
}

}  // namespace
}  // namespace cisoid::test
