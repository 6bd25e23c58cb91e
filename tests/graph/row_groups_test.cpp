// Steps that take the same rows run together, while a row is in the cache.
#include <cmath>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

CISOID_DEVICE_SUITE(RowGroups);

Array standardised(const Array& x) {
  return (x - mean(x, {.axis = -1, .keepdims = true})) / std(x, {.axis = -1, .keepdims = true});
}

Values standardised_by_definition(const Array& x) {
  Values values = values_of(x);
  const std::int64_t n = x.shape().back();
  for (auto first = values.begin(); first != values.end(); first += n) {
    const std::span row(first, n);
    double mean = 0;
    double variance = 0;
    for (const auto value : row) mean += value.real() / static_cast<double>(n);
    for (auto& value : row) variance += std::norm(value -= mean) / static_cast<double>(n);
    for (auto& value : row) value /= std::sqrt(variance);
  }
  return values;
}

TEST_P(RowGroups, StandardisingIsOnePass) {
  // Rows on one axis, with some left over from the batches, and on two that do not merge.
  for (const Array& x : {noise({997, 1001}, float32, device()),
                         flip(slice(noise({5, 400, 512}, float32, device()), {3}, 1), 0)}) {
    EXPECT_THAT(explain(fuse(standardised), x), StartsWith("1 kernel"));
    EXPECT_LT(relative_l2_error(fuse(standardised)(x), standardised_by_definition(x)), 2e-7);
  }
}

TEST_P(RowGroups, RowsThatReadEachOtherRunApart) {
  const Array x = noise({800, 800}, float32, device());
  const auto from = [&](const auto& move) {
    const auto formula = [&](const Array& a) { return a - move(max(a, {1, true})); };
    EXPECT_THAT(explain(fuse(formula), x), Not(HasSubstr("row by row")));
    EXPECT_EQ(relative_l2_error(fuse(formula)(x), formula(x)), 0);
  };
  from([](const Array& column) { return flip(column); });
  from([](const Array& column) { return transpose(column); });
  from([](const Array& column) { return roll(column, 1); });
  from([](const Array& column) { return slice(pad(column, {{1, 0}, {0, 0}}), {0, -1}, 0); });
}

TEST_P(RowGroups, ResultsOfEveryStepMayBeKept) {
  const auto formula = [](const Array& x) {
    const Array spectrum = abs(rfft(x));
    const Array peak = max(spectrum, {-1, true});
    return std::vector{spectrum, peak, cumsum(spectrum / peak, {-1})};
  };
  const Array x = noise({2111, 600}, float32, device());
  const std::vector<Array> expected = formula(x);
  const std::vector<Array> got = fuse(formula).prepare(x)();
  for (std::size_t k = 0; k < expected.size(); ++k)
    EXPECT_LT(relative_l2_error(got[k], expected[k]), 1e-6);
}

TEST_P(RowGroups, FramesThatOverlapStayTogether) {
  const auto formula = [](const Array& z) {
    return istft(z / max(abs(z), {-1, true}), {.time_axis = -2, .freq_axis = -1}).x;
  };
  for (const Shape& shape : {Shape{800, 513}, Shape{2, 400, 513}, Shape{40, 20, 513}}) {
    const Array z = noise(shape, complex64, device());
    EXPECT_LT(relative_l2_error(fuse(formula)(z), formula(z)), 1e-6);
  }
}

TEST(RowGroupsOnCpu, TemporariesTakeNoMemoryAndThreadsChangeNoBit) {
  const auto formula =
      fuse([](const Array& x) { return cumsum(abs(ifft(fft(cumsum(x, {-1})) * 2)), {-1}); });
  // The second has rows that only fit the cache once they are cut again.
  for (const Shape& shape : {Shape{1031, 1000}, Shape{2, 517, 1000}}) {
    const Array x = slice(noise(shape, float32, Device::cpu()), {1}, -2);
    EXPECT_THAT(formula.explain(x), StartsWith("1 kernel, no temporary arrays"));
    const int threads = get_num_threads();
    const std::vector<float> usual = formula(x).to_vector<float>();
    for (const int count : {1, 3, 200}) {
      set_num_threads(count);
      EXPECT_EQ(formula(x).to_vector<float>(), usual);
    }
    set_num_threads(threads);
  }
}

}  // namespace
}  // namespace cisoid::test
