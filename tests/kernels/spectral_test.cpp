#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(SpectralKernel);

const auto match = [](const Array& x, const Array& h) { return ifft(fft(x) * h); };

// Enough rows to leave the last of several blocks part empty.
std::int64_t rows_for(std::int64_t n) { return std::min<std::int64_t>(4096 / n, 256) + 3; }

void expect_route(const std::string& plan, const char* sign, Device device) {
  if (device.is_cuda()) {
    EXPECT_THAT(plan, testing::HasSubstr(sign));
  }
}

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

TEST_P(SpectralKernel, StoresTheMirrorImagesOfRealRows) {
  const auto weighted = [](const Array& x, const Array& w) { return fft(x) * w; };
  const Array x = noise({3, 2048}, float32, device());
  const Array h = noise({2048}, complex64, device(), 2);
  EXPECT_TRUE(matches_reference(weighted, x, h));
  expect_route(explain(fuse(weighted), x, h), "1024 pairs", device());
}

TEST_P(SpectralKernel, FramesAndCropsForOverlapSave) {
  const auto convolved = [](const Array& x, const Array& h) {
    return convolve(x, h, {.method = "fft"});
  };
  EXPECT_TRUE(matches_reference(convolved, noise({40001}, complex64, device()),
                                noise({257}, complex64, device(), 2)));
}

TEST_P(SpectralKernel, PadsAndCropsAroundTheMiddle) {
  for (const std::int64_t n : {45, 256}) {
    for (const std::int64_t kept : {(n + 1) / 2, (n + 1) / 2 + 1}) {
      const Array x = noise({3, kept}, complex64, device());
      const auto cropped = [&](const Array& a) {
        return copy(fft(a, {.n = n})(ellipsis, Slice{0, kept}));
      };
      EXPECT_TRUE(matches_reference(cropped, x));
    }
    const auto late = [&](const Array& a) { return fft(pad(a, {{0, 0}, {n - 9, 0}})); };
    EXPECT_TRUE(matches_reference(late, noise({3, 9}, complex64, device())));
  }
}

TEST_P(SpectralKernel, FusesMixedRadices) {
  for (const std::int64_t n : {3, 30, 49, 2000, 7 * 11 * 13, 9 * 25 * 27, 29 * 31}) {
    const Array x = noise({many_rows(n, device()), n}, complex64, device());
    const Array h = noise({n}, complex64, device(), 2);
    EXPECT_TRUE(matches_reference(match, x, h));
    expect_route(explain(fuse(match), x, h), "1 kernel", device());
  }
  for (const std::int64_t n : {1000, 17 * 19}) {
    EXPECT_TRUE(matches_reference(match, noise({many_rows(n, device()), n}, complex128, device()),
                                  noise({n}, complex128, device(), 2)));
  }
}

TEST_P(SpectralKernel, SplitsLongRows) {
  // No cluster takes a length with a factor of 11.
  const auto forward = [](const Array& x) { return fft(x); };
  const Array x = noise({many_rows(44000, device()) + 2, 44000}, complex64, device());
  EXPECT_TRUE(matches_reference(forward, x));
  expect_route(explain(fuse(forward), x), "2 kernels", device());
  EXPECT_TRUE(matches_reference(match, x, x[0]));
  EXPECT_TRUE(matches_reference([](const Array& a) { return hilbert(a); },
                                noise({1 << 17}, float64, device())));
  const auto down_columns = [](const Array& a, const Array& b) {
    return circular_correlate(a, b, {.axes = 0});
  };
  EXPECT_TRUE(
      matches_reference(down_columns, noise({30000, many_rows(30000, device())}, float32, device()),
                        noise({30000, many_rows(30000, device())}, complex64, device(), 2)));
}

TEST_P(SpectralKernel, HalvesLongRealRows) {
  // An odd number of rows has no middle one. The epilogue sees every bin.
  const std::int64_t odd = 27 * 25 * 49;
  const auto weighted = [](const Array& x, const Array& w) { return fft(x) * w; };
  const Array x = noise({many_rows(odd, device()), odd}, float32, device());
  EXPECT_TRUE(matches_reference(weighted, x, x[0]));

  const std::int64_t n = 1 << 15;
  const Array bins = noise({n / 2 + 1, 2}, complex128, device());
  EXPECT_TRUE(matches_reference([](const Array& a) { return irfft(a, {.axis = 0}); }, bins));

  const auto filtered = [](const Array& a, const Array& h) { return irfft(rfft(a) * h); };
  const Array rows = noise({4, 2 * n}, float32, device());
  const Array h = noise({n + 1}, complex64, device(), 2);
  EXPECT_TRUE(matches_reference(filtered, rows, h));
}

TEST_P(SpectralKernel, TakesAnyOtherLengthAsAConvolution) {
  // Half as many rows as usual get such a length its own kernels.
  // The formula is not zero where its operand is, so the padding must be masked after it.
  const auto both = [](const Array& a, const Array& b) {
    return abs(ifft(fft(1 / a, {.axis = 0}) * fft(b, {.axis = 0}), {.axis = 0}));
  };
  EXPECT_TRUE(matches_reference(both, noise({97, many_rows(2 * 97, device())}, float64, device()),
                                noise({97, many_rows(2 * 97, device())}, complex128, device(), 2)));
  for (const std::int64_t n : {1009, 16381, 64 * 251}) {
    EXPECT_TRUE(matches_reference(match,
                                  noise({many_rows(2 * n, device()), n}, complex64, device()),
                                  noise({n}, complex64, device(), 2)));
  }
}

TEST_P(SpectralKernel, TransformsWholeMatrices) {
  const Array x = noise({70, 24, 40}, complex64, device());
  EXPECT_TRUE(matches_reference([](const Array& a) { return fft2(a); }, x));
  const auto filtered = [](const Array& a, const Array& h) { return irfft2(rfft2(a) * h); };
  const Array tiles = noise({5, 32, 64}, float64, device());
  const Array h = noise({32, 33}, complex128, device(), 2);
  EXPECT_TRUE(matches_reference(filtered, tiles, h));
  expect_route(explain(fuse(filtered), tiles, h), "along axes 1 and 2", device());
  // Two of these do not fit one block's registers.
  const Array large = noise({2, 128, 128}, complex64, device());
  EXPECT_TRUE(matches_reference(
      [](const Array& a, const Array& b) { return ifft2(fft2(a) * fft2(b)); }, large, flip(large)));
}

template <typename Function>
void expect_summed_rows(const Function& function, const Array& x) {
  EXPECT_TRUE(matches_reference(function, x));
  EXPECT_THAT(explain(fuse(function), x), testing::HasSubstr("rows at a time"));
}

TEST_P(SpectralKernel, SumsRows) {
  // The terms are not zero where the samples are, so a last step that is part empty must be masked.
  const auto powers = [](const Array& x) { return mean(abs(rfft(x)) + 1, {.axis = 1}); };
  expect_summed_rows(powers, noise({3, 37, 1024}, float32, device()));
  expect_summed_rows(powers, noise({2, 5, 97}, float64, device()));
  const auto filtered = [](const Array& x) { return sum(ifft(square(fft(x))), {.axis = 0}); };
  expect_summed_rows(filtered, noise({67, 1000}, complex64, device()));
  expect_summed_rows(filtered, noise({5, 44100}, complex64, device()));
  expect_summed_rows([](const Array& x) { return sum(fft(x, {.axis = 0}), {.axis = 1}); },
                     noise({64, 301}, complex128, device()));
  expect_summed_rows([](const Array& x) { return sum(abs(fft2(x)), {.axis = 0}); },
                     noise({70, 24, 40}, complex64, device()));
}

TEST_P(SpectralKernel, KeepsTheSpectraOfTallImagesTransposed) {
  const auto correlated = [](const Array& a, const Array& b) { return circular_correlate(a, b); };
  EXPECT_TRUE(matches_reference(correlated, noise({2560, 64}, float32, device()),
                                noise({2560, 64}, float32, device(), 2)));
}

TEST_P(SpectralKernel, FiltersAnImageInTiles) {
  const auto filtered = [](const Array& x, const Array& h) { return convolve(x, h, {"same"}); };
  EXPECT_TRUE(matches_reference(filtered, noise({301, 403}, float32, device()),
                                noise({9, 12}, float32, device(), 2)));
}

}  // namespace
}  // namespace cisoid::test
