// Each test keeps to one layout and order, so that it compiles few kernels.
#include <limits>

#include "cisoid/iir.hpp"
#include "cisoid/iir_design.hpp"
#include "kernels/reference.hpp"
#include "signal/iir/recursion.hpp"

namespace cisoid::test {
namespace {

using reference::Recursion;

CISOID_DEVICE_SUITE(RecurrenceKernel);

Array on_cpu(const Array& x) { return x.to(Device::cpu()); }

// Compares both results of filter(x, zi) with the recursion's, where x is a matrix. The state comes
// from running the recursion over x once before.
void expect_the_recursion(const Recursion& recursion, const Array& x, int axis, double tolerance,
                          const std::function<Filtered(const Array&, const Array&)>& filter) {
  const std::int64_t rows = x.shape()[1 - axis];
  const std::int64_t n = x.shape()[axis];
  const Values samples = values_of(moveaxis(on_cpu(x), axis, 1));
  std::vector<Exact> y;
  std::vector<Exact> zf;
  Values zi;
  for (auto first = samples.begin(); first != samples.end(); first += n) {
    std::vector<Exact> state(recursion.sections() * recursion.order());
    recursion.run({first, first + n}, state);
    for (Exact& value : state) value = zi.emplace_back(value);
    std::ranges::copy(recursion.run({first, first + n}, state), std::back_inserter(y));
    std::ranges::copy(state, std::back_inserter(zf));
  }

  const Array by_row = make(zi, result_type(x.dtype(), float64), Device::cpu(),
                            Shape{rows, recursion.sections(), recursion.order()});
  const Filtered got = filter(x, copy(moveaxis(by_row, 0, 2 - axis)));
  EXPECT_LT(relative_l2_error(moveaxis(on_cpu(got.y), axis, 1), y), tolerance);
  EXPECT_LT(relative_l2_error(moveaxis(on_cpu(got.zf), 2 - axis, 0), zf), 10 * tolerance);
}

void expect_sections(const Array& sos, const Array& x, int axis, double tolerance) {
  expect_the_recursion(Recursion(sos), x, axis, tolerance, [&](const Array& u, const Array& zi) {
    return sosfilt(on_cpu(sos), u, zi, {axis, u.dtype()});
  });
}

void expect_one_section(const Array& b, const Array& a, const Array& x, double tolerance) {
  expect_the_recursion(Recursion(b, a), x, 1, tolerance, [&](const Array& u, const Array& zi) {
    const auto [y, zf] = lfilter(b, a, u, zi[0]);
    return Filtered{y, expand_dims(zf, 0)};
  });
}

Array numbers(const Values& values, const Shape& shape, DType dtype = float64) {
  return make(values, dtype, Device::cpu(), shape);
}

IirOptions low_pass() { return {.device = Device::cpu()}; }
IirOptions band_pass() { return {.btype = "bandpass", .device = Device::cpu()}; }

// Two rows of two sections, from a state of zeros.
Values filtered_from_zeros(const Array& sos, const Values& x, Device device) {
  const Array rows = make(x, float32, device, Shape{2, std::ssize(x) / 2});
  return values_of(sosfilt(sos, rows, numbers(Values(8), {2, 2, 2}), {.dtype = float32}).y);
}

// A tile is 4096 samples long, and the tree's second level starts at 32 tiles.
TEST_P(RecurrenceKernel, CarriesStatesAlongLongRows) {
  for (const std::int64_t n : {3, 129, 4095, 4097, 34 * 4096 + 1}) {
    SCOPED_TRACE(n);
    const Array x = noise({2, n}, float32, device());
    expect_sections(butter(4, 0.001, low_pass()), x, 1, epsilon(float32));
    // Its later section would amplify the other's rounding errors in single precision.
    expect_sections(butter(2, {0.0001, 0.9}, {.btype = "bandstop", .device = Device::cpu()}), x, 1,
                    epsilon(float32));
  }
}

TEST_P(RecurrenceKernel, SpreadsANaNToTheEndOfItsRowAndNowhereElse) {
  constexpr std::int64_t n = 34 * 4096 + 1;
  for (const double bad : {std::nan(""), std::numeric_limits<double>::infinity()}) {
    Values x(2 * n, 1);
    x[5000] = bad;
    const Values y = filtered_from_zeros(butter(4, 0.5, low_pass()), x, device());
    std::int64_t wrong = 0;
    for (std::int64_t k = 0; k < 2 * n; ++k)
      wrong += std::isfinite(y[k].real()) == (k < 5000 || k >= n) ? 0 : 1;
    EXPECT_EQ(wrong, 0) << bad;
  }
}

TEST_P(RecurrenceKernel, KeepsAnUnstableFilterAtRestUntilItsInputStarts) {
  constexpr std::int64_t n = 9001;
  constexpr std::int64_t start = 6140;
  Values x(2 * n);
  x[start] = 1;
  const Values y =
      filtered_from_zeros(numbers({1, 0, 0, 1, -3, 0, 1, 0, 0, 1, 0, 0}, {2, 6}), x, device());
  EXPECT_EQ(Values(y.begin(), y.begin() + start), Values(start));
  for (int k = 0; k < 80; ++k) EXPECT_NEAR(y[start + k].real() / std::pow(3, k), 1, 2e-6);
  EXPECT_TRUE(std::none_of(y.begin() + start + 82, y.begin() + n,
                           [](auto z) { return std::isfinite(z.real()); }));
  EXPECT_EQ(Values(y.begin() + n, y.end()), Values(n));
}

// The recursion is exact on these integers, but any rounding of a carried state would grow.
TEST_P(RecurrenceKernel, RunsInSequenceWhereErrorsWouldGrow) {
  const auto expect_undone = [&](const Values& a, std::int64_t n, const auto& filter) {
    Values x(n);
    Values convolved(n);
    for (std::int64_t k = 0; k < n; ++k) {
      x[k] = static_cast<double>(k * k * 7919 % 1'000'003);
      for (std::int64_t j = 0; j <= k && j < std::ssize(a); ++j) convolved[k] += a[j] * x[k - j];
    }
    EXPECT_TRUE(values_of(filter(make(convolved, float64, device()))) == x) << n;
  };
  const Array sos = numbers({1, 0, 0, 1, 3, 0, 1, 0, 0, 1, -1, 0}, {2, 6});
  expect_undone({1, 2, -3}, 200, [&](const Array& x) { return sosfilt(sos, x); });
  const Values a = {1, -4, 6, -4, 1};
  expect_undone(a, 3000,
                [&](const Array& x) { return lfilter(numbers({1}, {1}), numbers(a, {5}), x); });
}

// A thread has a column to itself, and its 24 tiles make a tree of three levels.
TEST_P(RecurrenceKernel, FiltersDownManyColumns) {
  expect_sections(butter(4, 0.002, low_pass()), noise({1500, 35}, float64, device()), 0, 1e-13);
}

TEST_P(RecurrenceKernel, FiltersDownAFewColumnsWithComplexCoefficients) {
  const Array sos = numbers({{1, 2}, 3, {0, -1}, 1, {-1.2, -1.5}, {-0.2, 0.9}}, {1, 6}, complex128);
  expect_sections(sos, noise({9001, 3}, complex128, device()), 0, 1e-13);
}

TEST_P(RecurrenceKernel, FusesItsLoadAndItsStoreOnShortRows) {
  const Array b = numbers({0.5, 0.25}, {2});
  const Array a = numbers({2, -1.9}, {2});
  const auto rectified = [&](const Array& x) { return abs(lfilter(b, a, flip(x, -1) * 0.5)); };
  const Array x = noise({301, 60}, int16, device());
  EXPECT_TRUE(matches_reference(rectified, x));
  EXPECT_THAT(fuse(rectified).explain(x), testing::HasSubstr("1 kernel"));
}

TEST_P(RecurrenceKernel, TakesManySectionsInSeveralPasses) {
  expect_sections(butter(9, {0.002, 0.004}, band_pass()), noise({2, 4101}, float32, device()), 1,
                  epsilon(float32));
}

// SciPy is off by 2e-7 here, which is all that the CPU promises.
TEST_P(RecurrenceKernel, CarriesAHighOrderPastItsCancellation) {
  const Ba filter = butter<Ba>(6, 0.01, low_pass());
  expect_one_section(filter.b, filter.a, noise({2, 6201}, float64, device()),
                     device().is_cuda() ? 1e-9 : 2e-7);
}

TEST_P(RecurrenceKernel, RunsAVeryHighOrderInSequence) {
  Values a(151);
  a[0] = 2;
  a[3] = 0.3;
  a[150] = -1.5;
  expect_one_section(noise({151}, float64, Device::cpu(), 2), numbers(a, {151}),
                     noise({9, 203}, float64, device()), epsilon(float64));
}

}  // namespace
}  // namespace cisoid::test
