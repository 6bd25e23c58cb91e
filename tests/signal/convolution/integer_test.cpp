// Integer convolutions, against sums in 128 bits.
#include <limits>

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using Whole = std::vector<std::int64_t>;

constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();

constexpr std::int64_t two_to(int power) { return std::int64_t{1} << power; }

CISOID_DEVICE_SUITE(IntegerConvolve);

// Nothing if a result does not fit in int64.
std::optional<Whole> exact_convolution(const Whole& a, const Whole& b) {
  std::vector<__int128> sums(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) sums[i + j] += __int128{a[i]} * b[j];
  }
  if (std::ranges::any_of(sums, [](__int128 sum) { return sum < least || sum > most; })) return {};
  return Whole(sums.begin(), sums.end());
}

void check(const Whole& a, DType a_type, const Whole& b, DType b_type, Device device) {
  const std::optional<Whole> expected = exact_convolution(a, b);
  const Array x = array(a, {a_type, device});
  const Array h = array(b, {b_type, device});
  for (const Method method : methods) {
    SCOPED_TRACE(testing::Message() << a_type << " by " << b_type << ", " << Choice(method).name());
    if (expected) {
      const Array y = convolve(x, h, {.method = method});
      EXPECT_EQ(y.dtype(), int64);
      EXPECT_EQ(y.to_vector<std::int64_t>(), *expected);
    } else {
      EXPECT_ERROR(convolve(x, h, {.method = method}), std::overflow_error, "convolve: ");
    }
  }
}

Whole random_values(Draws& draws, std::size_t count, int bits) {
  Whole values(count);
  for (auto& value : values) value = draws.between(-two_to(bits), two_to(bits) - 1);
  return values;
}

TEST_P(IntegerConvolve, NarrowTypesDoNotWrap) {
  expect_values(convolve(make({200, 200}, int16, device()), make({200, 100}, int16, device())),
                {40000, 60000, 20000});
  check({200, 200}, int16, {200, 100}, int16, device());
  check({-128, 127, -128}, int8, {255, 255}, uint8, device());
  check({65535, 65535}, uint16, {4294967295, 1, 4294967295}, uint32, device());
}

TEST_P(IntegerConvolve, BoolsAreCounted) {
  check({1, 1, 0, 1}, bool_, {1, 1, 1}, bool_, device());
  const Array flags = make({1, 1, 0}, bool_, device());
  expect_values(correlate(flags, flags), {0, 1, 2, 1, 0});
}

TEST_P(IntegerConvolve, FullScaleSignalsAreExact) {
  // Constant signals give the largest sums, and so a transform's largest rounding errors.
  check(Whole(6000, -32768), int16, Whole(257, -32768), int16, device());
  check(Whole(1500, 65535), uint16, Whole(1400, 65535), uint16, device());
  check(Whole(3000, two_to(31) - 1), int32, Whole(100, two_to(25) - 1), int32, device());
}

TEST_P(IntegerConvolve, ResultsPastTwoToThe53AreExact) {
  Draws draws(1);
  check(random_values(draws, 700, 31), int32, random_values(draws, 40, 26), int32, device());
  check(random_values(draws, 700, 50), int64, random_values(draws, 40, 7), int8, device());
  check(random_values(draws, 30, 5), int64, random_values(draws, 700, 53), int64, device());
}

TEST_P(IntegerConvolve, OverflowIsFoundToTheLastUnit) {
  const Whole cases[][2] = {{{most - 1, 1}, {1, 1}},         {{most, 1}, {1, 1}},
                            {{least + 1, -1}, {1, 1}},       {{least, -1}, {1, 1}},
                            {{least, 0}, {-1, 0}},           {{two_to(32), 0}, {two_to(32), 0}},
                            {{least, least}, {least, least}}};
  for (const auto& [a, b] : cases) check(a, int64, b, int64, device());
  check({-two_to(31), -two_to(31)}, int32, {-two_to(31), -two_to(31)}, int32, device());
  check({most}, int64, {2}, int8, device());
}

TEST_P(IntegerConvolve, OnlyTheResultMustFit) {
  const Array h = array({two_to(62), -two_to(62)}, {.device = device()});
  const Array level = array({two_to(62), two_to(62)}, {.device = device()});
  // Its sum is 2^64, which is 0 both in int64 and in a sum of rounded float64 products.
  const Array step = array({two_to(62), two_to(62) + 4}, {.device = device()});
  const Array large = array({~std::uint64_t{0}, ~std::uint64_t{0} - 5}, {.device = device()});
  for (const Method method : methods) {
    expect_values(convolve(level, h, {"valid", method}), {0});
    EXPECT_ERROR(convolve(step, h, {"valid", method}), std::overflow_error, "int64");
    const Array difference = make({1, -1}, int8, device());
    expect_values(convolve(large, difference, {"valid", method}), {-5});
    EXPECT_ERROR(correlate(large, difference, {"full", method}), std::overflow_error,
                 "correlate: ");
  }
}

TEST_P(IntegerConvolve, ImagesAreExact) {
  const Array image = noise({14, 11}, int32, device()) * 100000;
  const Array kernel = noise({3, 4}, int32, device(), 2) * 1000;
  for (const Method method : methods) {
    expect_matches(convolve(image, kernel, {"same", method}),
                   reference::convolve(image, kernel, Mode::same), int64);
  }
}

TEST_P(IntegerConvolve, OverflowInsideFuseWritesNothing) {
  const auto doubled = fuse([](const Array& a, const Array& b) { return convolve(a, b) * 2; });
  const Array h = array(Whole{1, 1}, {.device = device()});
  const Array y = doubled(array(Whole{3, 4}, {.device = device()}), h);
  EXPECT_ERROR(doubled(array({most, most}, {.device = device()}), h, out(y)), std::overflow_error,
               "convolve: ");
  expect_values(y, {6, 14, 8});
}

TEST_P(IntegerConvolve, RandomValuesNearTheLimit) {
  Draws draws(2);
  for (int trial = 0; trial < 30; ++trial) {
    SCOPED_TRACE(trial);
    const int bits = static_cast<int>(draws.between(4, 58));
    const Whole a = random_values(draws, 24, bits);
    const Whole b = random_values(draws, 9, static_cast<int>(draws.between(61, 63)) - bits);
    check(a, int64, b, int64, device());
  }
}

}  // namespace
}  // namespace cisoid::test
