// remez, and minimum_phase and firwin_2d.
#include <algorithm>

#include "checks.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/fuse.hpp"
#include "support/warnings.hpp"

namespace cisoid::test {
namespace {

using std::invalid_argument;

// The response of a linear-phase filter without its delay, at f cycles a sample.
double amplitude(const Reals& taps, double f, bool antisymmetric = false) {
  const double omega = 2 * std::numbers::pi * f;
  double t = static_cast<double>(taps.size() - 1) / 2;
  double sum = 0;
  for (const double tap : taps)
    sum += tap * (antisymmetric ? std::sin(omega * t--) : std::cos(omega * t--));
  return sum;
}

// The weighted error's largest value in each run of one sign.
Reals error_peaks(const Reals& taps, const Reals& bands, const Reals& desired,
                  const RemezOptions& options, int points_per_tap = 32) {
  Reals peaks;
  for (std::size_t band = 0; band < desired.size(); ++band) {
    const double width = bands[2 * band + 1] - bands[2 * band];
    const int steps = static_cast<int>(width * static_cast<double>(taps.size()) * points_per_tap);
    for (int i = 0; i <= steps; ++i) {
      const double f = bands[2 * band] + width * i / steps;
      double got = amplitude(taps, f, options.type != RemezType::bandpass);
      if (options.type == RemezType::differentiator) got /= f;
      const double error =
          (got - desired[band]) * (options.weight.empty() ? 1 : options.weight[band]);
      if (peaks.empty() || (error > 0) != (peaks.back() > 0)) peaks.push_back(error);
      if (std::abs(error) > std::abs(peaks.back())) peaks.back() = error;
    }
  }
  for (double& peak : peaks) peak = std::abs(peak);
  return peaks;
}

// By the alternation theorem, a filter is the best if this is more than its free coefficients.
std::int64_t alternations(const Reals& peaks, double tolerance) {
  const double least = (1 - tolerance) * std::ranges::max(peaks);
  return std::ranges::count_if(peaks, [&](double peak) { return peak >= least; });
}

TEST(Remez, ErrorsAlternateForEverySymmetry) {
  for (const int n : {30, 31}) {
    const auto count = [&](const Reals& bands, const Reals& desired, RemezOptions options) {
      options.grid_density = 128;
      const Reals taps = reals_of(remez(n, bands, desired, options));
      EXPECT_EQ(taps, mirrored({taps.begin(), taps.begin() + (n + 1) / 2}, n,
                               options.type == RemezType::bandpass ? 1 : -1));
      return alternations(error_peaks(taps, bands, desired, options, 256), 0.01);
    };
    EXPECT_GT(count({0, 0.1, 0.17, 0.5}, {1, 0}, {}), (n + 1) / 2);
    EXPECT_GT(count({0, 0.1, 0.15, 0.3, 0.35, 0.5}, {0, 2, 0}, {.weight = {10, 1, 3}}),
              (n + 1) / 2);
    EXPECT_GT(count({0.04, 0.45}, {1}, {.type = "hilbert"}), n / 2);
    EXPECT_GT(count({1e-4, 0.45}, {2}, {.type = "differentiator"}), n / 2);
  }
}

TEST(Remez, MeetsEasySpecificationsAtAnyLength) {
  const CaughtWarnings caught;
  const Reals bands{0, 0.1, 0.2, 0.5};
  for (const int n : {151, 200, 401}) {
    const Reals taps = reals_of(remez(n, bands, {1, 0}));
    EXPECT_LT(std::ranges::max(error_peaks(taps, bands, {1, 0}, {}, 8)), 1e-11) << n;
    EXPECT_NEAR(amplitude(taps, 0.15), 0.5, 0.1) << n;
  }
  EXPECT_THAT(reals_of(remez(5, {0, 0.5}, {2})), is_near({0, 0, 2, 0, 0}));
  EXPECT_THAT(caught.messages, testing::IsEmpty());
}

TEST(Remez, LevelsALongFiltersRipples) {
  const Reals bands{0, 0.1, 0.1 + 4.0 / 3001, 0.5};
  const Reals taps = reals_of(remez(3001, bands, {1, 0}));
  // The ripples beside the transition are the narrowest, and those far away the last to settle.
  Reals peaks = error_peaks(taps, {0.095, 0.1, bands[2], 0.107}, {1, 0}, {}, 64);
  for (const double start : {0.0, 0.3, 0.495}) {
    const Reals more = error_peaks(taps, {start, start + 0.005}, {start < 0.1 ? 1.0 : 0.0}, {});
    peaks.insert(peaks.end() - 1, more.begin() + 1, more.end() - 1);
  }
  peaks.erase(peaks.begin());  // These two runs are cut short.
  peaks.pop_back();
  EXPECT_EQ(alternations(peaks, 0.1), std::ssize(peaks));
}

TEST(Remez, UsesFewerTapsWhereMoreWouldCancel) {
  const CaughtWarnings caught;
  for (const auto& [n, bands] :
       {std::pair(31, Reals{0, 0.05, 0.1, 0.15}), std::pair(151, Reals{0, 0.1, 0.12, 0.4})}) {
    const Reals taps = reals_of(remez(n, bands, {1, 0}));
    EXPECT_LT(std::ranges::max(error_peaks(taps, bands, {1, 0}, {})), 0.02) << n;
  }
  EXPECT_THAT(caught.messages, testing::Contains(testing::HasSubstr("no band covers 0.15 to 0.5")));
}

TEST(Remez, SaysWhatItCannotDo) {
  EXPECT_ERROR(remez(1'000'000, {0, 0.1, 0.2, 0.5}, {1, 0}), invalid_argument, "2 to 32769");
  EXPECT_ERROR(remez(11, {0, 0.1, 0.2, 0.5}, {1}), invalid_argument, "two edges for each gain");
  EXPECT_ERROR(remez(11, {0, 0.1, 0.2, 1}, {1, 0}), invalid_argument, "Nyquist");
  EXPECT_ERROR(remez(101, {0.1, 0.101}, {1}), invalid_argument, "grid_density");
  EXPECT_ERROR(remez(1001, {0, 0.01, 0.011, 0.05}, {1, 0}), invalid_argument,
               "no band covers 0.05 to 0.5");
  const CaughtWarnings caught;
  static_cast<void>(remez(101, {0, 0.1, 0.13, 0.5}, {1, 0}, {.maxiter = 1}));
  static_cast<void>(remez(101, {0.1, 0.15, 0.17, 0.2}, {1, 0}));
  EXPECT_THAT(caught.messages, testing::ElementsAre(testing::HasSubstr("not equal"),
                                                    testing::HasSubstr("not equal")));
}

CISOID_DEVICE_SUITE(MinimumPhase);

TEST_P(MinimumPhase, KeepsTheZerosInsideTheCircle) {
  // (2 + z^-1) (1 + 2 z^-1)
  const Array h = make({2, 5, 2}, float64, device());
  EXPECT_THAT(reals_of(minimum_phase(h)), is_near({2, 1}, 1e-6));
  EXPECT_THAT(reals_of(minimum_phase(h, {.n_fft = 101, .half = false})), is_near({4, 4, 1}, 1e-6));
  const Array single = fuse([](const Array& taps) { return minimum_phase(taps); })(
      make({2, 5, 2}, float32, device()));
  EXPECT_EQ(single.dtype(), float32);
  EXPECT_THAT(reals_of(single), is_near({2, 1}, 1e-6));
  EXPECT_ERROR(minimum_phase(h, {.n_fft = 2}), invalid_argument, "n_fft");
}

TEST_P(MinimumPhase, TakesTheRootOfAnEquirippleFilter) {
  const Array h = remez(41, {0, 0.15, 0.25, 0.5}, {1, 0}, {.device = device()});
  const Values taps = values_of(minimum_phase(h, {.method = "hilbert"}));
  for (const double f : {0.0, 0.13, 0.3, 0.4}) {
    EXPECT_NEAR(std::pow(gain_at(taps, f), 2), gain_at(values_of(h), f), 2e-3);
  }
}

TEST(Firwin2d, IsAProductOrHasOneGainInEveryDirection) {
  const Reals down = reals_of(firwin(3, 0.4, {.window = "boxcar", .pass_zero = false}));
  const Reals across = reals_of(firwin(5, 0.4, {.pass_zero = false}));
  EXPECT_DOUBLE_EQ(
      reals_of(firwin_2d({3, 5}, {"boxcar", "hamming"}, {.fc = 0.4, .pass_zero = false}))[6],
      down[1] * across[1]);

  for (const bool pass_zero : {true, false}) {
    const Reals taps = reals_of(
        firwin_2d({41, 45}, {"hamming"}, {.fc = 0.4, .circular = true, .pass_zero = pass_zero}));
    for (const auto& [radius, low] :
         {std::pair(0.0, 1.0), {0.25, 1.0}, {0.4, 0.5}, {0.55, 0.0}, {0.9, 0.0}}) {
      for (const double angle : {0.0, 0.8, 1.3}) {
        long double gain = 0;
        for (int k = 0; k < 41 * 45; ++k) {
          const int y = k / 45 - 20;
          gain += taps[k] *
                  std::cos(pi * radius * (y * std::sin(angle) + (k % 45 - 22) * std::cos(angle)));
        }
        EXPECT_NEAR(gain, pass_zero ? low : 1 - low, 0.03) << radius << ", " << angle;
      }
    }
  }
}

}  // namespace
}  // namespace cisoid::test
