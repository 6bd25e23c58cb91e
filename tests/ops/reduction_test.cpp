// Reductions and scans.
#include <sstream>

#include "ops/common.hpp"

namespace cisoid::test {
namespace {

// max(x, {0, 1}) must not pass for an axis and keepdims.
static_assert(!std::is_convertible_v<int, decltype(ReduceOptions::keepdims)>);

// The elements that make each result of a reduction, both in row-major order.
std::vector<std::vector<Exact>> groups_of(const Sample& x, const std::vector<int>& axes) {
  Shape kept = x.array.shape();
  for (const int axis : axes) kept[axis] = 1;
  std::vector<std::vector<Exact>> groups(indices_of(kept).size());
  auto value = x.values.begin();
  for (const Shape& index : indices_of(x.array.shape())) {
    groups[position_of(index, kept)].emplace_back(*value++);
  }
  return groups;
}

Exact total_of(const std::vector<Exact>& group) {
  return std::accumulate(group.begin(), group.end(), Exact());
}

Exact variance_of(const std::vector<Exact>& group) {
  const auto count = static_cast<long double>(group.size());
  const Exact centre = total_of(group) / count;
  long double squares = 0;
  for (const Exact& value : group) squares += std::norm(value - centre);
  return squares / count;
}

class Reductions : public ArrayTest {
 protected:
  // Checks a reduction over random axes of random views, one for each dtype, against the function
  // that reduces one group.
  template <typename Ours, typename Reference>
  static void check_random_views(std::uint64_t seed, std::initializer_list<DType> dtypes,
                                 const Ours& ours, const Reference& reference,
                                 int64_t longest = 12) {
    Random random(seed);
    for (const DType dtype : dtypes) {
      const Sample x = random.view(random.shape(4, longest), dtype, device());
      const std::vector<int> axes = random.axes(x.array.ndim());
      std::vector<Exact> expected;
      for (const auto& group : groups_of(x, axes)) expected.emplace_back(reference(group));
      const Array result = ours(x.array, axes);
      EXPECT_EQ(result.ndim(), x.array.ndim() - std::ssize(axes));
      EXPECT_LT(relative_l2_error(result, expected), epsilon(result.dtype()))
          << describe(x.array) << ", axes " << testing::PrintToString(axes);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(EveryDevice, Reductions, testing::ValuesIn(test_devices()), device_label);

TEST_P(Reductions, SumOfRandomViews) {
  check_random_views(
      5,
      {bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float32, float64, complex64,
       complex128},
      [](const Array& x, const Axes& axes) { return sum(x, {.axis = axes}); }, total_of);
}

TEST_P(Reductions, MeanAndVarianceOfRandomViews) {
  check_random_views(
      6, {int8, float32, float64, complex64},
      [](const Array& x, const Axes& axes) { return mean(x, {.axis = axes}); },
      [](const auto& group) { return total_of(group) / static_cast<long double>(group.size()); });
  check_random_views(
      7, {uint8, float32, float64, complex64, complex128},
      [](const Array& x, const Axes& axes) { return var(x, {.axis = axes}); }, variance_of);
}

TEST_P(Reductions, ProductOfRandomViews) {
  check_random_views(
      8, {float32, float64, complex64, complex128, float32, complex64},
      [](const Array& x, const Axes& axes) { return prod(x, {.axis = axes}); },
      [](const auto& group) {
        return std::accumulate(group.begin(), group.end(), Exact(1), std::multiplies<>());
      },
      3);
}

TEST_P(Reductions, ExtremesOfRandomViews) {
  const auto before = [](Exact a, Exact b) {
    return std::pair(a.real(), a.imag()) < std::pair(b.real(), b.imag());
  };
  check_random_views(
      9, {bool_, int8, uint64, float32, complex64},
      [](const Array& x, const Axes& axes) { return min(x, {.axis = axes}); },
      [&](const auto& group) { return std::ranges::min(group, before); });
  check_random_views(
      10, {bool_, int8, uint16, int64, float32, float64, complex128, int8},
      [](const Array& x, const Axes& axes) { return argmax(x, {.axis = axes}); },
      [&](const auto& group) { return std::ranges::max_element(group, before) - group.begin(); });
}

TEST_P(Reductions, AwkwardLengthsAlongEachAxis) {
  for (const Shape& shape : {Shape{1, 1}, {3, 70'001}, {70'001, 3}, {257, 129}}) {
    const Array noisy = noise(shape, float32, device());
    const Sample x{noisy, values_of(noisy)};
    for (const int axis : {0, 1}) {
      std::vector<Exact> expected(shape[1 - axis]);
      for (int64_t k = 0; k < noisy.size(); ++k)
        expected[axis == 0 ? k % shape[1] : k / shape[1]] += x.values[k];
      EXPECT_LT(relative_l2_error(sum(noisy, {.axis = axis}), expected), 1e-7) << describe(noisy);
    }
  }
}

TEST_P(Reductions, ResultTypesAndShapes) {
  const Array x = of({100, 100, 100, -2}, int8, Shape{2, 2});
  EXPECT_EQ(typed(sum(x)), "int64 298");
  EXPECT_EQ(typed(sum(x, {.axis = 0, .keepdims = true})), "int64 [[200, 98]]");
  EXPECT_EQ(typed(sum(x, {.dtype = int8})), "int8 42");
  EXPECT_EQ(typed(sum(of({200, 200}, uint8))), "uint64 400");
  EXPECT_EQ(typed(sum(of({0.75, 0.75}), {.dtype = int32})), "int32 0");
  EXPECT_EQ(typed(sum(of({1, -1}, int8), {.dtype = bool_})), "bool true");
  EXPECT_EQ(typed(prod(x)), "int64 -2000000");
  EXPECT_EQ(typed(prod(of({0x1p40, 0x1p40}, int64), {.dtype = float64})),
            "float64 1.2089258196146292e+24");
  EXPECT_EQ(typed(mean(x)), "float64 74.5");
  EXPECT_EQ(typed(mean(of({0x1p62, 0x1p62}, int64))), "float64 4.611686018427388e+18");
  EXPECT_EQ(typed(max(x, {.axis = -1})), "int8 [100, 100]");
  EXPECT_EQ(typed(argmin(x, {.keepdims = true})), "int64 [[3]]");
  EXPECT_EQ(typed(max(x(1, 1))), "int8 -2");
}

TEST_P(Reductions, VarianceKeepsASmallSpreadAroundALargeMean) {
  EXPECT_EQ(typed(var(of({1e15 + 1, 1e15 + 2, 1e15 + 3}), {.ddof = 1})), "float64 1");
  EXPECT_EQ(typed(std(of({1e30, -1e30}, float32))), "float32 1e+30");
  EXPECT_EQ(typed(std(of({3. + 4i, -3. - 4i}, complex64))), "float32 5");
  EXPECT_EQ(typed(var(of({1, 3}), {.ddof = 5})), "float64 inf");
}

TEST_P(Reductions, AnyAndAll) {
  const Array x = of({0, 0, 0, nan, -1, 0.5}, float32, Shape{3, 2});
  EXPECT_EQ(typed(any(x, {.axis = 1})), "bool [false, true, true]");
  EXPECT_EQ(typed(all(x, {.axis = 1})), "bool [false, false, true]");
}

TEST_P(Reductions, EmptyAxesGiveTheIdentity) {
  const Array x = of({}, complex64, Shape{2, 0});
  EXPECT_EQ(typed(sum(x, {.axis = 1})), "complex64 [0+0i, 0+0i]");
  EXPECT_EQ(typed(prod(x)), "complex64 1+0i");
  EXPECT_EQ(typed(prod(of({}, int8))), "int64 1");
  EXPECT_EQ(typed(scaled_prod(x).value()), "complex128 1+0i");
  EXPECT_EQ(typed(mean(of({}))), "float64 nan");
  EXPECT_EQ(typed(var(of({}))), "float64 nan");
  EXPECT_EQ(typed(any(x)), "bool false");
  EXPECT_EQ(typed(all(x)), "bool true");
  EXPECT_EQ(max(x, {.axis = 0}).shape(), Shape{0});
}

TEST_P(Reductions, ASingleSumCountsPastTwoToThe24) {
  const Array x = ones({(1 << 24) + 8, 2}, here(float32));
  EXPECT_EQ(integers(sum(x, {.axis = 0})), (Integers{16777224, 16777224}));
  EXPECT_EQ(typed(mean(x)), "float32 1");
  EXPECT_EQ(cumsum(x(Slice{}, 0))[-1].item<int64_t>(), 16777224);
}

TEST_P(Reductions, ADoubleSumDoesNotDrift) {
  EXPECT_EQ(sum(full({1'000'000}, 0.1, here())).item<double>(), 100'000);
  EXPECT_EQ(typed(sum(of({1, inf, 1}))), "float64 inf");
  EXPECT_EQ(typed(sum(of({inf, -inf}))), "float64 nan");
}

TEST_P(Reductions, CountsPassThirtyTwoBits) {
  EXPECT_EQ(sum(broadcast_to(of({1}, int8), {(1LL << 31) + 5})).item<int64_t>(), 2147483653);
}

TEST_P(Reductions, AProductDoesNotOverflowOnTheWay) {
  const ScaledProduct many = scaled_prod(of(Values(300, 1. + 1i), complex64));
  EXPECT_EQ(values_of(many.mantissa), Values{-0.5});
  EXPECT_EQ(typed(many.exponent), "int64 151");

  const Array swing = of({0x1p100 * 1i, 0x1p100, 0x1p-100, 0x1p-100 * 1i}, complex64);
  EXPECT_EQ(values_of(scaled_prod(swing).value()), Values{-1});
  EXPECT_EQ(values_of(prod(swing)), Values{-1});
  EXPECT_EQ(typed(prod(of({0x1p1023, 0x1p1023, 0x1p-1074, 0x1p-972}))), "float64 1");
  EXPECT_EQ(typed(prod(of({1e30, -1e30}, float32))), "float32 -inf");
}

TEST_P(Reductions, ScaledProductOfALongRamp) {
  Values ramp;
  for (int k = 1; k <= 128; ++k) ramp.emplace_back(k, 1);
  const auto fused = fuse([](const Array& z) { return scaled_prod(z); });
  EXPECT_LT(relative_l2_error(fused(of(ramp, complex64)).value(),
                              Values{{3.171530264245956e215, -6.646960795342561e215}}),
            1e-14);
  EXPECT_EQ(scaled_prod(full({100'001}, 0x1p-100, here(float32))).exponent.item<int64_t>(),
            -10'000'099);
}

TEST_P(Reductions, ScaledProductPrints) {
  const auto printed = [](const ScaledProduct& product) {
    return (std::ostringstream() << product).str();
  };
  EXPECT_EQ(printed(scaled_prod(of({2. - 3i}, complex64))), "(0.5-0.75i) * 2^2");
  EXPECT_EQ(printed(scaled_prod(of({3, 4}, int32))), "0.75 * 2^4");
  EXPECT_EQ(printed(scaled_prod(of({1e300, 0, 1e300, inf, 1e300, nan}, float64, Shape{3, 2}),
                                {.axis = 1})),
            "[0, inf, nan] * 2^[0, 0, 0]");
}

TEST_P(Reductions, TheFirstTieOrNanWinsInAnyOrder) {
  for (const int64_t gap : {1, 100'000}) {
    const auto spaced = [&](const Values& entries) {
      Values values(4 * gap, 1.5);
      for (int k = 0; k < 4; ++k) values[k * gap] = entries[k];
      return of(values, float32);
    };
    const Array ties = spaced({1, 7, 7, 2});
    const Array nans = spaced({1, nan, 9, nan});
    EXPECT_EQ(argmax(ties).item<int64_t>(), gap);
    EXPECT_EQ(argmin(-ties).item<int64_t>(), gap);
    EXPECT_EQ(argmax(flip(ties)).item<int64_t>(), 2 * gap - 1);
    EXPECT_EQ(argmax(nans).item<int64_t>(), gap);
    EXPECT_EQ(argmin(nans).item<int64_t>(), gap);
    EXPECT_EQ(typed(max(nans)), "float32 nan");
    EXPECT_EQ(typed(min(nans)), "float32 nan");
  }
  EXPECT_EQ(typed(argmax(of({-inf, -inf}))), "int64 0");
  EXPECT_EQ(typed(argmax(transpose(of({0, 5, 5, 0}, int32, Shape{2, 2})), {.axis = {1, 0}})),
            "int64 1");
}

TEST_P(Reductions, RefuseBadArguments) {
  const Array x = counting({2, 3});
  EXPECT_ERROR(sum(x, {.axis = 2}), AxisError, "sum: axis 2 is out of bounds");
  EXPECT_ERROR(mean(x, {.axis = {1, -1}}), std::invalid_argument, "repeat axis 1");
  EXPECT_ERROR(sum(of({1i}, complex64), {.dtype = float32}), DTypeError, "imaginary part");
  EXPECT_ERROR(var(x, {.dtype = int32}), DTypeError, "var: dtype is int32");
  EXPECT_ERROR(max(counting({2, 0})), std::invalid_argument, "max: shape (2, 0) has no elements");
  EXPECT_ERROR(argmin(counting({0})), std::invalid_argument, "argmin: ");
}

CISOID_ARRAY_SUITE(Scans);

TEST_P(Scans, CumsumOfRandomViews) {
  Random random(11);
  for (const DType dtype : every_dtype) {
    const Shape shape = random.shape(3, 15);
    const Sample x = random.view(shape, dtype, device());
    const int axis = random.axes(x.array.ndim()).front();
    std::vector<Exact> expected;
    for (Shape index : indices_of(shape)) {
      const Exact value = x.values[expected.size()];
      expected.push_back(index[axis]-- == 0 ? value : value + expected[position_of(index, shape)]);
    }
    const Array result = cumsum(x.array, {.axis = axis});
    EXPECT_EQ(result.shape(), shape);
    EXPECT_LT(relative_l2_error(result, expected), epsilon(dtype)) << describe(x.array);
  }
}

TEST_P(Scans, CumsumCarriesAcrossBlocks) {
  const Array x = noise({300'007}, int8, device());
  Integers expected = integers(x);
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT_TRUE(integers(cumsum(x)) == expected);
  EXPECT_EQ(cumsum(full({1'000'000}, 0.1, here()))[-1].item<double>(), 100'000);
}

TEST_P(Scans, CumsumTypesAndShapes) {
  EXPECT_EQ(typed(cumsum(transpose(counting({2, 2})))), "int64 [0, 2, 3, 6]");
  EXPECT_EQ(typed(cumsum(of({200, 200}, uint8), {.dtype = uint8})), "uint8 [200, 144]");
  EXPECT_EQ(typed(cumsum(of({1, nan, 1}, float32))), "float32 [1, nan, nan]");
  EXPECT_EQ(typed(cumsum(counting({2})[1])), "int64 [1]");
  EXPECT_EQ(cumsum(counting({2, 0}), {.axis = 1}).shape(), (Shape{2, 0}));
}

TEST_P(Scans, UnwrapRecoversALongPhase) {
  for (const DType dtype : {float32, float64}) {
    std::vector<Exact> phase(200'000);
    Values wrapped;
    for (std::size_t k = 0; k < phase.size(); ++k) {
      phase[k] = 2.5L * k - 1e-5L * k * k;
      wrapped.emplace_back(std::remainder(phase[k].real(), 2 * std::numbers::pi_v<long double>));
    }
    const Array result = unwrap(of(wrapped, dtype));
    EXPECT_EQ(result.dtype(), dtype);
    EXPECT_LT(relative_l2_error(result, phase), epsilon(dtype) / 20);
  }
}

TEST_P(Scans, UnwrapOptionsAndTies) {
  EXPECT_EQ(typed(unwrap(of({0, 2, 0, 6, 0, 13}), {.period = 4})), "float64 [0, 2, 0, 2, 0, 1]");
  EXPECT_EQ(typed(unwrap(of({0, 3, 8}, int32), {.discont = 4, .period = 4})), "float64 [0, 3, 4]");
  EXPECT_EQ(typed(unwrap(of({0, 1, 3, 1}, float64, Shape{2, 2}), {.axis = 0, .period = 4})),
            "float64 [[0, 1], [-1, 1]]");
  EXPECT_EQ(typed(unwrap(of({0, pi, 0}, float32))), "float32 [0, 3.1415927, 0]");
  EXPECT_EQ(typed(unwrap(of({0, nan, 1}))), "float64 [0, nan, nan]");
  EXPECT_EQ(typed(unwrap(of({9}))), "float64 [9]");
  EXPECT_ERROR(unwrap(of({1}), {.period = 0}), std::invalid_argument, "unwrap: period is 0");
  EXPECT_ERROR(unwrap(of({1i}, complex64)), DTypeError, "unwrap: the input is complex64");
}

TEST_P(Scans, NonzeroListsIndicesInRowMajorOrder) {
  Random random(12);
  for (const Shape& shape : {Shape{50'003}, {7, 9}, {3, 1, 5}}) {
    const Sample x = random.view(shape, bool_, device());
    std::vector<Integers> expected(shape.size());
    auto value = x.values.begin();
    for (const Shape& index : indices_of(shape)) {
      if (*value++ == 0.0) continue;
      for (std::size_t axis = 0; axis < shape.size(); ++axis) expected[axis].push_back(index[axis]);
    }
    std::vector<Integers> found;
    for (const Array& indices : nonzero(x.array)) found.push_back(integers(indices));
    EXPECT_TRUE(found == expected) << describe(x.array);
  }
  EXPECT_EQ(typed(nonzero(of({0, 1i, nan, -0.0}, complex64)).at(0)), "int64 [1, 2]");
  EXPECT_EQ(typed(nonzero(zeros({2, 2}, here())).at(1)), "int64 []");
  EXPECT_EQ(typed(nonzero(of({})).at(0)), "int64 []");
  EXPECT_ERROR(nonzero(of({1})[0]), std::invalid_argument, "0-D");
  EXPECT_ERROR(fuse(nonzero)(of({1})), TraceError, "nonzero: its length depends on the data");
}

}  // namespace
}  // namespace cisoid::test
