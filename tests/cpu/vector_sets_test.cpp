// Maps, reductions and filters on each vector set.
#include <numbers>

#include "vector_set.hpp"

namespace cisoid::test {

INSTANTIATE_TEST_SUITE_P(Each, VectorSet, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& info) { return hwy::TargetName(info.param); });

namespace {

TEST_P(VectorSet, IsTheOneInUse) {
  const std::string target = hwy::TargetName(GetParam());
  EXPECT_THAT(device_info(cpu).description,
              testing::StartsWith(target.starts_with("AVX3") ? "AVX-512" : target));
}

TEST_P(VectorSet, SinusoidsPeakAtExactlyOne) {
  for (const DType dtype : {float32, float64}) {
    const Array half_turns = astype(arange(33, {.device = cpu}) * std::numbers::pi, dtype);
    EXPECT_TRUE(all(abs(cos(half_turns)) == 1).item<bool>());
    EXPECT_TRUE(all(abs(sin(half_turns + std::numbers::pi / 2)) == 1).item<bool>());
  }
}

TEST_P(VectorSet, FiltersAgreeWithTheirDefinition) {
  for (const DType dtype : {float32, complex128}) {
    for (const auto& [up, down] : {std::pair(1, 1), {3, 2}, {1, 8}, {160, 147}}) {
      const Array x = noise({3001}, dtype, cpu);
      const Array h = noise({20 * std::max(up, down) + 1}, dtype, cpu, 2);
      const Array y = upfirdn(h, x, up, down);
      const Values samples = values_of(x);
      const Values taps = values_of(h);
      Values expected(y.size());
      for (int i = 0; i < x.size(); ++i) {
        for (int k = (down - i * up % down) % down; k < h.size(); k += down) {
          expected[(i * up + k) / down] += samples[i] * taps[k];
        }
      }
      EXPECT_LT(relative_l2_error(y, expected), epsilon(dtype)) << up << "/" << down;
    }
  }
}

TEST_P(VectorSet, LoadsEverySecondOrFourthNumber) {
  for (const DType dtype : {float32, float64}) {
    for (const std::int64_t step : {2, 4}) {
      for (std::int64_t count = 1; count < 40; ++count) {
        const Array x = arange((count - 1) * step + 1, {dtype, Device::cpu()});
        const Array expected = arange(count, {dtype, Device::cpu()}) * -step;
        EXPECT_TRUE(all(-x[Slice{.step = step}] == expected).item<bool>()) << count;
      }
    }
  }
}

TEST_P(VectorSet, MapsAndReductionsAgreeWithScalarCode) {
  const Array x = noise({1037}, complex64, cpu);
  Values expected;
  std::complex<double> total = 0;
  for (const std::complex<double>& z : values_of(x)) {
    expected.push_back(std::exp(z) / (z + 9.0) * std::abs(z) + std::arg(z) + std::sin(z.real()));
    total += z;
  }
  const Array y = exp(x) / (x + 9) * abs(x) + angle(x) + sin(real(x));
  EXPECT_LT(relative_l2_error(y, expected), 2e-6);
  EXPECT_LT(relative_l2_error(sum(x), Values{total}), 2e-6);
  EXPECT_LT(relative_l2_error(cumsum(x)[-1], Values{total}), 2e-6);
}

}  // namespace
}  // namespace cisoid::test
