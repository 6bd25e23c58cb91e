#include <limits>

#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(PolyphaseKernel);

auto resampled(std::int64_t up, std::int64_t down, int axis = -1) {
  return [=](const Array& x) { return resample_poly(x, up, down, {.axis = axis}); };
}

auto filtered(std::int64_t up, std::int64_t down) {
  return [=](const Array& h, const Array& x) { return upfirdn(h, x, up, down); };
}

TEST_P(PolyphaseKernel, TilesAudioRatios) {
  EXPECT_TRUE(matches_reference(resampled(160, 147), noise({2, 30001}, float32, device())));
  EXPECT_TRUE(matches_reference(resampled(147, 160, 0), noise({12001, 2}, float32, device())));
}

TEST_P(PolyphaseKernel, TilesSmallRatios) {
  EXPECT_TRUE(matches_reference(resampled(1, 8), noise({50001}, complex64, device())));
  EXPECT_TRUE(matches_reference(resampled(3, 2), noise({9001}, float64, device())));
  EXPECT_TRUE(matches_reference(resampled(5, 1), noise({2001}, complex128, device())));
  EXPECT_TRUE(matches_reference(resampled(1, 37), noise({3, 9001}, float32, device())));
  EXPECT_TRUE(matches_reference(filtered(1, 1), noise({101}, float32, device()),
                                noise({9001}, float32, device(), 2)));
}

TEST_P(PolyphaseKernel, TilesComplexTapsAndCommonFactors) {
  EXPECT_TRUE(matches_reference(filtered(4, 6), noise({29}, complex64, device()),
                                noise({15001}, complex64, device(), 2)));
  EXPECT_TRUE(matches_reference(filtered(40, 46), noise({290}, complex64, device()),
                                noise({15001}, complex64, device(), 2)));
  EXPECT_TRUE(matches_reference(filtered(7, 1), noise({2}, float32, device()),
                                noise({3000}, float32, device(), 2)));
}

TEST_P(PolyphaseKernel, SpreadsANaNOnlyAsFarAsTheTapsReach) {
  // On a GPU, the first takes the kernel for small ratios, and the second the tiles.
  for (const auto& [length, taps] : {std::pair(9001, 101), std::pair(1501, 37)}) {
    const Array x = ones({2, length}, {float32, device()});
    x(1, length / 2).assign(std::numeric_limits<float>::quiet_NaN());
    const Array y = upfirdn(ones({taps}, {float32, device()}), x);
    EXPECT_EQ(sum(isnan(y)).item<int>(), taps);
    EXPECT_EQ(sum(y == taps).item<int>(), 2 * (length - taps + 1) - taps);
  }
}

TEST_P(PolyphaseKernel, FiltersShortRowsDirectly) {
  EXPECT_TRUE(matches_reference(resampled(3, 2), noise({41, 50}, float32, device())));
}

TEST_P(PolyphaseKernel, TakesManyShortRowsInSmallBlocks) {
  const Array h = noise({41}, float32, device());
  const Array x = noise({257, 130}, float32, device(), 2);
  EXPECT_TRUE(matches_reference(filtered(1, 1), h, x));
  EXPECT_TRUE(matches_reference(resampled(2, 3), noise({256, 700}, complex64, device())));
  if (!device().is_cpu()) {
    EXPECT_THAT(explain(fuse(filtered(1, 1)), h, x), testing::HasSubstr("; 32 threads a block"));
  }
}

TEST_P(PolyphaseKernel, GoesDownColumns) {
  const Array frames = noise({2, 333, 9}, complex64, device());
  EXPECT_TRUE(matches_reference(resampled(3, 2, 1), frames));
  if (!device().is_cpu()) {
    EXPECT_THAT(explain(fuse(resampled(3, 2, 1)), frames), testing::HasSubstr("of a column"));
  }

  const Array x = ones({200, 37}, {float32, device()});
  x(100, 5).assign(std::numeric_limits<float>::quiet_NaN());
  const Array y = upfirdn(ones({31}, {float32, device()}), x, 1, 1, {.axis = 0});
  EXPECT_EQ(sum(isnan(y(Slice{100, 131}, 5))).item<int>(), 31);
  EXPECT_EQ(sum(y == 31).item<int>(), 37 * (200 - 30) - 31);
}

TEST_P(PolyphaseKernel, AveragesAConstantWithoutDrift) {
  const auto average = [&](const Shape& shape, const Shape& window) {
    const Array box = ones(window, {float32, device()});
    const Array y = convolve(full(shape, 0.7, {float32, device()}), box / box.size(),
                             {.mode = "valid", .method = "direct"});
    return max(abs(y - 0.7)).item<double>() / 0.7;
  };
  // On a GPU: along a row, in tiles, down columns, and in a sliding window.
  EXPECT_LT(average({9000}, {2000}), epsilon(float32));
  EXPECT_LT(average({2, 1900}, {1, 470}), epsilon(float32));
  EXPECT_LT(average({2100, 16}, {2000, 1}), epsilon(float32));
  EXPECT_LT(average({213, 394}, {24, 17}), epsilon(float32));
}

TEST_P(PolyphaseKernel, FiltersLongTapsDirectly) {
  EXPECT_TRUE(matches_reference(resampled(1, 300), noise({2, 9001}, complex64, device())));
}

TEST_P(PolyphaseKernel, CountsPast32Bits) {
  EXPECT_TRUE(matches_reference(filtered(65537, 65536), noise({70000}, float64, device()),
                                noise({40000}, float64, device(), 2)));
}

}  // namespace
}  // namespace cisoid::test
