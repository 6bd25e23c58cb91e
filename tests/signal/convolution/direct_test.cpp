// Direct convolution of jobs that are large enough for the polyphase kernel.
#include <limits>

#include "cisoid/cisoid.hpp"
#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using reference::Grid;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

CISOID_DEVICE_SUITE(DirectConvolution);

// The same outputs are NaN or infinite as in the definition, and the others are right.
void expect_as_defined(const Array& got, const Grid& expected) {
  ASSERT_EQ(got.shape(), expected.shape);
  const Values values = values_of(got);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const auto wanted = static_cast<double>(expected.values[k].real());
    ASSERT_EQ(std::isfinite(values[k].real()), std::isfinite(wanted)) << "at " << k;
    if (std::isfinite(wanted)) {
      ASSERT_NEAR(values[k].real(), wanted, 100 * epsilon(got.dtype())) << "at " << k;
    }
  }
}

TEST_P(DirectConvolution, KeepsSilenceSilentByDefault) {
  for (const DType dtype : {float32, float64}) {
    for (const std::int64_t taps : {33, 64, 401}) {
      const Array x = noise({30001}, dtype, device());
      x[Slice{10000, 20000}].assign(0);
      const Array h = ones({taps}, {dtype, device()}) / taps;
      FirFilter stream(h, {.mode = "same"});
      for (const Array& power :
           {convolve(square(x), h, {.mode = "same"}), correlate(square(x), h, {.mode = "same"}),
            convolve(stack({square(x), square(x)}), h(newaxis), {.mode = "same"})[1],
            matlab::conv(square(x), h, {.shape = "same"}), stream.process(square(x))}) {
        EXPECT_EQ(min(power).item<double>(), 0);
        EXPECT_EQ(sum(power == 0).item<std::int64_t>(), 10001 - taps);
      }
    }
  }
}

TEST_P(DirectConvolution, KeepsANaNToItsOwnWindows) {
  Draws draws(7);
  for (int trial = 0; trial < 12; ++trial) {
    const DType dtype = draws.one_of({float32, float64});
    const Array x = copy(draws.view({draws.between(300, 9000)}, dtype, device()));
    const Array h = copy(draws.view({draws.one_of({2, 5, 31, 101, 250})}, dtype, device()));
    for (int k = 0; k < 3; ++k) {
      x[draws.between(0, x.size() - 1)].assign(draws.one_of({not_a_number, infinity}));
    }
    if (trial % 4 == 0) h[draws.between(0, h.size() - 1)].assign(infinity);
    const Mode mode = draws.one_of({Mode::full, Mode::same, Mode::valid});
    SCOPED_TRACE(trial);
    expect_as_defined(convolve(x, h, {mode}), reference::convolve(Grid(x), Grid(h), mode));
  }
}

TEST_P(DirectConvolution, FiltersImagesRowByRow) {
  for (const DType dtype : {float32, float64, complex64, int64}) {
    const Array image = transpose(noise({83, 71}, dtype, device()));
    const Array taps = flip(noise({4, 7}, dtype, device(), 2));
    for (const Mode mode : modes) {
      const Grid expected = reference::convolve(Grid(image), Grid(taps), mode);
      expect_matches(convolve2d(image, taps, {mode}), expected, dtype);
    }
    expect_matches(convolve2d(taps, image), reference::convolve(Grid(taps), Grid(image)), dtype);
  }
  const Array strip = noise({150, 40}, float64, device());
  const Array tall = noise({21, 2}, float64, device(), 2);
  expect_matches(convolve2d(strip, tall), reference::convolve(Grid(strip), Grid(tall)), float64);
  const Array volume = noise({12, 13, 31}, float64, device());
  const Array taps = noise({2, 3, 4}, float64, device(), 2);
  expect_matches(convolve(volume, taps, {.method = "direct"}),
                 reference::convolve(Grid(volume), Grid(taps)), float64);
}

TEST_P(DirectConvolution, GivesAFewLagsOfLongSignals) {
  for (const DType dtype : {float32, complex128}) {
    const Array x = noise({20300}, dtype, device());
    const Array y = noise({20001}, dtype, device(), 2);
    const Array windows = sliding_window_view(astype(x, complex128), {y.size()});
    const Array lags = correlate(x, y, {.mode = "valid", .method = "direct"});
    EXPECT_LT(relative_l2_error(lags, sum(windows * conj(y), {.axis = 1})), epsilon(dtype));
  }
}

TEST_P(DirectConvolution, KeepsAnImagesNaNsAndInfiniteTapsLocal) {
  const Array image = noise({70, 90}, float64, device());
  const Array taps = noise({5, 3}, float64, device(), 2);
  image(30, 40).assign(not_a_number);
  expect_as_defined(convolve2d(image, taps), reference::convolve(Grid(image), Grid(taps)));
  EXPECT_EQ(sum(isnan(matlab::conv2(image, taps))).item<int>(), 15);
  taps(1, 2).assign(infinity);
  expect_as_defined(convolve2d(image, taps), reference::convolve(Grid(image), Grid(taps)));
}

TEST_P(DirectConvolution, AveragesAConstantImageOverManyRowsWithoutDrift) {
  const Array box = full({400, 100}, 1.0 / 40000, {float32, device()});
  const Array y = convolve2d(full({463, 164}, 0.7, {float32, device()}), box, {.mode = "valid"});
  EXPECT_LT(max(abs(y / 0.7 - 1)).item<double>(), epsilon(float32));
}

TEST_P(DirectConvolution, GivesTheSameIntegersWhetherOrNotItSeesTheirValues) {
  Draws draws(3);
  for (const int shift : {0, 20, 45}) {
    const Array x = left_shift(draws.view({2000}, int64, device()), shift) + 1;
    const Array h = draws.view({draws.between(2, 90)}, int64, device());
    const std::vector samples = x.to_vector<std::int64_t>();
    const std::vector taps = h.to_vector<std::int64_t>();
    std::vector<std::int64_t> expected(samples.size() + taps.size() - 1);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      for (std::size_t k = 0; k < taps.size(); ++k) expected[i + k] += samples[i] * taps[k];
    }
    EXPECT_EQ(convolve(x, h).to_vector<std::int64_t>(), expected);
    EXPECT_EQ(fuse([&] { return convolve(x, h); })().to_vector<std::int64_t>(), expected);
  }
}

}  // namespace
}  // namespace cisoid::test
