#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(Circular);

void check(const Array& a, const Array& b, const std::vector<int>& axes, DType dtype) {
  SCOPED_TRACE(testing::PrintToString(a.shape()) + " on " + testing::PrintToString(axes));
  const Shape shape = broadcast_shapes(a.shape(), b.shape());
  const Array x = broadcast_to(a, shape);
  const Array y = broadcast_to(b, shape);
  expect_matches(circular_convolve(a, b, {axes}), reference::circular(x, y, 1, axes), dtype);
  expect_matches(circular_correlate(a, b, {axes}), reference::circular(x, y, -1, axes), dtype);
}

TEST_P(Circular, MatchesTheDefinitionInOneDimension) {
  for (const DType dtype : {float32, complex128}) {
    for (const int n : {1, 2, 15, 64, 97}) {
      check(noise({n}, dtype, device()), noise({n}, dtype, device(), 2), {0}, dtype);
    }
  }
}

TEST_P(Circular, MatchesTheDefinitionOnAnyAxes) {
  const Array a = noise({4, 5, 6}, float64, device());
  const Array b = transpose(noise({6, 5, 4}, float64, device(), 2));
  for (const std::vector<int>& axes : {std::vector{0, 1, 2}, {1, 0}, {0, 2}, {1}, {}}) {
    check(a, b, axes, float64);
  }
}

TEST_P(Circular, BroadcastsOnOtherAxesAndMixesTypes) {
  check(noise({3, 8, 7}, float32, device()), noise({8, 7}, complex64, device(), 2), {1, 2},
        complex64);
  check(noise({3, 1, 8}, int32, device()), noise({2, 8}, float32, Device::cpu(), 2), {2}, float64);
}

TEST_P(Circular, IntegersAreExact) {
  check(noise({7}, int8, device()), noise({7}, uint8, device(), 2), {0}, int64);
  check(noise({211}, int32, device()) * 20001, noise({211}, int16, device(), 2), {0}, int64);
  check(noise({2, 5, 6}, int64, device()), noise({5, 6}, bool_, device(), 2), {1, 2}, int64);
  const Array large = full({2}, std::int64_t{1} << 31, {.device = device()});
  EXPECT_ERROR(circular_correlate(large, large), std::overflow_error, "circular_correlate: ");
}

TEST_P(Circular, OnesGiveTheirCount) {
  const Array square = ones({5, 5}, {.dtype = float32, .device = device()});
  expect_values(circular_correlate(square, square), Values(25, 25));
}

TEST_P(Circular, ThePeakIsAtTheShift) {
  const Array image = noise({32, 24}, float32, device());
  const auto peak = fuse([](const Array& a, const Array& b) {
    return argmax(circular_correlate(a, b, {.axes = {-2, -1}}));
  });
  EXPECT_EQ(peak(roll(image, {5, -3}, {.axis = {0, 1}}), image).item<int>(), 5 * 24 + 21);
}

TEST_P(Circular, RowsDoNotAffectEachOther) {
  const Array rows = make({1, NAN, 0, 0, 1, 2, 3, 4}, float32, device(), Shape{2, 4});
  const Array delay = make({0, 1, 0, 0}, float32, device());
  expect_values(circular_convolve(rows, delay, {.axes = -1})[1], {4, 1, 2, 3});
}

TEST_P(Circular, EmptyOperandsGiveAnEmptyResult) {
  const Array none = noise({0, 4}, float32, device());
  EXPECT_EQ(circular_convolve(none, none).shape(), (Shape{0, 4}));
  EXPECT_EQ(circular_correlate(none, noise({4}, float64, device()), {.axes = 1}).dtype(), float64);
}

TEST_P(Circular, RefusesBadArguments) {
  const Array a = noise({2, 4}, float32, device());
  const Array b = noise({3, 4}, float32, device());
  EXPECT_ERROR(circular_convolve(a, b), std::invalid_argument,
               "circular_convolve: shapes (2, 4) and (3, 4) differ on axis 0");
  EXPECT_ERROR(circular_correlate(a, b, {.axes = 1}), std::invalid_argument, "do not broadcast");
  EXPECT_ERROR(circular_convolve(a, a, {.axes = 2}), AxisError, "circular_convolve: ");
  EXPECT_ERROR(circular_convolve(a, a, {.axes = {1, -1}}), std::invalid_argument,
               "circular_convolve: ");
}

}  // namespace
}  // namespace cisoid::test
