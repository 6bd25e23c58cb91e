// Making arrays, wrapping memory, reading back and printing.
#include <sstream>

#include "ops/common.hpp"

namespace cisoid::test {
namespace {

CISOID_ARRAY_SUITE(Creation);

TEST_P(Creation, CopiesHostValues) {
  std::vector<float> source = {1.5F, -2, 3};
  const Array x = array(source, here());
  source[0] = 9;
  EXPECT_EQ(typed(x), "float32 [1.5, -2, 3]");
  EXPECT_EQ(x.device(), device());
  EXPECT_EQ(typed(array({2, 5, 3}, here())), "int32 [2, 5, 3]");
  EXPECT_EQ(typed(array({{1.0, 2.0}, {3.0, 4.0}}, here())), "float64 [[1, 2], [3, 4]]");
  EXPECT_EQ(typed(array(std::vector{true, false}, here())), "bool [true, false]");
  EXPECT_EQ(typed(array({1, 2}, here(complex64))), "complex64 [1+0i, 2+0i]");
  EXPECT_EQ(array(std::vector<double>(), here()).shape(), Shape{0});
}

TEST_P(Creation, ABracedListMayMixTypes) {
  const double pole = 0.75;
  const int64_t big = std::numeric_limits<int64_t>::max();
  EXPECT_EQ(typed(array({1, -pole}, here())), "float64 [1, -0.75]");
  EXPECT_EQ(typed(array({1, 0.5F}, here(float32))), "float32 [1, 0.5]");
  EXPECT_EQ(typed(array({true, -2, big}, here())), "int64 [1, -2, 9223372036854775807]");
  EXPECT_EQ(typed(array({-1, std::uint64_t{1} << 63}, here()) > 0), "bool [false, true]");
  EXPECT_EQ(typed(array({1, 2i, pole}, here())), "complex128 [1+0i, 0+2i, 0.75+0i]");
  EXPECT_EQ(typed(array({{1, -pole, 0}}, here())), "float64 [[1, -0.75, 0]]");
  EXPECT_EQ(typed(array({{1, 2}, {0.5, pole}}, here())), "float64 [[1, 2], [0.5, 0.75]]");
  EXPECT_ERROR(array({{1, pole}, {1, 2, pole}}), std::invalid_argument, "rows differ in length");

  EXPECT_EQ(typed(array({true, false}, here())), "bool [true, false]");
  EXPECT_EQ(typed(array({{1.0F}, {2.0F}}, here())), "float32 [[1], [2]]");
  static_assert(!std::is_assignable_v<Array, Array> && !std::is_assignable_v<Array, int>);
}

TEST_P(Creation, FillsEveryType) {
  for (const DType dtype : every_dtype) {
    SCOPED_TRACE(name(dtype));
    const Array x = ones({3, 67}, here(dtype));
    EXPECT_EQ(x.dtype(), dtype);
    EXPECT_TRUE(x.is_contiguous() && x.is_writable());
    EXPECT_EQ(values_of(x), Values(201, 1));
    EXPECT_EQ(values_of(zeros_like(x)), Values(201, 0));
  }
}

TEST_P(Creation, TakesItsDefaultsFromTheValueOrTheModel) {
  EXPECT_EQ(typed(zeros({2}, here())), "float64 [0, 0]");
  EXPECT_EQ(typed(full({}, 7, here())), "int64 7");
  EXPECT_EQ(typed(full({1}, 1.0 + 2i, here())), "complex128 [1+2i]");
  EXPECT_EQ(typed(full({1}, ~std::uint64_t{0}, here())), "uint64 [18446744073709551615]");
  EXPECT_EQ(typed(full_like(counting({2}), 2.75)), "int32 [2, 2]");
  EXPECT_EQ(typed(ones_like(counting({2}), {.dtype = float32})), "float32 [1, 1]");
  EXPECT_EQ(ones_like(counting({2})).device(), device());
  EXPECT_EQ(empty({2, 0, 3}, here()).shape(), (Shape{2, 0, 3}));
}

TEST_P(Creation, EmptyIsWritableInsideFuse) {
  const auto swap_halves = fuse([](const Array& x) {
    Array y = empty({4}, here(int32));
    y[Slice{2}].assign(x[Slice{0, 2}]);
    y[Slice{0, 2}].assign(x[Slice{2}]);
    return y;
  });
  EXPECT_EQ(typed(swap_halves(counting({4}))), "int32 [2, 3, 0, 1]");
}

TEST_P(Creation, IntegerRanges) {
  EXPECT_EQ(typed(arange(4, here())), "int64 [0, 1, 2, 3]");
  EXPECT_EQ(typed(arange(2, 9, 3, here())), "int64 [2, 5, 8]");
  EXPECT_EQ(typed(arange(2, 8, 3, here(uint8))), "uint8 [2, 5]");
  EXPECT_EQ(typed(arange(3, -4, -3, here(float32))), "float32 [3, 0, -3]");
  EXPECT_EQ(typed(arange(3, 1, here())), "int64 []");
  EXPECT_EQ(typed(arange(-2'000'000'000, 2'000'000'001, 4'000'000'000, here())),
            "int64 [-2000000000, 2000000000]");

  constexpr int64_t top = std::numeric_limits<int64_t>::max();
  EXPECT_EQ(integers(arange(top - 2, top, here())), (Integers{top - 2, top - 1}));
  EXPECT_EQ(integers(arange(-top, top, top, here())), (Integers{-top, 0}));
  EXPECT_EQ(typed(arange(top, std::uint64_t{top} + 2, here(uint64))),
            "uint64 [9223372036854775807, 9223372036854775808]");
}

TEST_P(Creation, RealRangesDoNotDrift) {
  EXPECT_EQ(typed(arange(1, 2.0, 0.25, here())), "float64 [1, 1.25, 1.5, 1.75]");
  EXPECT_EQ(typed(arange(1.0, 0, -0.75, here())), "float64 [1, 0.25]");
  EXPECT_EQ(typed(arange(0, 1e-300, 1e300, here())), "float64 [0]");
  EXPECT_EQ(arange(0, 100'000, 0.1, here(float32))[-1].item<float>(), 99999.9F);
}

TEST_P(Creation, Linspace) {
  EXPECT_EQ(typed(linspace(0, 1, 5, {.device = device()})), "float64 [0, 0.25, 0.5, 0.75, 1]");
  EXPECT_EQ(typed(linspace(0, 1, 2, {.endpoint = false, .device = device()})), "float64 [0, 0.5]");
  EXPECT_EQ(typed(linspace(3, 9, 1, {.device = device()})), "float64 [3]");
  EXPECT_EQ(typed(linspace(3, 9, 0, {.device = device()})), "float64 []");
  EXPECT_EQ(typed(linspace(-1, 1, 5, {.dtype = int32, .device = device()})),
            "int32 [-1, -1, 0, 0, 1]");
  EXPECT_EQ(linspace(0, 1, 50, {.device = device()})[-1].item<double>(), 1);  // 49 * (1/49) is not.
}

TEST_P(Creation, RefusesBadArguments) {
  EXPECT_ERROR(zeros({2, -1}, here()), std::invalid_argument,
               "zeros: shape (2, -1) has a negative");
  EXPECT_ERROR(empty({1LL << 40, 1LL << 40}, here()), std::invalid_argument, "over the limit");
  EXPECT_ERROR(ones(Shape(33, 1), here()), std::invalid_argument, "ones: 33 axes");
  EXPECT_ERROR(full({1}, 256, here(uint8)), std::overflow_error, "full: 256 does not fit uint8");
  EXPECT_ERROR(full({1}, 1i, here(float32)), DTypeError, "would drop the imaginary part");
  EXPECT_ERROR(array({1i}, here(float64)), DTypeError, "array: complex128 to float64");
  EXPECT_ERROR(array({{1, 2}, {3}}, here()), std::invalid_argument, "rows differ in length");
  EXPECT_ERROR(array(nullptr, int8, {2}, here()), std::invalid_argument, "pointer is null");
  EXPECT_ERROR(arange(0, 5, 0, here()), std::invalid_argument, "arange: step must not be 0");
  EXPECT_ERROR(arange(200, here(int8)), std::overflow_error, "arange: 199 does not fit int8");
  EXPECT_ERROR(arange(1LL << 60, here()), std::invalid_argument, "over the limit");
  EXPECT_ERROR(arange(inf, here()), std::invalid_argument, "must be finite");
  EXPECT_ERROR(arange(nan, here()), std::invalid_argument, "must be finite");
  EXPECT_ERROR(arange(1i, here()), DTypeError, "must be real");
  EXPECT_ERROR(linspace(0, 1, -1), std::invalid_argument, "linspace: num is -1");
}

CISOID_ARRAY_SUITE(Memory);

TEST_P(Memory, WrapSharesTheElements) {
  const Array base = counting({6});
  Array columns = wrap(base.data<std::int32_t>(), {3, 2}, {.strides = Strides{1, 3}});
  EXPECT_EQ(columns.device(), device());
  EXPECT_EQ(typed(columns), "int32 [[0, 3], [1, 4], [2, 5]]");
  columns[1].assign(-1);
  EXPECT_EQ(typed(base), "int32 [0, -1, 2, 3, -1, 5]");
  EXPECT_EQ(typed(wrap(base.data<std::int32_t>() + 5, {2}, {.strides = Strides{-2}})),
            "int32 [5, 3]");
}

TEST_P(Memory, WrapWorksAtAnyAlignment) {
  for (const DType dtype : {int16, float32, complex128}) {
    const Array source = noise({131}, dtype, device());
    for (const int offset : {1, 4}) {
      SCOPED_TRACE(fmt::format("{} at byte {}", name(dtype), offset));
      const Array bytes = zeros({131 * itemsize(dtype) + 8}, here(uint8));
      Array x = wrap(bytes.data<std::uint8_t>() + offset, dtype, {131});
      x.assign(source);
      x += x;
      EXPECT_EQ(values_of(x), values_of(source + source));
      EXPECT_LT(relative_l2_error(sum(x), sum(source + source)), epsilon(dtype));
      const Integers guards = integers(bytes);
      EXPECT_EQ(guards[offset - 1], 0);
      EXPECT_EQ(guards[offset + 131 * itemsize(dtype)], 0);
    }
  }
}

TEST_P(Memory, ConstAndSelfOverlappingMemoryIsReadOnly) {
  const Array base = counting({4});
  Array fixed = wrap(base.data<const std::int32_t>(), {4});
  EXPECT_ERROR(fixed.assign(0), std::invalid_argument, "assign: the destination is read-only");
  EXPECT_ERROR(fixed[Slice{1}].data<std::int32_t>(), std::invalid_argument,
               "data: the array is read-only");
  EXPECT_FALSE(wrap(base.data<std::int32_t>(), {2, 2}, {.strides = Strides{0, 1}}).is_writable());
}

TEST_P(Memory, ViewCarriesShapeAndStrides) {
  const Array base = counting({2, 3});
  const auto view = flip(transpose(base), 0).view<const std::int32_t, 2>();
  EXPECT_EQ(view.data, base.data<std::int32_t>() + 2);
  EXPECT_THAT(view.shape, testing::ElementsAre(3, 2));
  EXPECT_THAT(view.strides, testing::ElementsAre(-1, 3));
}

TEST_P(Memory, MovesBetweenDevices) {
  const Array x = transpose(counting({2, 3}));
  EXPECT_EQ(x.to(device()).data<void>(), x.data<void>());
  const Array on_cpu = x.to(Device::cpu());
  EXPECT_EQ(on_cpu.device(), Device::cpu());
  EXPECT_EQ(typed(on_cpu.to(device())), "int32 [[0, 3], [1, 4], [2, 5]]");
}

TEST_P(Memory, RefusesToMixDevices) {
  if (device().is_cpu()) GTEST_SKIP() << "needs a GPU";
  Array x = counting({2});
  const Array other = x.to(Device::cpu());
  EXPECT_ERROR(x + other, std::invalid_argument, "add: the arrays are on cuda");
  EXPECT_ERROR(x.assign(other), std::invalid_argument, "move one with to(device)");
  EXPECT_ERROR(concatenate({x, other}), std::invalid_argument, "concatenate: the arrays are on");
  EXPECT_ERROR(take(x, other), std::invalid_argument, "take: the arrays are on");
}

TEST_P(Memory, RefusesBadAccess) {
  const Array x = counting({2, 3});
  EXPECT_ERROR(x.item<int>(), std::invalid_argument, "item: shape (2, 3) has 6 elements");
  EXPECT_ERROR(x.data<float>(), DTypeError, "data: the array is int32, not float32");
  EXPECT_ERROR((x.view<std::int32_t, 1>()), std::invalid_argument, "has 2 axes, not 1");
  EXPECT_ERROR(of({1i}, complex64).to_vector<float>(), DTypeError, "imaginary part");
  EXPECT_ERROR(x.copy_to_host(nullptr, int32), std::invalid_argument, "destination is null");
  auto* data = x.data<std::int32_t>();
  EXPECT_ERROR(wrap(data, {2, 3}, {.strides = Strides{1}}), std::invalid_argument,
               "one stride for each axis");
  EXPECT_ERROR(wrap(data, {9}, {.strides = Strides{1LL << 57}}), std::invalid_argument,
               "over the limit");
  EXPECT_ERROR(wrap(static_cast<float*>(nullptr), {1}), std::invalid_argument, "pointer is null");
}

TEST_P(Memory, ItemRefusesAnIntegerThatDoesNotFit) {
  EXPECT_ERROR(array({3000000000LL}, here()).item<int>(), std::overflow_error,
               "item: 3000000000 does not fit int32");
  EXPECT_ERROR(array({-1}, here()).item<std::uint64_t>(), std::overflow_error, "-1 does not fit");
  const Array largest = array({UINT64_MAX}, here());
  EXPECT_ERROR(largest.item<std::int64_t>(), std::overflow_error, "does not fit int64");
  EXPECT_EQ(largest.item<std::uint64_t>(), UINT64_MAX);
  EXPECT_EQ(array({3000000000LL}, here()).item<std::uint32_t>(), 3000000000U);
  EXPECT_EQ(array({-128}, here()).item<std::int8_t>(), -128);
}

template <typename T>
concept Subscript = requires(const Array& x, T position) { x[position]; };
static_assert(Subscript<int> && Subscript<std::size_t> && !Subscript<double> && !Subscript<float>);

TEST_P(Memory, AnUnsignedIndexNeverCountsFromTheEnd) {
  const Array x = array({4, 5, 6}, here());
  EXPECT_EQ(x[std::size_t{2}].item<int>(), 6);
  EXPECT_ERROR(x[SIZE_MAX], std::out_of_range, "index: 18446744073709551615 is out of range");
  EXPECT_ERROR(x(SIZE_MAX), std::out_of_range, "use a signed type");
}

TEST(HostMemory, WrapRefusesStridesThatLeaveTheContainer) {
  std::vector<int> values = {1, 2, 3};
  for (const std::int64_t stride : {2, -1}) {
    EXPECT_ERROR(wrap(values, {.strides = Strides{stride}}), std::invalid_argument,
                 "leaves the container of 3 elements");
  }
  EXPECT_EQ(typed(wrap(values, {.strides = Strides{1}})), "int32 [1, 2, 3]");
  EXPECT_EQ(typed(wrap(values, {.strides = Strides{0}})), "int32 [1, 1, 1]");
}

TEST(HostMemory, AnEmptyContainerIsOnTheCpu) {
  std::vector<float> none;
  EXPECT_EQ(wrap(none).device(), Device::cpu());
}

TEST(HostMemory, WrapHoldsItsOwnerWhileAViewLives) {
  auto values = std::make_shared<std::vector<std::complex<double>>>(2, 5i);
  const std::weak_ptr<void> watch = values;
  Array tail = wrap(*values, {.device = Device::cpu(), .owner = values})[Slice{1}];
  tail *= 2;
  EXPECT_THAT(*values, testing::ElementsAre(5i, 10i));
  values.reset();
  EXPECT_FALSE(watch.expired());
  tail = Array();
  EXPECT_TRUE(watch.expired());
}

CISOID_ARRAY_SUITE(Printing);

TEST_P(Printing, NumbersTakeTheirShortestForm) {
  EXPECT_EQ(to_string(of({25, 0.1, -1e20, inf, -nan, -0.0}, float32)),
            "[25, 0.1, -1e+20, inf, nan, -0]");
  EXPECT_EQ(to_string(of({0.1 + 0.2})), "[0.30000000000000004]");
  EXPECT_EQ(to_string(of({6. + 4i, 0.1 - 2i, {nan, nan}}, complex64)), "[6+4i, 0.1-2i, nan+nani]");
  EXPECT_EQ(to_string(of({65, -3}, int8)), "[65, -3]");
  std::ostringstream stream;
  stream << counting({3})[2];
  EXPECT_EQ(stream.str(), "2");
}

TEST_P(Printing, EachRowHasALine) {
  EXPECT_EQ(to_string(counting({2, 2})), "[[0, 1],\n [2, 3]]");
  EXPECT_EQ(to_string(counting({2, 2, 1})), "[[[0],\n  [1]],\n\n [[2],\n  [3]]]");
  EXPECT_EQ(to_string(counting({2, 0})), "[]");
}

TEST_P(Printing, LargeArraysShowTheirEnds) {
  EXPECT_THAT(to_string(counting({1000})), testing::HasSubstr(", 500, "));
  EXPECT_EQ(to_string(flip(counting({1001}))), "[1000, 999, 998, ..., 2, 1, 0]");
  EXPECT_EQ(to_string(counting({1001, 1})),
            "[[0],\n [1],\n [2],\n ...,\n [998],\n [999],\n [1000]]");
  EXPECT_EQ(to_string(broadcast_to(counting({2, 1}), {2, 1LL << 50})),
            "[[0, 0, 0, ..., 0, 0, 0],\n [1, 1, 1, ..., 1, 1, 1]]");
}

}  // namespace
}  // namespace cisoid::test
