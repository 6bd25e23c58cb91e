// Sums that a transform begins, against the same steps taken one by one.
#include <random>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::HasSubstr;

CISOID_DEVICE_SUITE(RowSums);

template <typename Function>
void expect_as_unfused(const Function& function, const Array& x) {
  EXPECT_LT(relative_l2_error(fuse(function)(x), function(x)), epsilon(x.dtype()))
      << explain(fuse(function), x);
}

TEST_P(RowSums, NeverStoreTheRows) {
  const Array x = noise({4001, 512}, complex64, device());
  const auto fused = fuse([](const Array& a) { return mean(abs(fft(a)), {.axis = 0}); });
  reset_peak_bytes(device());
  const std::int64_t before = device_info(device()).in_use_bytes;
  const Array result = fused(x);
  EXPECT_LT(device_info(device()).peak_bytes - before, x.size() * 3 / 2);
  EXPECT_LT(relative_l2_error(result, mean(abs(fft(x)), {.axis = 0})), epsilon(float32));
}

TEST_P(RowSums, TakeAnyShapeAxesAndView) {
  std::mt19937 random(7);
  const auto draw = [&](const std::vector<std::int64_t>& values) {
    return values[random() % values.size()];
  };
  for (int round = 0; round < 40; ++round) {
    const Shape shape = {draw({1, 4, 9, 23}), draw({2, 8, 17, 300}), draw({3, 16, 50, 521})};
    const int along = static_cast<int>(draw({0, 1, 2}));
    const int other = (along + static_cast<int>(draw({1, 2}))) % 3;
    const std::int64_t view = draw({0, 1, 2, 3});
    const Axes summed = draw({0, 1}) == 0 ? Axes(other) : Axes{along, other};
    const auto formula = [&](const Array& a) {
      Array terms = cos(real(fft(a, {.axis = along})) / 50);
      if (view == 1) terms = slice(terms, {shape[along] / 2, {}}, along);
      if (view == 2) terms = transpose(terms);
      if (view == 3) terms = flip(slice(terms, {shape[other] / 2, {}}, other));
      return sum(terms, {.axis = summed});
    };
    expect_as_unfused(formula, noise(shape, draw({0, 1}) == 0 ? float32 : complex128, device()));
  }
}

TEST_P(RowSums, OfTwoTransformsNeverStoreTheSpectra) {
  const Array x = noise({2, 1 << 19}, float32, device());
  reset_peak_bytes(device());
  const std::int64_t before = device_info(device()).in_use_bytes;
  const Array result = coherence(x[0], x[0], {.nperseg = 512}).values;
  EXPECT_LT(device_info(device()).peak_bytes - before, x.size() * 5);
  EXPECT_LT(max(abs(result - 1)).item<double>(), 1e-5);
}

TEST_P(RowSums, TakeTwoTransformsOfAnyKind) {
  for (const Shape& shape : {Shape{37, 6}, {21, 100}, {9, 1024}, {512, 19}, {5, 1 << 17}}) {
    const int along = shape[0] == 512 ? 0 : 1;
    for (const int kind : {0, 1, 2, 3}) {
      SCOPED_TRACE(testing::Message() << shape[along] << " points, kind " << kind);
      const auto products = [&](const Array& z) {
        const auto transform = kind == 0 ? rfft : kind == 3 ? ifft : fft;
        const Array a = transform(kind == 3 ? z : real(z), {.axis = along});
        const Array b = transform(kind >= 2 ? z * z : imag(z), {.axis = along});
        return std::pair(conj(a) * b, square(abs(b)));
      };
      const Array z = noise(shape, kind == 1 ? complex128 : complex64, device());
      expect_as_unfused([&](const Array& a) { return products(a).first; }, z);
      expect_as_unfused(
          [&](const Array& a) {
            const auto [cross, power] = products(a);
            return sum(cross, {.axis = 1 - along}) + sum(power, {.axis = 1 - along});
          },
          z);
    }
  }
}

TEST_P(RowSums, TellApartRealLengthsThatHaveTheSameBins) {
  expect_as_unfused([](const Array& a) { return sum(rfft(a, {.n = 8}) * rfft(a), {.axis = 0}); },
                    noise({12, 9}, float64, device()));
}

TEST_P(RowSums, TakeLongRows) {
  for (const std::int64_t n : {1 << 18, 100003}) {
    expect_as_unfused([](const Array& a) { return sum(fft(a), {.axis = 0}); },
                      noise({9, n}, complex128, device()));
  }
}

TEST_P(RowSums, LeaveNoReductionAfterAFewRows) {
  const auto power = [](const Array& a) { return mean(square(abs(fft(a))), {.axis = 1}); };
  const Array x = noise({5, 7, 60}, complex64, device());
  expect_as_unfused(power, x);
  EXPECT_THAT(explain(fuse(power), x), testing::Not(HasSubstr("reduce")));
}

TEST_P(RowSums, CountIntegers) {
  const auto loud = [](const Array& a) { return sum(abs(fft(a)) > 8, {.axis = 0}); };
  const Array x = noise({37, 64}, float64, device());
  EXPECT_THAT(explain(fuse(loud), x), HasSubstr("rows at a time"));
  EXPECT_TRUE(all(fuse(loud)(x) == loud(x)).item<bool>());
}

TEST_P(RowSums, LeaveTermsThatAreNeededElsewhere) {
  const Array x = noise({20, 64}, complex64, device());
  expect_as_unfused(
      [](const Array& a) {
        const Array terms = abs(fft(a));
        return terms / sum(terms, {.axis = 0});
      },
      x);
  const auto [terms, total] = fuse([](const Array& a) {
    const Array each = abs(fft(a));
    return std::pair(each, sum(each, {.axis = 0}));
  })(x);
  EXPECT_LT(relative_l2_error(terms, abs(fft(x))), epsilon(float32));
  EXPECT_LT(relative_l2_error(total, sum(terms, {.axis = 0})), epsilon(float32));
}

}  // namespace
}  // namespace cisoid::test
