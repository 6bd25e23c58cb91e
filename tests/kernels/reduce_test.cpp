#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(ReduceKernel);

// One output in one block and in many; long, short and interleaved rows; and axes that do not
// merge.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): that would fail the tests.
const std::vector<std::pair<Shape, std::vector<int>>> geometries = {
    {{100}, {0}},     {{70001}, {0}},   {{5, 3000}, {1}},      {{2500, 6}, {1}},
    {{9000, 2}, {0}}, {{40, 301}, {0}}, {{30, 7, 50}, {0, 2}}, {{9, 500}, {1}},
};

TEST_P(ReduceKernel, SumsInEachGeometry) {
  for (const auto& [shape, axes] : geometries) {
    const auto total = [axis = Axes(axes)](const Array& x) { return sum(x, {.axis = axis}); };
    EXPECT_TRUE(matches_reference(total, noise(shape, float32, device())));
  }
}

TEST_P(ReduceKernel, FindsTheFirstMaximumInEachGeometry) {
  for (const auto& [shape, axes] : geometries) {
    const auto position = [axis = Axes(axes)](const Array& x) { return argmax(x, {.axis = axis}); };
    EXPECT_TRUE(matches_reference(position, noise(shape, int16, device())));  // Full of ties.
  }
}

TEST_P(ReduceKernel, MultipliesPastTheRangeOfDouble) {
  for (const DType dtype : {float32, complex64, float64, complex128}) {
    const Array x = noise({70001}, dtype, device());
    const ScaledProduct got = scaled_prod(x);
    const ScaledProduct expected = scaled_prod(widened_on_cpu(x));
    EXPECT_EQ(got.exponent.item<std::int64_t>(), expected.exponent.item<std::int64_t>());
    EXPECT_LT(relative_l2_error(got.mantissa, expected.mantissa), 1e-12);  // 70001 roundings.
  }
}

TEST_P(ReduceKernel, FusesItsLoadAndItsFinish) {
  const auto rms = [](const Array& x) { return sqrt(mean(square(abs(x)), {.axis = -1})); };
  EXPECT_TRUE(matches_reference(rms, noise({7, 999}, complex128, device())));
  const auto least = [](const Array& x) { return min(x, {.axis = 0}) + argmin(x, {.axis = 0}); };
  EXPECT_TRUE(matches_reference(least, noise({99, 7}, float64, device())));
}

TEST_P(ReduceKernel, ConvolvesDirectly) {
  const auto direct = [](const Array& x, const Array& h) {
    return convolve(x, h, {.method = "direct"});
  };
  EXPECT_TRUE(matches_reference(direct, noise({50, 61}, float32, device()),
                                noise({3, 5}, float32, device())));
}

CISOID_DEVICE_SUITE(ScanKernel);

TEST_P(ScanKernel, SumsInEachGeometry) {
  for (const auto& [shape, axes] : geometries) {
    const auto running = [axis = axes.back()](const Array& x) { return cumsum(x, {.axis = axis}); };
    EXPECT_TRUE(matches_reference(running, noise(shape, int32, device())));
  }
}

TEST_P(ScanKernel, SumsFloats) {
  for (const DType dtype : {float32, complex128}) {
    const auto backwards = [](const Array& x) { return flip(cumsum(flip(x))) * 2; };
    EXPECT_TRUE(matches_reference(backwards, noise({40000}, dtype, device())));
  }
}

TEST_P(ScanKernel, CarriesASumOfMinusOneThroughEveryLevel) {
  Array x = zeros({150'000}, {int32, device()});
  x[0].assign(-1);
  EXPECT_TRUE(all(cumsum(x) == -1).item<bool>());
}

TEST_P(ScanKernel, LosesNoSmallTermAndRecoversFromOverflowInSinglePrecision) {
  Values terms(9000, 1);
  terms[3] = 0x1p30;
  terms[100] = terms[5000] = -0x1p29;
  for (const double huge : {0.0, 0x1p127}) {
    terms[8000] = terms[8001] = huge;
    terms[8002] = terms[8003] = -huge;
    const Values sums = values_of(cumsum(make(terms, float32, device())));
    EXPECT_EQ(sums[100], 0x1p29 + 128);  // 99 ones, rounded to a multiple of 64.
    EXPECT_EQ(sums[5000], 4998.0);
    EXPECT_EQ(std::isinf(sums[8001].real()), huge != 0);
    EXPECT_TRUE(std::isfinite(sums.back().real()));
  }
}

}  // namespace
}  // namespace cisoid::test
