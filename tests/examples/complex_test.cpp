// <cisoid/complex.hpp> with a host compiler. It comes first to show that it stands alone.
#include "cisoid/complex.hpp"

#include <limits>
#include <numeric>
#include <random>
#include <sstream>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

// As CUDA's headers define them, so that this runs with no toolkit. nvcc_test.cu has the real ones.
struct alignas(8) float2 {
  float x, y;
};
struct alignas(16) double2 {
  double x, y;
};

namespace {

using namespace cisoid;
using namespace std::complex_literals;
using Single = std::complex<float>;
using Double = std::complex<double>;

struct Point {
  float x, y;
};

template <typename A, typename B>
using Product = decltype(std::declval<A>() * std::declval<B>());
template <typename A, typename B>
concept Multiplies = requires { typename Product<A, B>; };

static_assert(std::is_same_v<Product<float2, double>, float2>);
static_assert(std::is_same_v<Product<long, float2>, float2>);
static_assert(std::is_same_v<Product<float2, Double>, double2>);
static_assert(std::is_same_v<Product<Single, double>, Single>);
static_assert(std::is_same_v<Product<Single, Double>, Double>);
static_assert(std::is_same_v<Product<Double, double>, Double>);
static_assert(std::is_same_v<Product<Array, float2>, Array>);
static_assert(std::is_same_v<Product<Double, Array>, Array>);
static_assert(!Multiplies<Point, Point> && !Multiplies<Point, int>);

template <typename Z>
class ComplexHeader : public testing::Test {};
using ComplexTypes = testing::Types<float2, double2, Single, Double>;
TYPED_TEST_SUITE(ComplexHeader, ComplexTypes);

TYPED_TEST(ComplexHeader, EveryOperatorMeetsEveryKindOfNumber) {
  const auto z = complex_cast<TypeParam>(3.0 + 4.0i);
  const auto check = [&](auto other) {
    const auto w = complex_cast<Double>(other);
    EXPECT_EQ(complex_cast<Double>(z + other), 3.0 + 4.0i + w);
    EXPECT_EQ(complex_cast<Double>(other - z), w - (3.0 + 4.0i));
    EXPECT_EQ(complex_cast<Double>(z * other), (3.0 + 4.0i) * w);
    EXPECT_EQ(complex_cast<Double>(other * z), (3.0 + 4.0i) * w);
    EXPECT_EQ(complex_cast<Double>(z / other), (3.0 + 4.0i) / w);
    EXPECT_LT(std::abs(complex_cast<Double>(other / z) - w / (3.0 + 4.0i)), 1e-7);
    auto running = z;
    running *= other;
    running += other;
    running /= other;
    running -= other;
    EXPECT_EQ(complex_cast<Double>(running), 4.0 + 4.0i - w);
    EXPECT_TRUE(z != other && complex_cast<TypeParam>(other) == other);
  };
  check(2);
  check(2U);
  check(-2L);
  check(0.5F);
  check(0.5);
  check(float2{1, -1});
  check(double2{1, -1});
  check(Single(1, -1));
  check(Double(1, -1));
  EXPECT_EQ(complex_cast<Double>(-z), -3.0 - 4.0i);
}

TYPED_TEST(ComplexHeader, AProductWithItselfUsesTheOldRealPart) {
  auto z = complex_cast<TypeParam>(3.0 + 4.0i);
  z *= z;
  EXPECT_EQ(complex_cast<Double>(z), -7.0 + 24.0i);
}

TYPED_TEST(ComplexHeader, TheFunctorMultipliesFromOne) {
  const std::vector factors(4, complex_cast<TypeParam>(1.0 + 1.0i));
  EXPECT_TRUE(std::reduce(factors.begin(), factors.end(), ComplexProduct::identity<TypeParam>(),
                          ComplexProduct{}) == -4);
}

TYPED_TEST(ComplexHeader, Prints) {
  const auto z = complex_cast<TypeParam>(5.0i) * 2;
  std::ostringstream text;
  text << z;
  EXPECT_EQ(text.str(), "(0,10)");
  testing::internal::CaptureStdout();
  print_complex(z);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "(0,10)\n");
}

template <typename Z>
void check_division_at_every_scale() {
  using Limits = std::numeric_limits<decltype(Z::x)>;
  std::mt19937 generator(1);
  std::uniform_real_distribution<decltype(Z::x)> part(-1, 1);
  for (int exponent = Limits::min_exponent + 8; exponent <= Limits::max_exponent; ++exponent) {
    const auto draw = [&] { return std::ldexp(part(generator), exponent); };
    const Z a{draw(), draw()};
    const Z b{draw(), draw()};
    const Z got = a / b;
    const test::Exact expected = test::Exact(a.x, a.y) / test::Exact(b.x, b.y);
    EXPECT_LT(std::abs(test::Exact(got.x, got.y) / expected - 1.0L), 4 * Limits::epsilon());
  }
  for (const auto extreme : {Limits::max(), Limits::denorm_min()}) {
    EXPECT_EQ((Z{extreme, extreme} / Z{extreme, -extreme}), (Z{0, 1}));
  }
  EXPECT_EQ((Z{1, -1} / Z{0, 0}), (Z{Limits::infinity(), -Limits::infinity()}));
  EXPECT_EQ((Z{1, 1} / Z{1, Limits::infinity()}), (Z{0, 0}));
  EXPECT_EQ((Z{Limits::infinity(), 1} * 2), (Z{Limits::infinity(), 2}));
}

TEST(ComplexDivision, OverflowsOnlyIfTheQuotientDoes) {
  check_division_at_every_scale<float2>();
  check_division_at_every_scale<double2>();
}

}  // namespace
