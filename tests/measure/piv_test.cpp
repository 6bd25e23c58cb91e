#include "measure/scenes.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;

// An overlap of 0.5, meant as a share of the window, must not pass for 0.
static_assert(!std::is_convertible_v<double, decltype(PivOptions::overlap)>);

double mean_miss(const Array& got, const Operand& expected) {
  return mean(abs(subtract(got, expected))).item<double>();
}

CISOID_DEVICE_SUITE(Piv);

TEST_P(Piv, FindsAUniformFlow) {
  const Array a = particles({75, 101}, 0, 0);
  const Array b = 3 * particles({75, 101}, 2.3, -1.6) + 100;
  for (const DType dtype : {float32, float64}) {
    for (const std::int64_t window : {32, 23}) {
      const FlowField flow = piv(on(device(), dtype, a), on(device(), dtype, b), {window, 9});
      const std::int64_t step = window - 9;
      EXPECT_EQ(flow.down.shape(), (Shape{(75 - window) / step + 1, (101 - window) / step + 1}));
      EXPECT_EQ(flow.down.dtype(), dtype);
      EXPECT_EQ(flow.x[1].item<double>(), static_cast<double>(2 * step + window - 1) / 2);
      EXPECT_LT(mean_miss(flow.down, 2.3), 0.07);
      EXPECT_LT(mean_miss(flow.right, -1.6), 0.07);
      EXPECT_GT(min(flow.peak_ratio).item<double>(), 1.2);
      EXPECT_TRUE(all(flow.valid).item<bool>());
    }
  }
}

TEST_P(Piv, GainsFromMovingTheWindowsWithAShearedFlow) {
  const Array a = on(device(), float32, particles({128, 128}, 0, 0));
  const Array b = on(device(), float32, particles({128, 128}, -7, 5, 0.02));
  const auto miss = [&](int passes) {
    const FlowField flow = piv(a, b, {.passes = passes});
    // The first and last rows have neighbours on one side only, so the shear can fail them.
    EXPECT_TRUE(all(flow.valid[Slice{1, -1}]).item<bool>());
    EXPECT_LT(mean_miss(flow.right, 5 + 0.02 * (expand_dims(flow.y, 1) + 3.5)), 0.15);
    return mean_miss(flow.down, -7);
  };
  EXPECT_LT(miss(3), std::min(miss(1) / 2, 0.03));
}

TEST_P(Piv, FindsAFlowThatIsTooFastForItsWindowsOrFlagsIt) {
  const Array scene = on(device(), float32, particles({190, 260}, 0, 0));
  const auto flow_of = [&](int rows, int down, int right) {
    return piv(scene(Slice{down, down + rows}, Slice{right, right + 192}),
               scene(Slice{0, rows}, Slice{0, 192}));
  };
  for (const auto& [down, right] : {std::pair{0, 20}, {16, 3}, {20, 22}}) {
    const FlowField flow = flow_of(160, down, right);
    EXPECT_LT(largest_miss(flow.down, down), 1);
    EXPECT_LT(mean_miss(flow.right, right), 0.05);
    EXPECT_GT(mean(flow.valid).item<double>(), 0.95);
  }
  EXPECT_LT(mean(flow_of(160, 0, 50).valid).item<double>(), 0.04);
  EXPECT_LT(mean(flow_of(63, 0, 20).valid).item<double>(), 0.1);  // Too low for a coarser look.
}

TEST_P(Piv, FlagsUnrelatedWindowsAndThoseThatAReflectionFills) {
  const auto hiss = [&](std::uint64_t seed) { return noise({160, 160}, float32, device(), seed); };
  EXPECT_LT(mean(piv(hiss(1), hiss(2)).valid).item<double>(), 0.03);
  const Array glare =
      30 * exp((square(expand_dims(places(160, 80), 1)) + square(places(160, 80))) / -800);
  const FlowField flow = piv(on(device(), float32, particles({160, 160}, 0, 0) + glare),
                             on(device(), float32, particles({160, 160}, 3, 5) + glare));
  const Array is_wrong = abs(flow.right - 5) > 1;
  EXPECT_GT(mean(is_wrong).item<double>(), 0.2);
  EXPECT_LT(mean(is_wrong && flow.valid).item<double>(), 0.03);
}

TEST_P(Piv, GivesThePeakRatioAndFitsAPeakWithNoPositiveNeighbour) {
  Array a = zeros({16, 16}, {float64, device()});
  Array b = zeros_like(a);
  a(5, 5).assign(1);
  b(3, 8).assign(1);
  b(12, 12).assign(0.5);
  const FlowField flow = piv(a, b, {16});
  EXPECT_NEAR(flow.down.item<double>(), -2, 1e-12);
  EXPECT_NEAR(flow.right.item<double>(), 3, 1e-12);
  EXPECT_NEAR(flow.peak_ratio.item<double>(), (1 - 1.5 / 256) / (0.5 - 1.5 / 256), 1e-12);
}

TEST_P(Piv, FlagsAnOutlierAndWindowsThatAreBlankOrNotFinite) {
  const Array a = on(device(), float32, particles({96, 128}, 0, 0));
  Array b = on(device(), float32, particles({96, 128}, 1, 1));
  const Slice second = {32, 64};
  b(second, second).assign(roll(a(second, second), 6, {.axis = 1}));
  b(Slice{0, 32}, Slice{96}).assign(0.1);
  b(70, 100).assign(not_a_number);
  const FlowField flow = piv(a, b, {.overlap = 0});
  EXPECT_THAT(flow.valid.to_vector<int>(), ElementsAre(1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0));
  EXPECT_NEAR(flow.right(1, 1).item<double>(), 6, 1e-3);
  const Slice ends = {.step = 2};
  EXPECT_TRUE(all(isnan(flow.down(ends, 3)) && isnan(flow.right(ends, 3))).item<bool>());
  EXPECT_EQ(largest_miss(flow.peak_ratio(ends, 3), 0), 0);
  EXPECT_FALSE(any(piv(a, 0 * a, {.passes = 2}).valid).item<bool>());
}

TEST_P(Piv, IsTheSameAtAnyBrightness) {
  const auto flow = [&](double gain) {
    return piv(on(device(), float32, gain * particles({96, 128}, 0, 0)),
               on(device(), float32, gain * particles({96, 128}, 1.3, -2.2)), {.overlap = 0});
  };
  for (const double gain : {1e-30, 1e30}) {
    EXPECT_LT(largest_miss(flow(gain).right, flow(1).right), 1e-4) << gain;
  }
}

TEST_P(Piv, BroadcastsViewsInsideFuse) {
  const auto image = [](double down) {
    return on(device(), uint8, clip(100 * particles({50, 70}, down, 0), 0, 255));
  };
  const Array a = image(0);
  const Array b = stack({image(3.5), image(-2)});
  const PivOptions options = {.window = 24, .passes = 2};
  const FlowField flows = fuse([&] { return piv(transpose(a), swapaxes(b, 1, 2), options); })();
  EXPECT_EQ(flows.valid.device(), device());
  EXPECT_LT(mean_miss(flows.right[0], 3.5), 0.07);
  EXPECT_LT(mean_miss(flows.right[1], -2), 0.07);
  EXPECT_EQ(piv(a, b[Slice{0, 0}], options).valid.shape(), (Shape{0, 3, 4}));
}

TEST_P(Piv, NamesWhatIsWrong) {
  const Array x = noise({40, 31}, float32, device());
  EXPECT_ERROR(piv(x, x), std::invalid_argument, "40 by 31");
  EXPECT_ERROR(piv(x, transpose(x), {16}), std::invalid_argument, "(40, 31) and (31, 40)");
  EXPECT_ERROR(piv(x, x, {4}), std::invalid_argument, "window is 4");
  EXPECT_ERROR(piv(x, x, {16, 16}), std::invalid_argument, "overlap is 16");
  EXPECT_ERROR(piv(x, x, {16, 8, 0}), std::invalid_argument, "passes is 0");
  EXPECT_ERROR(piv(x, x, {16, 8, 1, not_a_number}), std::invalid_argument, "outlier_threshold");
}

}  // namespace
}  // namespace cisoid::test
