#include "cisoid/smoothing.hpp"

#include <cmath>

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

// The least-squares polynomial's derivative at a point, by the normal equations about that point.
// They are good enough for a low order in extended precision.
Exact fitted(std::span<const std::complex<double>> x, int order, int deriv, long double at) {
  if (deriv > order) return 0;
  const int size = order + 1;
  std::vector rows(size, std::vector<Exact>(size + 1));
  for (std::size_t k = 0; k < x.size(); ++k) {
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) rows[i][j] += std::pow(k - at, i + j);
      rows[i][size] += std::pow(k - at, i) * Exact(x[k]);
    }
  }
  for (int i = 0; i < size; ++i) {
    for (int other = 0; other < size; ++other) {
      const Exact factor = other == i ? 0 : rows[other][i] / rows[i][i];
      for (int j = 0; j <= size; ++j) rows[other][j] -= factor * rows[i][j];
    }
  }
  return rows[deriv][size] / rows[deriv][deriv] * std::tgamma(deriv + 1.0L);
}

double largest(const Array& x) { return max(abs(x)).item<double>(); }

CISOID_DEVICE_SUITE(Smoothing);

TEST_P(Smoothing, DetrendSubtractsEachPiecesFit) {
  Draws draws(1);
  const std::vector<Shape> cuts = {{0, 97}, {0, 1, 3, 97}, {0, 20, 40, 60, 97}};
  for (const DType dtype : {float32, float64, complex64, int16}) {
    for (const Shape& bounds : cuts) {
      const Array x = draws.view({97, 2}, dtype, device());
      const Values columns = values_of(transpose(x));
      std::vector<Exact> expected;
      for (const std::int64_t column : {0, 97}) {
        for (std::size_t piece = 1; piece < bounds.size(); ++piece) {
          const std::int64_t n = bounds[piece] - bounds[piece - 1];
          const auto part = std::span(columns).subspan(column + bounds[piece - 1], n);
          for (int k = 0; k < n; ++k)
            expected.push_back(Exact(part[k]) - fitted(part, n > 1, 0, k));
        }
      }
      const Array y = detrend(x, {.axis = 0, .bp = Shape(bounds.rbegin(), bounds.rend())});
      EXPECT_EQ(y.dtype(), is_inexact(dtype) ? dtype : float64);
      EXPECT_LT(relative_l2_error(transpose(y), expected), epsilon(y.dtype()));
    }
  }
}

TEST_P(Smoothing, DetrendWorksInDoublePrecision) {
  const Array column = broadcast_to(full({}, 500.1, {float32, device()}), {3'000'000, 2});
  for (const DetrendType type : {DetrendType::constant, DetrendType::linear}) {
    EXPECT_LT(largest(detrend(column, {.axis = 0, .type = type})), 1e-10);
  }
  const Array rows = 1e5 + noise({9, 50}, complex64, device());
  for (const DetrendType type : {DetrendType::constant, DetrendType::linear}) {
    const Array expected = detrend(astype(rows - 1e5, complex128), {.type = type});
    EXPECT_LT(relative_l2_error(detrend(rows, {.type = type}), expected), epsilon(float32));
  }
  const Array steep = 1000 * arange(999, {float32, device()}) + noise({999}, float32, device());
  EXPECT_LT(relative_l2_error(detrend(steep), detrend(astype(steep, float64))), epsilon(float32));
}

TEST_P(Smoothing, SavgolFilterFitsEachWindow) {
  Draws draws(2);
  for (int trial = 0; trial < 16; ++trial) {
    const std::int64_t length = draws.between(1, 12);
    const std::int64_t n = length + draws.one_of({0, 1, 25});
    const auto order = static_cast<int>(draws.between(0, std::min<std::int64_t>(length - 1, 3)));
    const auto deriv = static_cast<int>(draws.between(0, 2));
    const Array x = draws.view({n, 2}, draws.one_of({float32, float64, complex128}), device());
    SCOPED_TRACE(testing::Message() << n << " " << length << " " << order << " " << deriv);
    const Values columns = values_of(transpose(x));
    std::vector<Exact> expected;
    for (std::int64_t k = 0; k < 2 * n; ++k) {
      const std::int64_t j = k % n;
      const bool is_inner = j >= length / 2 && j < n - length / 2;
      const std::int64_t start = is_inner ? j - (length - 1) / 2 : j < length / 2 ? 0 : n - length;
      const long double at = is_inner ? (length - 1) / 2.0L : j - start;
      const auto window = std::span(columns).subspan(k - j + start, length);
      expected.push_back(fitted(window, order, deriv, at) / std::pow(-0.5L, deriv));
    }
    const Array y = savgol_filter(x, length, order, {.deriv = deriv, .delta = -0.5, .axis = 0});
    EXPECT_EQ(y.dtype(), x.dtype());
    EXPECT_LT(relative_l2_error(transpose(y), expected), epsilon(y.dtype()));
  }
}

TEST_P(Smoothing, SavgolFilterExtendsTheSignal) {
  const Array x = array({3.0, 6.0, 15.0}, {.device = device()});
  const auto means = [&](SavgolMode mode) {
    return savgol_filter(x, 3, 0, {.mode = mode, .cval = 9});
  };
  expect_values(means(SavgolMode::mirror), {5, 8, 9});
  expect_values(means(SavgolMode::constant), {6, 8, 10});
  expect_values(means(SavgolMode::nearest), {4, 8, 12});
  expect_values(means(SavgolMode::wrap), {8, 8, 8});
}

TEST_P(Smoothing, SavgolFilterKeepsPolynomialsAtHighOrders) {
  const Array one = ones({303}, {.device = device()});
  const Array t = linspace(-1, 1, 303, {.device = device()});
  for (const int order : {10, 50, 100}) {
    EXPECT_LT(largest(savgol_filter(one, 101, order) - 1), 1e-14);
    EXPECT_LT(largest(savgol_filter(power(t, 9), 101, order) - power(t, 9)), 1e-14);
  }
  const Array slope = savgol_filter(power(t, 9), 101, 10, {.deriv = 1, .delta = 2.0 / 302});
  EXPECT_LT(largest(slope - 9 * power(t, 8)), 1e-12);
}

TEST_P(Smoothing, SavgolTakesAnIntegerVariableAsTheSpacing) {
  const Array x = array({0.0, 4.0, 8.0}, {.device = device()});
  for (const int delta : {1, 2}) {
    const double slope = 4.0 / delta;
    expect_values(savgol_filter(x, 3, 1, {.deriv = 1, .delta = delta}), {slope, slope, slope});
    expect_values(savgol_coeffs(3, 1, {.deriv = 1, .delta = delta}), {slope / 8, 0, -slope / 8});
  }
}

TEST_P(Smoothing, SavgolFilterKeepsANanToItsWindows) {
  const Array k = arange(300, {.device = device()});
  const Array y = savgol_filter(where(k == 150, NAN, astype(k, float32)), 75, 2);
  EXPECT_TRUE(all(isnan(y) == (abs(k - 150) <= 37)).item<bool>());
}

TEST_P(Smoothing, SavgolCoeffsComeInEitherOrder) {
  expect_values(savgol_coeffs(5, 2, {.deriv = 1, .device = device()}), {0.2, 0.1, 0, -0.1, -0.2});
  expect_values(savgol_coeffs(2, 1, {.pos = 0.25, .use = "dot", .device = device()}), {0.75, 0.25});
}

TEST_P(Smoothing, WienerMatchesItsDefinition) {
  for (const DType dtype : {float32, complex128, uint8}) {
    const Array image = transpose(noise({7, 5}, dtype, device()));
    const Array x = astype(image, is_complex(dtype) ? complex128 : float64);
    const Array windows = sliding_window_view(pad(x, {{2, 1}, {8, 8}}), {4, 17});
    const Array level = mean(windows, {.axis = {2, 3}});
    const Array variance = var(windows, {.axis = {2, 3}});
    const Array expected = level + maximum(1 - mean(variance) / variance, 0) * (x - level);
    const Array y = wiener(image, {.mysize = {4, 17}});
    EXPECT_EQ(y.dtype(), x.dtype());
    EXPECT_LT(relative_l2_error(y, expected), epsilon(float64));
  }
  expect_values(wiener(array({3.0, 6.0, 3.0}, {.device = device()}), {.noise = 3}), {3, 4, 3});
  expect_values(wiener(zeros({2}, {.device = device()})), {0, 0});
}

TEST_P(Smoothing, RefusesBadArguments) {
  const Array x = noise({4}, float32, device());
  EXPECT_ERROR(detrend(x, {.bp = -1}), std::invalid_argument, "detrend: a break point is -1");
  EXPECT_ERROR(savgol_filter(x, 5, 2), std::invalid_argument, "within the signal's 4 samples");
  EXPECT_ERROR(savgol_filter(x, 3, -1), std::invalid_argument, "polyorder is -1");
  EXPECT_ERROR(savgol_filter(x, 3, 1, {.deriv = 1, .delta = 0}), std::invalid_argument, "delta");
  EXPECT_ERROR(savgol_coeffs(100'001, 100'000), std::invalid_argument, "at most 2^28");
  EXPECT_ERROR(wiener(x, {.noise = std::complex(0.0, 1.0)}), DTypeError, "noise is complex");
}

}  // namespace
}  // namespace cisoid::test
