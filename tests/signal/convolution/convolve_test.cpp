#include <limits>

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using namespace std::complex_literals;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

CISOID_DEVICE_SUITE(Convolve);

// Checks every method in each of some modes.
void check(const Array& a, const Array& b, DType dtype,
           const std::vector<Mode>& chosen = {Mode::full, Mode::same, Mode::valid}) {
  SCOPED_TRACE(testing::PrintToString(a.shape()) + " by " + testing::PrintToString(b.shape()));
  for (const Mode mode : chosen) {
    const auto expected = reference::convolve(a, b, mode);
    for (const Method method : methods) {
      SCOPED_TRACE(label(mode, method));
      const Array y = convolve(a, b, {mode, method});
      EXPECT_EQ(y.device(), a.device());
      EXPECT_TRUE(y.is_contiguous());
      expect_matches(y, expected, dtype);
    }
  }
}

TEST_P(Convolve, MatchesTheDefinitionInOneDimension) {
  for (const auto& [n, m] : {std::pair{50, 7}, {51, 8}, {7, 50}, {8, 51}, {97, 64}}) {
    check(noise({n}, float64, device()), noise({m}, float64, device(), 2), float64);
  }
}

TEST_P(Convolve, TakesOneSampleAndNoAxes) {
  for (const auto& [n, m] : {std::pair{1, 1}, {1, 6}, {5, 1}, {2, 2}}) {
    check(noise({n}, complex64, device()), noise({m}, complex64, device(), 2), complex64);
  }
  check(noise({}, float64, device()), noise({}, float64, device(), 2), float64);
}

TEST_P(Convolve, MatchesTheDefinitionInTwoDimensions) {
  check(noise({12, 17}, float32, device()), noise({4, 5}, float32, device(), 2), float32);
  check(noise({3, 4}, complex128, device()), noise({9, 8}, complex128, device(), 2), complex128);
}

TEST_P(Convolve, MatchesTheDefinitionInThreeDimensions) {
  check(noise({6, 5, 7}, float64, device()), noise({2, 3, 4}, float64, device(), 2), float64);
}

TEST_P(Convolve, FiltersRowsAndColumns) {
  const Array image = noise({21, 19}, float32, device());
  check(image, noise({1, 4}, float32, device(), 2), float32, {Mode::same});
  check(image, noise({5, 1}, float32, device(), 2), float32, {Mode::full});
}

TEST_P(Convolve, TakesOperandsThatAreLongerOnDifferentAxes) {
  const std::vector<Mode> chosen = {Mode::full, Mode::same};
  check(noise({20, 3}, float64, device()), noise({2, 15}, float64, device(), 2), float64, chosen);
  check(noise({9, 1}, float64, device()), noise({1, 8}, float64, device(), 2), float64, chosen);
}

TEST_P(Convolve, PromotesAsSciPyDoes) {
  const DType cases[][3] = {{float32, float64, float64},     {float32, complex64, complex64},
                            {complex64, float32, complex64}, {complex64, float64, complex128},
                            {int16, float32, float32},       {float32, int32, float64},
                            {bool_, float32, float32},       {complex64, int64, complex128}};
  for (const auto& [first, second, result] : cases) {
    SCOPED_TRACE(testing::Message() << first << " by " << second);
    check(noise({40}, first, device()), noise({6}, second, device(), 2), result, {Mode::full});
  }
}

TEST_P(Convolve, TakesAnyViewAndLeavesItUnchanged) {
  const Array base = noise({90}, float64, device());
  const Values before = values_of(base);
  check(base[Slice{.step = -3}], base[Slice{1, 12, 2}], float64, {Mode::same});
  check(sliding_window_view(base[Slice{0, 20}], {6}), broadcast_to(base[Slice{3, 6}], {2, 3}),
        float64, {Mode::full});
  check(base, base, float64, {Mode::full});
  EXPECT_EQ(values_of(base), before);
}

TEST_P(Convolve, CentresModeSameOnTheFirstOperand) {
  const Array x = make({1, 2, 3, 4, 5}, float64, device());
  const Array h = make({1, 10}, float64, device());
  for (const Method method : methods) {
    expect_values(convolve(x, h, {"same", method}), {1, 12, 23, 34, 45});
    expect_values(convolve(h, x, {"same", method}), {23, 34});
  }
}

TEST_P(Convolve, OverlapSaveHasNoSeams) {
  // With 17 taps a frame gives 1008 outputs. Each mode meets a whole number of frames, and one
  // output more or less.
  const Array h = noise({17}, complex64, device(), 2);
  for (const auto& [mode, exact] :
       {std::pair{Mode::full, 2000}, {Mode::same, 2016}, {Mode::valid, 2032}}) {
    for (const int n : {exact - 1, exact, exact + 1}) {
      SCOPED_TRACE(n);
      const Array x = noise({n}, complex64, device());
      expect_matches(convolve(x, h, {mode, "fft"}), reference::convolve(x, h, mode), complex64);
    }
  }
}

TEST_P(Convolve, OverlapSaveTakesAnyFilterLengthAndEitherOrder) {
  for (const auto& [n, m] : {std::pair{3001, 2}, {3001, 18}, {4500, 100}, {9001, 257}}) {
    SCOPED_TRACE(m);
    const Array x = noise({n}, float64, device());
    const Array h = noise({m}, float64, device(), 2);
    const auto expected = reference::convolve(x, h);
    expect_matches(convolve(x, h, {.method = "fft"}), expected, float64);
    expect_matches(convolve(h, x, {.method = "fft"}), expected, float64);
  }
}

TEST_P(Convolve, LongFiltersAgreeWithSumsOfShiftedCopies) {
  for (const auto& [n, m] : {std::pair{40000, 4097}, {30000, 20011}, {150000, 9000}}) {
    SCOPED_TRACE(m);
    const Array x = noise({n}, float32, device());
    const Values samples = values_of(x);
    Values taps(m);
    reference::Grid expected(Shape{n + m - 1});
    for (const int delay : {0, 1234, m - 1}) {
      taps[delay] = 1 + delay % 3;
      for (int k = 0; k < n; ++k) expected.values[k + delay] += Exact(samples[k] * taps[delay]);
    }
    expect_matches(convolve(x, make(taps, float32, device())), expected, float32);
  }
}

TEST_P(Convolve, OverlapSaveTilesImages) {
  const Shape cases[][2] = {
      {{600, 9}, {3, 2}}, {{9, 600}, {2, 4}}, {{530, 520}, {2, 2}}, {{520, 2}, {2, 520}}};
  for (const auto& [a_shape, b_shape] : cases) {
    SCOPED_TRACE(testing::PrintToString(a_shape));
    const Array a = noise(a_shape, float32, device());
    const Array b = noise(b_shape, float32, device(), 2);
    expect_matches(convolve(a, b, {.method = "fft"}), reference::convolve(a, b), float32);
  }
}

TEST_P(Convolve, LongByShortHoldsNoLargeTemporary) {
  for (const DType dtype : {complex64, float32}) {
    const Array x = noise({300000}, dtype, device());
    const Array h = noise({257}, dtype, device(), 2);
    const Array few = h[Slice{0, 9}];
    for (const Mode mode : modes) {
      SCOPED_TRACE(testing::Message() << dtype << ", " << Choice(mode).name());
      EXPECT_LT(peak_over_result(device(), [&] { return convolve(x, h, {mode}); }), 1.2);
      EXPECT_LT(peak_over_result(device(), [&] { return correlate(x, few, {mode}); }), 1.2);
      EXPECT_LT(peak_over_result(device(), [&] { return convolve(x, few, {mode, "direct"}); }),
                1.2);
    }
  }
}

TEST_P(Convolve, WorksOnlyOnSamplesThatReachTheResult) {
  const Array x = make({1, 2, 3}, float64, device());
  const Array huge = broadcast_to(make({2}, float64, device()), {std::int64_t{1} << 40});
  for (const Method method : methods)
    expect_values(convolve(x, huge, {"same", method}), {12, 12, 12});
}

// One letter for each element: a NaN, an infinity or a finite number.
std::string kinds(const Array& y) {
  std::string letters;
  for (const double value : y.to_vector<double>()) {
    letters += std::isnan(value) ? 'N' : std::isinf(value) ? 'I' : '.';
  }
  return letters;
}

TEST_P(Convolve, DirectKeepsNonFiniteValuesToTheirOwnSums) {
  const auto direct = [](const Values& a, const Values& b, Mode mode = Mode::full) {
    return convolve(make(a, float64, device()), make(b, float64, device()), {mode, "direct"});
  };
  const Array y = direct({1, not_a_number, 0, 0, 0, 2}, {1, 1});
  EXPECT_EQ(kinds(y), ".NN....");
  expect_values(y[Slice{3}], {0, 0, 2, 2});
  EXPECT_EQ(kinds(direct({1, 2, 3, 4}, {1, 1, not_a_number})), "..NNNN");
  EXPECT_EQ(kinds(direct({infinity, 1, 1}, {1, 2, 3, 4})), "IIII..");
  EXPECT_EQ(kinds(direct({1, 0, 3, 4}, {infinity, 1, 1}, Mode::same)), "NII.");

  const Array corner = make({1, 1, 1, not_a_number}, float32, device(), Shape{2, 2});
  const Array image = ones({2, 3}, {.dtype = float32, .device = device()});
  EXPECT_EQ(kinds(convolve(image, corner, {.method = "direct"})), ".....NNN.NNN");
}

TEST_P(Convolve, ALargeOperandDoesNotDrownASmallOne) {
  const Array large = make({1e20, 2e20}, float32, device());
  const Array small = make({3e-20, 1e-20}, float32, device());
  const Array x = noise({5000}, float32, device()) * 1e30;
  const Array h = noise({40}, float32, device(), 2) * 1e-30;
  const auto expected = reference::convolve(x, h);
  for (const Method method : methods) {
    expect_values(convolve(large, small, {.method = method}), {3, 7, 2});
    expect_values(convolve(small, large, {.method = method}), {3, 7, 2});
    expect_matches(convolve(x, h, {.method = method}), expected, float32);
  }
}

TEST_P(Convolve, AFilterThatRejectsItsInputStaysWithinTheBound) {
  for (const DType dtype : {float32, float64}) {
    const Array x = noise({3000}, dtype, device()) + 1e4;
    const Array h = make({1, -4, 6, -4, 1}, dtype, device());
    const auto expected = reference::convolve(x, h, Mode::valid);
    for (const Method method : methods) {
      expect_filtered(convolve(x, h, {"valid", method}), expected, x, h);
    }
  }
}

TEST_P(Convolve, RunsInsideFuse) {
  const Array x = noise({3000}, complex64, device());
  const Array h = noise({20}, complex64, device(), 2);
  for (const Method method : methods) {
    const auto chain = [&](const Array& a, const Array& b) {
      return abs(correlate(convolve(a * 2, b + 1, {"same", method}), b, {"valid", method}));
    };
    EXPECT_LT(relative_l2_error(fuse(chain)(x, h), chain(x, h)), epsilon(float32));
  }
}

TEST_P(Convolve, TakesHostTaps) {
  const Array x = noise({200}, float32, device());
  const Array h = noise({9}, complex64, Device::cpu(), 2);
  check(x, h, complex64, {Mode::same});
  EXPECT_EQ(convolve(h, x).device(), device());
  expect_matches(correlate(x, h), reference::correlate(x, h), complex64);
}

TEST_P(Convolve, RefusesToMoveTheLargerOperand) {
  if (device().is_cpu()) GTEST_SKIP() << "needs a GPU";
  EXPECT_ERROR(convolve(noise({200}, float32, Device::cpu()), noise({9}, float32, device())),
               std::invalid_argument, "convolve: ");
}

TEST_P(Convolve, RefusesBadArguments) {
  const Array x = noise({4}, float64, device());
  const Array wide = noise({2, 5}, float64, device());
  EXPECT_ERROR(convolve(x, wide), std::invalid_argument,
               "convolve: in1 has shape (4,) and in2 has shape (2, 5)");
  EXPECT_ERROR(correlate(x, x[Slice{0, 0}]), std::invalid_argument, "correlate: in1 has shape");
  EXPECT_ERROR(convolve(x[Slice{0, 0}], x), std::invalid_argument, "neither may be empty");
  EXPECT_ERROR(convolve(wide, transpose(wide), {"valid"}), std::invalid_argument, "every axis");
  EXPECT_ERROR(convolve(x, x, {"middle"}), std::invalid_argument, "middle");
  EXPECT_ERROR(convolve(x, x, {.method = "slow"}), std::invalid_argument, "slow");
  const Array tall = broadcast_to(x[0], {std::int64_t{1} << 40, 1});
  EXPECT_ERROR(convolve(tall, transpose(tall)), std::invalid_argument, "convolve: ");
  EXPECT_ERROR(convolve(tall, tall, {.method = "direct"}), std::invalid_argument, "too large");
}

CISOID_DEVICE_SUITE(Correlate);

TEST_P(Correlate, ConjugatesTheSecondOperandWhicheverIsLonger) {
  const Array a = make({1i, 2}, complex128, device());
  const Array b = make({1, 1i, 3}, complex128, device());
  for (const Method method : methods) {
    expect_values(correlate(a, b, {"full", method}), {3i, 7, -1i, 2});
    expect_values(correlate(a, b, {"valid", method}), {7, -1i});
    expect_values(correlate(b, a, {"full", method}), {2, 1i, 7, -3i});
  }
  expect_values(correlation_lags(2, 3, {.device = device()}), {-2, -1, 0, 1});
  expect_values(correlation_lags(2, 3, {"valid", device()}), {-1, 0});
}

TEST_P(Correlate, CentresAnEvenFilterAsSciPysCorrelateDoes) {
  const Array row = make({1, 2, 3, 4}, float64, device(), Shape{1, 4});
  expect_values(correlate(row, make({1, 0}, float64, device(), Shape{1, 2}), {"same"}),
                {0, 1, 2, 3});
  expect_values(correlation_lags(5, 2, {"same", device()}), {-1, 0, 1, 2, 3});
}

TEST_P(Correlate, LagsNameTheOutputsAtEveryParity) {
  for (const Mode mode : modes) {
    for (const auto& [n, m] : {std::pair{5, 2}, {5, 3}, {6, 2}, {6, 3}, {3, 6}, {2, 5}, {4, 4}}) {
      const Array a = noise({n}, complex128, device());
      const Array b = noise({m}, complex128, device(), 2);
      const Values first = values_of(a);
      const Values second = values_of(b);
      const Array lags = correlation_lags(n, m, {mode, device()});
      EXPECT_EQ(lags.dtype(), int64);
      EXPECT_EQ(lags.device(), device());
      Values expected;
      for (const int lag : lags.to_vector<int>()) {
        auto& sum = expected.emplace_back();
        for (int i = std::max(0, -lag); i < std::min(m, n - lag); ++i) {
          sum += first[i + lag] * std::conj(second[i]);
        }
      }
      expect_values(correlate(a, b, {mode}), expected);
    }
  }
  EXPECT_ERROR(correlation_lags(0, 3), std::invalid_argument, "correlation_lags: in1_len");
  EXPECT_ERROR(correlation_lags(3, -1), std::invalid_argument, "correlation_lags: in2_len");
}

void check_random_cases(Device device, std::uint64_t seed, int ndim, std::int64_t longest) {
  Draws draws(seed);
  for (int trial = 0; trial < 20; ++trial) {
    const Mode mode = modes[draws.between(0, 2)];
    const Method method = methods[draws.between(0, 2)];
    Shape shapes[2];
    for (int axis = 0; axis < ndim; ++axis) {
      shapes[0].push_back(draws.between(1, longest));
      shapes[1].push_back(draws.between(1, mode == Mode::valid ? shapes[0].back() : longest));
    }
    if (draws.between(0, 1) == 1) std::swap(shapes[0], shapes[1]);
    const auto dtypes = {float32, float64, complex64, complex128, int16, int64};
    const Array a = draws.view(shapes[0], draws.one_of(dtypes), device);
    const Array b = draws.view(shapes[1], draws.one_of(dtypes), device);
    SCOPED_TRACE(testing::Message() << "trial " << trial << ": " << label(mode, method));
    expect_filtered(correlate(a, b, {mode, method}), reference::correlate(a, b, mode), a, b);
  }
}

TEST_P(Correlate, RandomVectors) { check_random_cases(device(), 1, 1, 120); }
TEST_P(Correlate, RandomMatrices) { check_random_cases(device(), 2, 2, 12); }
TEST_P(Correlate, RandomVolumes) { check_random_cases(device(), 3, 3, 5); }

}  // namespace
}  // namespace cisoid::test
