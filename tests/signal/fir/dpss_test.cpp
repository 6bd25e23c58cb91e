#include <numeric>

#include "checks.hpp"
#include "cisoid/windows.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(Dpss);

// The definition: orthonormal eigenvectors of the ideal low-pass filter, best concentrated first.
TEST_P(Dpss, AreEigenvectorsOfTheLowPassFilter) {
  for (const auto& [length, half_bandwidth, count] :
       {std::tuple(2, 0.5, 2), {9, 2.25, 9}, {150, 4.0, 11}}) {
    const auto [windows, ratios] =
        dpss(length, half_bandwidth, {.Kmax = count, .device = device()});
    ASSERT_EQ(windows.shape(), (Shape{count, length}));
    const Reals shares = reals_of(ratios);
    EXPECT_TRUE(std::ranges::is_sorted(shares, std::greater()));
    const long double width = 2.0L * half_bandwidth / length;
    for (int order = 0; order < count; ++order) {
      const Reals v = reals_of(windows[order]);
      EXPECT_GT(v[0], 0);
      for (int i = 0; i < length; ++i) {
        long double filtered = 0;
        for (int j = 0; j < length; ++j) filtered += v[j] * width * exact_sinc(width * (i - j));
        EXPECT_NEAR(filtered, shares[order] * v[i], 1e-14);
      }
      for (int other = 0; other <= order; ++other) {
        const Reals u = reals_of(windows[other]);
        EXPECT_NEAR(std::inner_product(u.begin(), u.end(), v.begin(), 0.0), other == order, 1e-14);
      }
    }
  }
}

TEST_P(Dpss, ScaleAsSciPysDo) {
  const auto first = [](DpssOptions options) {
    options.device = device();
    return reals_of(dpss(6, 1.5, options).windows);
  };
  EXPECT_THAT(first({}), is_near(mirrored({0.218710007501473, 0.619493857034561, 0.96}, 6)));
  EXPECT_THAT(first({.norm = "subsample"}),
              is_near(mirrored({0.217126569428554, 0.615008784904694, 0.953049698240296}, 6)));
  EXPECT_THAT(first({.norm = "2"}),
              is_near(mirrored({0.132944870995963, 0.37656498596982, 0.583544747742121}, 6)));
  EXPECT_EQ(first({.sym = false}), reals_of(get_window({"dpss", {1.5}}, 6)));
  EXPECT_EQ(dpss(6, 1.5).ratios.shape(), Shape{});
}

TEST(DpssArguments, AreChecked) {
  EXPECT_ERROR(dpss(6, 3), std::invalid_argument, "dpss: NW is 3");
  EXPECT_ERROR(get_window({"dpss", {3}}, 6), std::invalid_argument, "get_window: NW is 3");
  EXPECT_ERROR(dpss(6, 1, {.Kmax = 7}), std::invalid_argument, "Kmax is 7");
}

}  // namespace
}  // namespace cisoid::test
