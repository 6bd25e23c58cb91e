#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(SpectralKernel);

const auto match = [](const Array& x, const Array& h) { return ifft(fft(x) * h); };

// Enough rows to leave the last of several blocks part empty.
std::int64_t rows_for(std::int64_t n) { return std::min<std::int64_t>(4096 / n, 256) + 3; }

TEST_P(SpectralKernel, FusesEverySingleLength) {
  for (std::int64_t n = 1; n <= 16384; n *= 2) {
    EXPECT_TRUE(matches_reference(match, noise({rows_for(n), n}, complex64, device()),
                                  noise({n}, complex64, device(), 2)));
  }
}

TEST_P(SpectralKernel, FusesDoubleLengths) {
  for (const std::int64_t n : {8, 128, 1024, 8192}) {
    EXPECT_TRUE(matches_reference(match, noise({rows_for(n), n}, complex128, device()),
                                  noise({n}, complex128, device(), 2)));
  }
}

TEST_P(SpectralKernel, TransformsColumns) {
  const auto columns = [](const Array& x) { return fft(x, {.axis = 1}); };
  for (const std::int64_t n : {4, 64, 4096}) {
    EXPECT_TRUE(matches_reference(columns, noise({2, n, 7}, complex64, device())));
  }
}

TEST_P(SpectralKernel, TakesTwoOperands) {
  const auto correlated = [](const Array& a, const Array& b) {
    return circular_correlate(a, b, {.axes = {-2, -1}});
  };
  EXPECT_TRUE(matches_reference(correlated, noise({3, 64, 32}, float32, device()),
                                noise({3, 64, 32}, float32, device(), 2)));
}

TEST_P(SpectralKernel, TakesRealRows) {
  const auto analytic = [](const Array& x) { return hilbert(x); };
  EXPECT_TRUE(matches_reference(analytic, noise({3, 4096}, float32, device())));
  const auto filtered = [](const Array& x, const Array& h) {
    return irfft(rfft(x, {.n = 512}) * h);
  };
  EXPECT_TRUE(matches_reference(filtered, noise({9, 300}, float64, device()),
                                noise({257}, complex128, device())));
}

TEST_P(SpectralKernel, FramesAndCropsForOverlapSave) {
  const auto convolved = [](const Array& x, const Array& h) {
    return convolve(x, h, {.method = "fft"});
  };
  EXPECT_TRUE(matches_reference(convolved, noise({40001}, complex64, device()),
                                noise({257}, complex64, device(), 2)));
}

TEST_P(SpectralKernel, LeavesOtherLengthsToCufft) {
  EXPECT_TRUE(matches_reference(match, noise({3, 1000}, complex64, device()),
                                noise({1000}, complex64, device(), 2)));
  const auto both = [](const Array& a, const Array& b) {
    return abs(ifft(fft(a, {.axis = 0}) * fft(b, {.axis = 0}), {.axis = 0}));
  };
  EXPECT_TRUE(matches_reference(both, noise({97, 5}, float64, device()),
                                noise({97, 5}, complex128, device(), 2)));
}

}  // namespace
}  // namespace cisoid::test
