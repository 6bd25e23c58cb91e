// Reductions and running sums on each vector set, in each way of cutting them into blocks.
#include <cmath>

#include "vector_set.hpp"

namespace cisoid::test {
namespace {

// Small whole numbers, so that sums are exact and extremes are often tied.
Array samples(const Shape& shape, DType dtype) {
  const auto whole = [&](int seed) { return noise(shape, int16, cpu, seed); };
  if (is_complex(dtype)) return astype(make_complex(whole(1), whole(2)), dtype);
  return astype(dtype == bool_ ? whole(1) > 95 : whole(1), dtype);
}

bool is_less(std::complex<double> a, std::complex<double> b) {
  return a.real() < b.real() || (a.real() == b.real() && a.imag() < b.imag());
}

// Along the rows of a matrix.
void expect_definitions(const Array& x) {
  SCOPED_TRACE(testing::Message() << x.dtype() << ", " << x.shape()[0] << " x " << x.shape()[1]
                                  << ", stride " << x.strides()[1]);
  Values running = values_of(x);
  Values sums;
  Values least;
  Values first_least;
  Values greatest;
  Values first_greatest;
  for (auto row = running.begin(); row != running.end(); row += x.shape()[1]) {
    const auto end = row + x.shape()[1];
    const auto low = std::min_element(row, end, is_less);
    const auto high = std::max_element(row, end, is_less);
    least.push_back(*low);
    greatest.push_back(*high);
    first_least.emplace_back(low - row);
    first_greatest.emplace_back(high - row);
    for (auto next = row + 1; next != end; ++next) *next += next[-1];
    sums.push_back(end[-1]);
  }
  EXPECT_TRUE(values_of(sum(x, {.axis = 1})) == sums);
  EXPECT_TRUE(values_of(cumsum(x, {.axis = 1})) == running);
  EXPECT_TRUE(values_of(min(x, {.axis = 1})) == least);
  EXPECT_TRUE(values_of(max(x, {.axis = 1})) == greatest);
  EXPECT_TRUE(values_of(argmin(x, {.axis = 1})) == first_least);
  EXPECT_TRUE(values_of(argmax(x, {.axis = 1})) == first_greatest);
}

TEST_P(VectorSet, ReducersMatchTheirDefinitionsAlongAndAcross) {
  for (const DType dtype : {bool_, int8, uint16, int32, int64, float32, float64, complex64}) {
    for (const Shape& shape : {Shape{130, 67}, {1100, 3}, {19, 5}}) {
      const Array x = samples(shape, dtype);
      expect_definitions(x);
      expect_definitions(transpose(x));
      expect_definitions(flip(x));
    }
  }
}

TEST_P(VectorSet, ReducersJoinThePiecesOfLongRows) {
  for (const DType dtype : {int16, float32, complex128})
    expect_definitions(samples({1, 66001}, dtype));
  expect_definitions(transpose(samples({1000, 33}, float64)));
  expect_definitions(samples({2, 65541}, float64));
}

TEST_P(VectorSet, TheFirstNanOrZeroWins) {
  for (const DType dtype : {float32, float64}) {
    Values values(9000, -1);
    values[4000] = -0.0;
    values[4020] = values[8000] = 0.0;
    const Array zeros = make(values, dtype, cpu);
    EXPECT_TRUE(std::signbit(max(zeros).item<double>()));
    EXPECT_TRUE(std::signbit(max(reshape(zeros, {-1, 20}), {.axis = 0})[0].item<double>()));
    // Opposite infinities are no NaN, though their sum is.
    values[1] = INFINITY;
    values[65] = -INFINITY;
    values[5020] = values[7000] = NAN;
    const Array x = make(values, dtype, cpu);
    EXPECT_EQ(argmax(x[Slice{0, 5000}]).item<int>(), 1);
    EXPECT_EQ(argmin(x).item<int>(), 5020);
    EXPECT_EQ(argmax(reshape(x, {-1, 20}), {.axis = 0})[0].item<int>(), 251);
    EXPECT_TRUE(std::isnan(min(reshape(x, {-1, 20}), {.axis = 0})[0].item<double>()));
  }
}

TEST_P(VectorSet, SumsOfDoublesKeepWhatALargeTermHides) {
  const Array terms = tile(make({0x1p70, 1, -0x1p70}, float64, cpu), {30001});
  EXPECT_EQ(sum(terms).item<double>(), 30001);
  EXPECT_TRUE(
      all(cumsum(terms)[Slice{2, {}, 3}] == arange(1, 30002, {.device = cpu})).item<bool>());
  // No two neighbours of these may be added first.
  const Array large = tile(make({-1e308, 1e308, 1e308, -1e308}, float64, cpu), {9});
  EXPECT_TRUE(all(isfinite(cumsum(large))).item<bool>());
}

TEST_P(VectorSet, ProductsCarryTheirExponents) {
  for (const DType dtype : {float64, complex128}) {
    const Array factors = tile(make({0x3p-1074, 0x1p1023, -0x1p50}, dtype, cpu), {20, 27});
    const Values expected(20, -std::pow(1.5, 27));
    EXPECT_EQ(values_of(prod(factors, {.axis = 1})), expected);
    EXPECT_EQ(values_of(prod(copy(transpose(factors)), {.axis = 0})), expected);
  }
}

TEST_P(VectorSet, NonzeroListsSparseAndDenseFlags) {
  const Array x = noise({70001}, int8, cpu);
  for (const int threshold : {-200, 0, 98, 200}) {
    const Values flags = values_of(x > threshold);
    Values expected;
    for (std::size_t k = 0; k < flags.size(); ++k) {
      if (flags[k] != 0.0) expected.emplace_back(k);
    }
    EXPECT_TRUE(values_of(nonzero(x > threshold)[0]) == expected) << threshold;
  }
}

}  // namespace
}  // namespace cisoid::test
