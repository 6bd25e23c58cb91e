// fftconvolve and oaconvolve, and the two-dimensional functions with their boundaries.
#include <limits>

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using reference::Grid;

CISOID_DEVICE_SUITE(Fftconvolve);

TEST_P(Fftconvolve, ConvolvesTheNamedAxisAndBroadcastsTheOthers) {
  Draws draws(1);
  for (const Mode mode : modes) {
    for (const std::int64_t taps : {1, 4, 97}) {
      const Array x = draws.view({41, 1}, float32, device());
      const Array h = draws.view({taps, 3}, complex64, device());
      const Array y = fftconvolve(x, h, {mode, 0});
      ASSERT_EQ(y.shape().back(), 3);
      for (int column = 0; column < 3; ++column) {
        const Array filter = h(ellipsis, column);
        expect_filtered(y(ellipsis, column), reference::convolve(x(ellipsis, 0), filter, mode), x,
                        filter);
      }
      EXPECT_EQ(values_of(oaconvolve(x, h, {mode, -2})), values_of(y));
    }
  }
}

TEST_P(Fftconvolve, KeepsBroadcastRowsInModeSame) {
  const Array x = make({1, 2, 3, 4}, float64, device(), Shape{1, 4});
  const Array h = make({1, 0, 0, 1}, float64, device(), Shape{2, 2});
  expect_values(fftconvolve(x, h, {"same", 1}), {1, 2, 3, 4, 0, 1, 2, 3});
}

TEST_P(Fftconvolve, KeepsOperandsOfUnlikeScalesApart) {
  expect_values(
      fftconvolve(make({1e20, 2e20}, float32, device()), make({3e-20, 1e-20}, float32, device())),
      {3, 7, 2});
}

TEST_P(Fftconvolve, FollowsSciPysTypesAndShapes) {
  const Array samples = make({200, 200}, int16, device());
  expect_matches(fftconvolve(samples, samples), reference::convolve(samples, samples), float64);
  EXPECT_EQ(fftconvolve(samples, samples[Slice{1}]).dtype(), int64);
  EXPECT_EQ(fftconvolve(samples, samples[Slice{2}]).shape(), Shape{0});
  // An axis of one sample takes no part in mode valid's rule.
  const Array wide = noise({1, 5}, float64, device());
  EXPECT_EQ(fftconvolve(wide, noise({3, 2}, float64, device()), {"valid"}).shape(), (Shape{3, 4}));
}

TEST_P(Fftconvolve, RefusesBadOperands) {
  const Array a = noise({2, 3}, float64, device());
  EXPECT_ERROR(fftconvolve(a, a[0]), std::invalid_argument, "fftconvolve: in1 has shape (2, 3)");
  EXPECT_ERROR(oaconvolve(a, transpose(a), {"valid"}), std::invalid_argument, "at least as long");
  EXPECT_ERROR(oaconvolve(a, transpose(a), {.axes = 0}), std::invalid_argument, "do not broadcast");
  EXPECT_ERROR(fftconvolve(a, a, {.axes = std::vector<int>{}}), std::invalid_argument,
               "axes is empty");
  EXPECT_ERROR(fftconvolve(a, a, {.axes = 2}), AxisError, "axis 2");
}

CISOID_DEVICE_SUITE(Convolve2d);

// The image with `reach` more samples on every side.
Grid surrounded(const Grid& image, std::int64_t reach, Boundary boundary, Exact fill) {
  Grid y({image.shape[0] + 2 * reach, image.shape[1] + 2 * reach});
  const auto source = [&](std::int64_t k, std::int64_t n) {
    k -= reach;
    if (boundary == Boundary::fill) return k >= 0 && k < n ? k : -1;
    k = (k % (2 * n) + 2 * n) % (2 * n);
    return k < n ? k : boundary == Boundary::wrap ? k - n : 2 * n - 1 - k;
  };
  for (std::int64_t k = 0; k < std::ssize(y.values); ++k) {
    const std::int64_t row = source(k / y.shape[1], image.shape[0]);
    const std::int64_t column = source(k % y.shape[1], image.shape[1]);
    y.values[k] = row < 0 || column < 0 ? fill : image.values[row * image.shape[1] + column];
  }
  return y;
}

TEST_P(Convolve2d, MatchesTheDefinitionAtEveryBoundary) {
  Draws draws(2);
  for (const Boundary boundary : {Boundary::fill, Boundary::wrap, Boundary::symm}) {
    for (const std::int64_t side : {3, 8}) {  // The second reaches past a whole image.
      const Array x = draws.view({5, 3}, float64, device());
      const Array h = draws.view({side, side}, complex128, device());
      const Grid padded = surrounded(x, side - 1, boundary, 2.5);
      const Array full = convolve2d(x, h, {"full", boundary, 2.5});
      const Array lags = correlate2d(x, h, {"full", boundary, 2.5});
      expect_matches(full, reference::convolve(padded, h, Mode::valid), complex128);
      expect_matches(convolve2d(x, h, {"full", boundary, 2.5, "fft"}), full, complex128);
      expect_matches(lags, reference::correlate(padded, h, Mode::valid), complex128);

      const auto from = [](const Array& y, std::int64_t k) {
        return y(Slice{k, k + 5}, Slice{k, k + 3});
      };
      expect_matches(convolve2d(x, h, {"same", boundary, 2.5}), from(full, (side - 1) / 2),
                     complex128);
      expect_matches(correlate2d(x, h, {"same", boundary, 2.5}), from(lags, side / 2), complex128);
    }
  }
}

TEST_P(Convolve2d, FillsIntegersExactlyWhateverTheirWidth) {
  const Array x = make({200, 100}, uint8, device(), Shape{1, 2});
  const Array y = convolve2d(x, x, {.fillvalue = -1000.0});
  EXPECT_EQ(y.dtype(), int64);
  expect_values(y, {-60000, 40000, -190000});
  expect_values(convolve2d(x, x, {"valid", "fill", 7}), {40000});
}

TEST_P(Convolve2d, KeepsANaNLocalByDefault) {
  const Array x = noise({40, 40}, float32, device());
  x(20, 20).assign(std::numeric_limits<double>::quiet_NaN());
  const Array h = noise({15, 15}, float32, device());
  EXPECT_EQ(sum(isnan(convolve2d(x, h, {.boundary = "symm"}))).item<int>(), 15 * 15);
  EXPECT_EQ(sum(isnan(correlate2d(x, h))).item<int>(), 15 * 15);
}

TEST_P(Convolve2d, RefusesBadArguments) {
  const Array a = noise({2, 3}, int32, device());
  EXPECT_ERROR(convolve2d(a[0], a[0]), std::invalid_argument, "both must be 2-D");
  EXPECT_ERROR(correlate2d(a, transpose(a), {"valid"}), std::invalid_argument, "correlate2d: in1");
  EXPECT_ERROR(convolve2d(a, a, {.fillvalue = 0.5}), std::invalid_argument, "int64 cannot hold");
  EXPECT_ERROR(convolve2d(astype(a, uint64), a, {.fillvalue = -1}), std::overflow_error,
               "convolve2d: -1 does not fit");
  EXPECT_ERROR(convolve2d(a * 1.0, a, {.fillvalue = std::complex(0.0, 1.0)}), std::invalid_argument,
               "float64 cannot hold");
}

}  // namespace
}  // namespace cisoid::test
