// Type rules, broadcasting, integer arithmetic and comparisons.
#include "ops/common.hpp"

namespace cisoid::test {
namespace {

CISOID_ARRAY_SUITE(Types);

TEST_P(Types, TwoArraysPromote) {
  const std::array<DType, 3> rules[] = {{bool_, bool_, bool_},
                                        {bool_, int8, int8},
                                        {int8, uint8, int16},
                                        {int16, uint32, int64},
                                        {int64, uint8, int64},
                                        {int8, uint64, float64},
                                        {uint8, uint32, uint32},
                                        {int64, float32, float32},
                                        {int32, complex64, complex64},
                                        {float32, float64, float64},
                                        {float64, complex64, complex128}};
  for (const auto& [a, b, expected] : rules) {
    EXPECT_EQ((of({}, a) + of({}, b)).dtype(), expected) << a << " + " << b;
    EXPECT_EQ((of({}, b) * of({}, a)).dtype(), expected) << b << " * " << a;
  }
}

TEST_P(Types, OnlyTheKindOfAPlainNumberCounts) {
  EXPECT_EQ((of({}, float32) * 0.5).dtype(), float32);
  EXPECT_EQ((2i * of({}, float32)).dtype(), complex64);
  EXPECT_EQ((of({}, float64) + 2if).dtype(), complex128);
  EXPECT_EQ((of({}, uint8) + 1).dtype(), uint8);
  EXPECT_EQ((of({}, int8) + 0.5F).dtype(), float64);
  EXPECT_EQ((of({}, bool_) + 1).dtype(), int64);
  EXPECT_EQ(typed(of({100}, int8) / 1000), "float64 [0.1]");
}

TEST_P(Types, FunctionsChooseTheirResults) {
  EXPECT_EQ(sqrt(of({}, int16)).dtype(), float32);
  EXPECT_EQ(sqrt(of({}, int32)).dtype(), float64);
  EXPECT_EQ(hypot(of({}, uint8), of({}, uint8)).dtype(), float32);
  EXPECT_EQ(abs(of({}, complex64)).dtype(), float32);
  EXPECT_EQ(angle(of({}, complex128)).dtype(), float64);
  EXPECT_EQ(floor(of({}, int16)).dtype(), int16);
  EXPECT_EQ(square(of({}, bool_)).dtype(), int8);
  EXPECT_EQ((of({}, bool_) % of({}, bool_)).dtype(), int8);
  EXPECT_EQ(make_complex(of({}, float32), 0).dtype(), complex64);
}

TEST_P(Types, RefuseWhatIsUndefined) {
  const Array flags = of({1}, bool_);
  const Array z = of({1i}, complex64);
  EXPECT_ERROR(counting({1024}, float32) * counting({512}, complex64), std::invalid_argument,
               "multiply: shapes (1024,) and (512,) do not broadcast");
  EXPECT_ERROR(counting({3}) > counting({2}), std::invalid_argument,
               "greater: shapes (3,) and (2,)");
  EXPECT_ERROR(of({1}, int8) + 128, std::overflow_error, "add: 128 does not fit int8");
  EXPECT_ERROR(of({1}, uint64) * -1, std::overflow_error, "-1 does not fit uint64");
  EXPECT_ERROR(flags - flags, DTypeError, "subtract: not defined for bool");
  EXPECT_ERROR(-flags, DTypeError, "negative: not defined for bool");
  EXPECT_ERROR(z % 2, DTypeError, "pass integer or real floating-point values");
  EXPECT_ERROR(floor(z), DTypeError, "floor: not defined for complex64");
  EXPECT_ERROR(arctan2(z, 1), DTypeError, "arctan2: ");
  EXPECT_ERROR(make_complex(z, 1), DTypeError, "make_complex: ");
  EXPECT_ERROR(of({1}) & 1, DTypeError, "bitwise_and: not defined for float64");
  EXPECT_ERROR(ldexp(z, 0.5), DTypeError, "must be an integer");
  EXPECT_ERROR(power(counting({2}), -1), std::invalid_argument, "an integer has no power -1");
}

CISOID_ARRAY_SUITE(Arithmetic);

TEST_P(Arithmetic, ComplexTimesInteger) {
  const Array z = of({3. + 2i, 2. + 4i, 10. + 7i}, complex64);
  EXPECT_EQ(typed(z * of({2, 5, 3}, int32)), "complex64 [6+4i, 10+20i, 30+21i]");
}

TEST_P(Arithmetic, ARealFactorDoesNotMixTheParts) {
  const Array z = of({{inf, 1}}, complex128);
  EXPECT_EQ(typed(z * 2), "complex128 [inf+2i]");
  EXPECT_EQ(typed(of({2}) * z), "complex128 [inf+2i]");
  EXPECT_EQ(typed(z / 2), "complex128 [inf+0.5i]");
  EXPECT_EQ(typed(2 / of({1. + 1i}, complex128)), "complex128 [1-1i]");
}

TEST_P(Arithmetic, EveryTypeAtEveryTailLength) {
  for (const DType dtype : every_dtype) {
    if (dtype == bool_) continue;
    const auto formula = fuse([](const Array& x, const Array& y) { return (x + y) * y - x; });
    for (const int64_t n : {1, 33, 1027}) {
      Values x(n);
      Values y(n);
      Values expected(n);
      for (int64_t k = 0; k < n; ++k) {
        x[k] = {static_cast<double>(k % 7), is_complex(dtype) ? 2.0 : 0.0};
        y[k] = {static_cast<double>(1 + k % 5), is_complex(dtype) ? -1.0 : 0.0};
        expected[k] = (x[k] + y[k]) * y[k] - x[k];
      }
      EXPECT_EQ(values_of(formula(of(x, dtype), of(y, dtype))), expected) << dtype << ", n = " << n;
    }
  }
}

TEST_P(Arithmetic, RandomViewsBroadcast) {
  Random random(4);
  for (int trial = 0; trial < 25; ++trial) {
    const Shape shape = random.shape(4, 9);
    Shape thin = shape;
    for (int64_t& length : thin) length = random.between(0, 2) == 0 ? 1 : length;
    const Sample a = random.view(shape, complex128, device());
    const Sample b = random.view(thin, every_dtype[trial % 13], device());
    Values expected;
    for (const Shape& index : indices_of(shape)) {
      expected.push_back(b.values[position_of(index, thin)] - a.values[position_of(index, shape)]);
    }
    const Array difference = (thin.front() == 1 ? b.array[0] : b.array) - a.array;
    EXPECT_EQ(difference.shape(), shape);
    EXPECT_EQ(values_of(difference), expected) << describe(a.array) << "; " << describe(b.array);
  }
}

TEST_P(Arithmetic, IntegersWrap) {
  EXPECT_EQ(typed(of({127, -128}, int8) + 1), "int8 [-128, -127]");
  EXPECT_EQ(typed(square(of({65535}, uint16))), "uint16 [1]");
  EXPECT_EQ(typed(-of({1}, uint32)), "uint32 [4294967295]");
  EXPECT_EQ(typed(abs(of({-32768, -3}, int16))), "int16 [-32768, 3]");
  EXPECT_EQ(typed(power(of({2, -3, 0, -1}, int8), of({8, 3, 0, 3}, int8))), "int8 [0, -27, 1, -1]");
  EXPECT_ERROR(power(2, -counting({4})), std::invalid_argument, "an integer has no negative power");
  EXPECT_EQ(typed(sign(of({-5, 0, 5}, int64))), "int64 [-1, 0, 1]");
  EXPECT_EQ(typed(reciprocal(of({-1, 0, 1, 2}, int32))), "int32 [-1, 0, 1, 0]");
}

TEST_P(Arithmetic, DivisionRoundsDownAndNeverTraps) {
  const Array a = of({7, -7, 7, -7, 6, 5, -2147483648.0}, int32);
  const Array b = of({2, 2, -2, -2, -3, 0, -1}, int32);
  EXPECT_EQ(typed(floor_divide(a, b)), "int32 [3, -4, -4, 3, -2, 0, -2147483648]");
  EXPECT_EQ(typed(a % b), "int32 [1, 1, -1, -1, 0, 0, 0]");
  EXPECT_EQ(typed(a / b), "float64 [3.5, -3.5, -3.5, 3.5, -2, inf, 2147483648]");
  EXPECT_EQ(typed(floor_divide(of({255, 254}, uint8), 255)), "uint8 [1, 0]");

  const Array x = of({7.5, -7.5, 1, 6, 1, -1, inf});
  const Array y = of({2, 2, 0.1, -3, 0, inf, 2});
  EXPECT_EQ(typed(floor_divide(x, y)), "float64 [3, -4, 9, -2, inf, -1, nan]");
  EXPECT_EQ(typed(x % y), "float64 [1.5, 0.5, 0.09999999999999995, -0, nan, inf, nan]");
}

TEST_P(Arithmetic, BitsAndLogic) {
  const Array x = of({12, -1, 0}, int8);
  EXPECT_EQ(typed(x & 10), "int8 [8, 10, 0]");
  EXPECT_EQ(typed(x | 10), "int8 [14, -1, 10]");
  EXPECT_EQ(typed(x ^ 10), "int8 [6, -11, 10]");
  EXPECT_EQ(typed(~x), "int8 [-13, 0, -1]");
  EXPECT_EQ(typed(left_shift(3, of({1, 7, 8, -1}, int8))), "int8 [6, -128, 0, 0]");
  EXPECT_EQ(typed(right_shift(of({-8, -8, 8}, int64), of({1, 64, 64}, int64))),
            "int64 [-4, -1, 0]");

  const Array a = of({0, 0, nan, 0.5});
  const Array b = of({0, 1i, 0, 2}, complex64);
  EXPECT_EQ(typed(a && b), "bool [false, false, false, true]");
  EXPECT_EQ(typed(a || b), "bool [false, true, true, true]");
  EXPECT_EQ(typed(logical_xor(a, b)), "bool [false, true, true, false]");
  EXPECT_EQ(typed(!a), "bool [true, true, false, false]");
  EXPECT_EQ(typed(x && 256), "bool [true, true, false]");
  const Array flags = of({1, 0}, bool_);
  EXPECT_EQ(typed(astype(flags + flags, int8)), "int8 [1, 0]");
  EXPECT_EQ(typed(~flags), "bool [false, true]");
}

TEST_P(Arithmetic, ExtremesKeepNans) {
  const Array a = of({1, nan, 3, -inf}, float32);
  const Array b = of({2, 0, nan, 0}, float32);
  EXPECT_EQ(typed(minimum(a, b)), "float32 [1, nan, nan, -inf]");
  EXPECT_EQ(typed(maximum(a, b)), "float32 [2, nan, nan, 0]");
  EXPECT_EQ(typed(maximum(of({1. + 5i, 2. + 1i}, complex64), 2. + 0i)), "complex64 [2+0i, 2+1i]");
  EXPECT_EQ(typed(clip(a, 0, 2)), "float32 [1, nan, 2, 0]");
  EXPECT_EQ(typed(clip(of({0, 200}, uint8), -5, 1000)), "uint8 [0, 200]");
  EXPECT_EQ(typed(clip(counting({3}), 0.5, of({1.5}))), "float64 [0.5, 1, 1.5]");
  EXPECT_ERROR(clip(of({0}, uint8), 300, 400), std::overflow_error, "clip: 300 does not fit");
}

TEST_P(Arithmetic, WhereIgnoresTheOtherSide) {
  const Array x = of({-1, 0, 4}, float32);
  EXPECT_EQ(typed(where(x > 0, sqrt(x), 7)), "float32 [7, 7, 2]");
  EXPECT_EQ(typed(where(x, 1, 0.5)), "float64 [1, 0.5, 1]");
  EXPECT_EQ(typed(where(counting({2, 1}), x, 1i)),
            "complex64 [[0+1i, 0+1i, 0+1i], [-1+0i, 0+0i, 4+0i]]");
}

CISOID_ARRAY_SUITE(Comparisons);

// The six comparisons of a with b against those of their exact values.
void expect_order(const Operand& a, const Operand& b, const std::vector<long double>& left,
                  const std::vector<long double>& right) {
  const auto all_six = fuse([&] {
    return std::vector{equal(a, b),      not_equal(a, b), less(a, b),
                       less_equal(a, b), greater(a, b),   greater_equal(a, b)};
  });
  const std::vector<Array> results = all_six();
  for (std::size_t op = 0; op < results.size(); ++op) {
    std::vector<bool> expected;
    for (std::size_t k = 0; k < left.size(); ++k) {
      const long double x = left[k];
      const long double y = right[k];
      expected.push_back(std::array{x == y, x != y, x<y, x <= y, x> y, x >= y}[op]);
    }
    EXPECT_EQ(results[op].dtype(), bool_);
    EXPECT_EQ(results[op].to_vector<bool>(), expected) << "comparison " << op;
  }
}

TEST_P(Comparisons, OfFloats) {
  expect_order(of({1, 2, nan, -0.0, inf}), of({2, 1, nan, 0, inf}), {1, 2, nan, 0, inf},
               {2, 1, nan, 0, inf});
  EXPECT_EQ(typed(of({0.1}, float32) == 0.1), "bool [true]");
}

TEST_P(Comparisons, OfSignedWithUnsignedAreExact) {
  constexpr int64_t top = std::numeric_limits<int64_t>::max();
  const Integers a = {-1, top, top, top - 1, 5, -top};
  const std::vector<std::uint64_t> b = {~std::uint64_t{0}, top, std::uint64_t{top} + 1, top, 4, 0};
  const std::vector<long double> left(a.begin(), a.end());
  const std::vector<long double> right(b.begin(), b.end());
  expect_order(array(a, here()), array(b, here()), left, right);
  expect_order(array(b, here()), array(a, here()), right, left);
}

TEST_P(Comparisons, WithNumbersOutsideTheRange) {
  const Array x = of({0, 255}, uint8);
  expect_order(x, -1, {0, 255}, {-1, -1});
  expect_order(256, x, {256, 256}, {0, 255});
  expect_order(x, 255, {0, 255}, {255, 255});
  expect_order(x, 0.5, {0, 255}, {0.5, 0.5});
  expect_order(of({-1, 1}, int64), ~std::uint64_t{0}, {-1, 1}, {0x1p64, 0x1p64});
}

TEST_P(Comparisons, OfAnIntegerWithASingleKeepEveryDigit) {
  expect_order(of({16777217, 3}, int32), of({16777216, 3}, float32), {16777217, 3}, {16777216, 3});
}

TEST_P(Comparisons, OfComplexNumbersGoByRealPartFirst) {
  expect_order(of({1. + 9i, 2. + 1i, 2. + 2i, {1, nan}}, complex64), 2. + 1i, {19, 21, 22, nan},
               {21, 21, 21, 21});
}

}  // namespace
}  // namespace cisoid::test
