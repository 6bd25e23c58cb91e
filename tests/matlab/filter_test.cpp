#include "signal/iir/recursion.hpp"

namespace cisoid::test {
namespace {

using reference::Recursion;

CISOID_DEVICE_SUITE(MatlabFilter);

TEST_P(MatlabFilter, KeepsAColumnOfStateForEachSignalWhereverTimeRuns) {
  const Array b = array({{1.0, 2.0, 3.0}}, {.device = device()});
  const Array a = array({2.0, -1.0}, {.device = Device::cpu()});
  const Array x = noise({9, 4}, float64, device());
  for (const int dim : {1, 2}) {
    const auto first = matlab::filter(b, a, slice(x, {0, 3}, dim - 1), {.dim = dim});
    EXPECT_EQ(first.zf.shape(), (Shape{2, dim == 1 ? 4 : 9}));
    const auto second = matlab::filter(b, a, slice(x, {3}, dim - 1), {first.zf, dim});
    expect_matches(concatenate({first.y, second.y}, {dim - 1}),
                   Recursion(b, a).from_rest(x, dim - 1), float64);
  }
  EXPECT_ERROR(matlab::filter(b, a, x, {.dim = 0}), AxisError, "dim counts from 1");
  EXPECT_ERROR(matlab::filter(b, a, x, {.zi = b}), std::invalid_argument, "a vector of 2");
}

TEST_P(MatlabFilter, OneVectorOfStateServesARowOrEveryColumn) {
  const Array b = make({0, 0, 1}, float32, device());
  const Array zi = make({7, 8}, float32, device(), Shape{1, 2});
  const auto [y, zf] =
      matlab::filter(b, b[2], make({1, 2, 3}, float32, device(), Shape{1, 3}), {zi});
  EXPECT_EQ(y.shape(), (Shape{1, 3}));
  EXPECT_EQ(y.dtype(), float32);
  EXPECT_EQ(zf.shape(), (Shape{2, 1}));
  expect_values(y, {7, 8, 1});
  expect_values(zf, {2, 3});
  expect_values(matlab::filter(b, b[2], zeros({2, 2}, {float32, device()}), {zi}).y, {7, 7, 8, 8});
}

TEST_P(MatlabFilter, FiltfiltPadsByThreeTimesTheOrder) {
  const Array b = make({1, 2, 3}, float64, device());
  const Array a = make({2, -1}, float64, device());
  for (const Shape& shape : {Shape{7, 2}, Shape{1, 7}}) {
    const Array x = noise(shape, float64, device());
    expect_matches(matlab::filtfilt(b, a, x),
                   Recursion(b, a).both_ways(x, shape[0] == 1 ? 1 : 0, PadType::odd, 6), float64);
  }
  EXPECT_ERROR(matlab::filtfilt(b, a, noise({6}, float64, device())), std::invalid_argument,
               "needs more than 6");
}

}  // namespace
}  // namespace cisoid::test
