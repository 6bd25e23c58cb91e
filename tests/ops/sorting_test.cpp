#include <limits>

#include "ops/order_reference.hpp"
#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(Sorting);

TEST_P(Sorting, MatchesTheDefinitionOnAnyViewAndAxis) {
  Draws draws(3);
  for (const DType dtype : {bool_, int8, uint16, int32, uint32, int64, uint64, float32, float64}) {
    Shape shape = {draws.between(1, 4), draws.between(1, 20), draws.between(1, 4)};
    const auto axis = static_cast<int>(draws.between(0, 2));
    shape[axis] = draws.between(1, 1500);
    SCOPED_TRACE(testing::Message() << dtype << ", axis " << axis << ", n = " << shape[axis]);
    const Array x = draws.view(shape, dtype, device());
    expect_sorts(x, axis);
    expect_argsorts(x, axis);
    expect_partitions(x, axis, draws.between(0, shape[axis] - 1));
  }
}

TEST_P(Sorting, KeepsEveryBitOfWideIntegers) {
  constexpr auto top = std::numeric_limits<std::uint64_t>::max();
  const Array x =
      array<std::uint64_t>({top, 0, top - 1, top / 2 + 1, top / 2}, {.device = device()});
  EXPECT_EQ(sort(x).to_vector<std::uint64_t>(),
            (std::vector<std::uint64_t>{0, top / 2, top / 2 + 1, top - 1, top}));
  expect_values(argsort(x), {1, 4, 3, 2, 0});
  expect_values(argsort(astype(x, int64)), {3, 2, 0, 1, 4});
}

TEST_P(Sorting, DescendsWithNaNsLastAndTiesInOrder) {
  const Array x = make({1, NAN, 3, 1, -0.0, 0.0}, float32, device());
  EXPECT_TRUE(are_same(sort(x, {.descending = true}).to_vector<double>(), {3, 1, 1, 0, 0, NAN}));
  expect_values(argsort(x, {.descending = true}), {2, 0, 3, 4, 5, 1});
  expect_values(sort(make({-128, 127, 0}, int8, device()), {.descending = true}), {127, 0, -128});
}

TEST_P(Sorting, AStableSortKeepsTheOrderOfZeros) {
  const auto zeros =
      sort(make({0.0, -0.0}, float64, device()), {.stable = true}).to_vector<double>();
  EXPECT_TRUE(!std::signbit(zeros[0]) && std::signbit(zeros[1]));
}

TEST_P(Sorting, OrdersComplexNumbersAsNumPyDoes) {
  const Array z =
      make({{NAN, NAN}, {NAN, 2}, {0, NAN}, {2, 1}, {NAN, 1}, {2, -1}, {-1, NAN}, {1, 9}},
           complex64, device());
  expect_values(argsort(z), {7, 5, 3, 6, 2, 4, 1, 0});
  expect_values(slice(sort(z), {0, 3}), {{1, 9}, {2, -1}, {2, 1}});
}

TEST_P(Sorting, TakesFlatAndEmptyArrays) {
  const Array x = make({4, 1, 3, 2}, int32, device(), Shape{2, 2});
  expect_values(sort(x, {.axis = std::nullopt}), {1, 2, 3, 4});
  expect_values(argpartition(x, {-1, 0}, {.axis = 0}), {1, 0, 0, 1});
  EXPECT_EQ(argsort(zeros({3, 0}, {.device = device()})).shape(), (Shape{3, 0}));
}

TEST_P(Sorting, AMedianWithTheWorkAroundItIsOneStep) {
  const auto level = fuse([](const Array& x) { return 2 * median(abs(x), {.axis = 0}); });
  EXPECT_THAT(level.explain(noise({300, 5}, float32, device())), testing::StartsWith("1 kernel"));
}

TEST_P(Sorting, RefusesBadArguments) {
  const Array x = noise({4}, float32, device());
  EXPECT_ERROR(sort(x, {.axis = 1}), AxisError, "sort");
  EXPECT_ERROR(partition(x, 4), std::invalid_argument, "partition: kth is 4");
  EXPECT_ERROR(argpartition(x, {0, -5}), std::invalid_argument, "argpartition: kth is -5");
  EXPECT_ERROR(quantile(x, 50), std::invalid_argument, "q is 50, but must be from 0 to 1");
}

CISOID_DEVICE_SUITE(RankFilters);

TEST_P(RankFilters, MatchTheDefinitionWithAnyDomain) {
  Draws draws(7);
  for (const DType dtype : {uint8, int16, uint32, int64, float32, float64}) {
    for (const auto& [longest, radius] :
         {std::pair(Shape{500}, 600), {{40, 50}, 20}, {{7, 9, 8}, 3}}) {
      Shape shape;
      Shape window;
      for (const std::int64_t length : longest) {
        shape.push_back(draws.between(1, length));
        window.push_back(2 * draws.between(0, draws.one_of({2, radius})) + 1);
      }
      const Array chances = noise(window, float64, Device::cpu(), draws.between(1, 99));
      const Array domain = chances >= minimum(draws.one_of({-9.0, 0.0, 1.5}), max(chances));
      const auto rank = draws.between(0, sum(domain).item<std::int64_t>() - 1);
      SCOPED_TRACE(testing::Message()
                   << dtype << ", " << domain.size() << " points, rank " << rank);
      expect_filters(draws.view(shape, dtype, device()), domain, rank);
    }
  }
}

TEST_P(RankFilters, ANaNReachesOnlyItsOwnWindows) {
  expect_values(medfilt(make({5, 3, 8, NAN, 8, 0, 5, 5}, float64, device())),
                {3, 5, 8, 8, 8, 5, 5, 5});
}

TEST_P(RankFilters, AWindowMayBeFarLongerThanTheSignal) {
  const Array x = make({1, 2, 3}, float32, device(), Shape{1, 3});
  expect_values(medfilt2d(x, {.kernel_size = {1, 5}}), {1, 1, 1});
  expect_values(medfilt2d(x, {.kernel_size = (std::int64_t{1} << 61) + 1}), {0, 0, 0});
}

TEST_P(RankFilters, RefuseBadArguments) {
  const Array x = noise({4, 4}, float32, device());
  EXPECT_ERROR(medfilt(x, {.kernel_size = 2}), std::invalid_argument, "odd");
  EXPECT_ERROR(medfilt(x, {.kernel_size = -3}), std::invalid_argument, "positive");
  EXPECT_ERROR(medfilt(x, {.kernel_size = {3, 3, 3}}), std::invalid_argument, "each of the 2 axes");
  EXPECT_ERROR(medfilt(x > 0), DTypeError, "medfilt: bool is not supported");
  EXPECT_ERROR(medfilt2d(ravel(x)), std::invalid_argument, "2-D");
  EXPECT_ERROR(order_filter(x, box({3, 1}), 3), std::invalid_argument, "rank is 3");
}

}  // namespace
}  // namespace cisoid::test
