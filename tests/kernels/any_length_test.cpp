#include <random>

#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(AnyLengthSpectralKernel);

// Each radix, one line or a matrix, and each with a chirp.
constexpr std::int64_t lengths[] = {67, 96, 2 * 3 * 5 * 7 * 7, 2039, 3888, 4099, 5 * 7 * 7 * 49};

TEST_P(AnyLengthSpectralKernel, ServesEveryLengthOfAFormula) {
  const auto inverse = [](const Array& x) { return ifft(x); };
  std::mt19937 random(1);
  std::vector<std::int64_t> all(std::begin(lengths), std::end(lengths));
  for (int k = 0; k < 4; ++k) all.push_back(65 + 2 * static_cast<std::int64_t>(random() % 1500));
  for (const std::int64_t n : all) {
    const Array x = noise({n < 500 ? 61 : 2, n}, complex64, device());
    EXPECT_TRUE(matches_reference(inverse, x));
    if (device().is_cuda()) {
      EXPECT_THAT(explain(fuse(inverse), x), testing::HasSubstr("any length"));
    }
  }
}

TEST_P(AnyLengthSpectralKernel, TakesColumnsInDoublePrecision) {
  // The formula is not zero where its operand is, so the padding must be masked after it.
  const auto columns = [](const Array& x) { return rfft(1 / x, {.axis = 1}); };
  for (const std::int64_t n : {97, 105, 2053, 4200}) {
    EXPECT_TRUE(matches_reference(columns, noise({2, n, 3}, float64, device())));
  }
}

TEST_P(AnyLengthSpectralKernel, TakesAPowerOfTwoThatIsPadding) {
  const auto correlated = [](const Array& x) { return correlate(x, x, {.method = "fft"}); };
  const Array x = noise({16380}, float32, device());
  EXPECT_TRUE(matches_reference(correlated, x));
  if (device().is_cuda()) {
    EXPECT_THAT(explain(fuse(correlated), x), testing::HasSubstr("any length, 128 x 256"));
  }
}

TEST_P(AnyLengthSpectralKernel, KeepsANanInItsRow) {
  const Array x = noise({9, 67}, complex64, device());
  const Array spoilt = copy(x);
  spoilt[0].assign(std::numeric_limits<float>::quiet_NaN());
  const Slice others{1, 9};
  EXPECT_EQ(relative_l2_error(ifft(spoilt)[others], ifft(x)[others]), 0);
}

}  // namespace
}  // namespace cisoid::test
