// Integer operations, casts and steps between floats on each vector set, against src/math.
#include <cmath>
#include <limits>
#include <random>

#include "math/functions.hpp"
#include "vector_set.hpp"

namespace cisoid::test {
namespace {

// A block of small numbers, one of up to 47 bits, and then the whole range with its ends.
template <typename T>
std::vector<T> numbers(unsigned seed) {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(seed);
  std::vector<T> values(2400);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const auto word = static_cast<std::int64_t>(random());
    const std::int64_t whole = k < 1024 ? word % 70 : word >> (k < 2048 ? 17 : 0) >> random() % 40;
    const std::array<T, 7> ends = {Limits::lowest(),   Limits::max(),        0,
                                   static_cast<T>(-1), Limits::denorm_min(), Limits::infinity(),
                                   Limits::quiet_NaN()};
    const T ordinary = static_cast<T>(k < 2048 && !Limits::is_signed ? std::abs(whole) : whole);
    values[k] = k >= 2048 && random() % 2 == 0 ? ends[random() % ends.size()]
                : Limits::is_integer           ? ordinary
                                               : ordinary / 4;
  }
  return values;
}

template <typename T>
Array on_cpu(const std::vector<T>& values) {
  return array(values, {.device = cpu});
}

template <typename R, typename A, typename B>
void expect_each(const char* name, const Array& got, const std::vector<A>& a,
                 const std::vector<B>& b, R (*definition)(A, B)) {
  ASSERT_EQ(got.dtype(), dtype_of<R>) << name;
  const auto* const results = got.data<const R>();
  for (std::size_t k = 0; k < a.size(); ++k) {
    const R expected = definition(a[k], b[k % b.size()]);
    if (results[k] == expected || (math::isnan(results[k]) && math::isnan(expected))) continue;
    FAIL() << name << " of " << dtype_of<A> << " " << std::to_string(a[k]) << " and "
           << std::to_string(b[k % b.size()]);
  }
}

template <typename T>
void expect_integer_operations() {
  const std::vector<T> a = numbers<T>(1);
  const Array x = on_cpu(a);
  for (const std::vector<T>& b :
       {numbers<T>(2), {7}, {static_cast<T>(-49)}, {static_cast<T>(-1)}, {0}}) {
    const Array y = on_cpu(b);
    expect_each("floor_divide", floor_divide(x, y), a, b, math::floor_divide<T>);
    expect_each("remainder", x % y, a, b, math::remainder<T>);
    expect_each("left_shift", left_shift(x, y), a, b, math::left_shift<T>);
    expect_each("right_shift", right_shift(x, y), a, b, math::right_shift<T>);
    expect_each("multiply", x * y, a, b, math::multiply<T, T>);
    expect_each("minimum", minimum(x, y), a, b, math::minimum<T>);
    expect_each("less", x < y, a, b, math::less<T>);
  }
  std::vector<T> exponents = numbers<T>(3);
  for (T& exponent : exponents) exponent &= std::numeric_limits<T>::max();
  expect_each("power", power(x, on_cpu(exponents)), a, exponents, math::power<T>);
}

template <typename From, typename... To>
void expect_casts() {
  const std::vector<From> a = numbers<From>(4);
  (expect_each(
       "astype", astype(on_cpu(a), dtype_of<To>), a, a,
       +[](From x, From) { return math::cast<To>(x); }),
   ...);
}

template <typename... Integers>
void expect_integers() {
  (expect_integer_operations<Integers>(), ...);
  (expect_casts<Integers, bool, std::int16_t, std::uint64_t, float>(), ...);
  expect_casts<float, bool, double, Integers...>();
  expect_casts<double, bool, float, Integers...>();
}

TEST_P(VectorSet, IntegerOperationsAndCastsMatchTheirDefinitions) {
  expect_integers<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                  std::uint32_t, std::int64_t, std::uint64_t>();
}

template <typename T>
void expect_scalings() {
  const std::vector<T> a = numbers<T>(5);
  std::vector<std::int64_t> exponents = numbers<std::int64_t>(6);
  for (std::size_t k = 0; k < exponents.size(); ++k) {
    if (k % 7 != 0) exponents[k] %= std::int64_t{3} * std::numeric_limits<T>::max_exponent;
  }
  expect_each(
      "ldexp", ldexp(on_cpu(a), on_cpu(exponents)), a, exponents,
      +[](T x, std::int64_t n) { return math::ldexp(x, n); });
}

TEST_P(VectorSet, LdexpRoundsOnce) {
  expect_scalings<float>();
  expect_scalings<double>();
}

TEST_P(VectorSet, AnyByteButZeroIsTrue) {
  std::vector<std::uint8_t> bytes(300);
  for (std::size_t k = 100; k < bytes.size(); k += 2) bytes[k] = static_cast<std::uint8_t>(k / 2);
  const Array x = wrap(reinterpret_cast<bool*>(bytes.data()), {300}, {.device = cpu});
  EXPECT_EQ(sum(x).item<int>(), 100);
  EXPECT_EQ(sum(x & roll(x, 2)).item<int>(), 99);
  EXPECT_EQ(sum(astype(!x, float32)).item<int>(), 200);
  EXPECT_EQ(cumsum(x)[-1].item<int>(), 100);
  EXPECT_EQ(argmax(x).item<int>(), 100);
  EXPECT_EQ(values_of(argmax(reshape(x, {3, 100}), {.axis = 0})[Slice{0, 2}]), (Values{1, 0}));
  EXPECT_EQ(values_of(nonzero(x)[0]), values_of(arange(100, 300, 2, {.device = cpu})));
}

}  // namespace
}  // namespace cisoid::test
