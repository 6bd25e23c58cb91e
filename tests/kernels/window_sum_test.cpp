// Small filters over two axes, against direct sums on the CPU.
#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(WindowSum);

Array direct(const Array& x, const Array& h, Mode mode) {
  const auto wide = [](const Array& a) {
    return astype(a.to(Device::cpu()), is_complex(a.dtype()) ? complex128 : float64);
  };
  return convolve(wide(x), wide(h), {.mode = mode, .method = "direct"});
}

template <typename Function>
void expect_window_sum(const Function& function, const Array& x, const Array& h,
                       const Array& expected) {
  const std::string plan = explain(fuse(function), x, h);
  if (!x.device().is_cpu()) {
    EXPECT_THAT(plan, testing::HasSubstr("a window of"));
  }
  EXPECT_LT(relative_l2_error(fuse(function)(x, h), expected), epsilon(x.dtype())) << plan;
}

TEST_P(WindowSum, FiltersABatchAndGoesOnInItsStores) {
  const Array x = noise({2, 91, 373}, float32, device());
  const Array h = noise({1, 5, 13}, float32, device(), 2);
  const auto gated = [](const Array& a, const Array& b) {
    return a * fftconvolve(a, b, {.mode = "same", .axes = {1, 2}});
  };
  expect_window_sum(gated, x, h, x.to(Device::cpu()) * direct(x, h, Mode::same));
}

TEST_P(WindowSum, TakesALargeWindowAndItsPaddingWhereSumsMustBeDirect) {
  const Array x = noise({190, 371}, float32, device());
  const Array h = noise({24, 17}, float32, device(), 2);
  const auto same = [](const Array& a, const Array& b) {
    return convolve2d(a, b, {.mode = "same"});
  };
  expect_window_sum(same, x, h, direct(x, h, Mode::same));
}

TEST_P(WindowSum, TakesTheTapsFirstAndATransposedImage) {
  const Array h = noise({2, 7}, complex128, device());
  const Array x = transpose(noise({300, 230}, float64, device(), 2));
  const auto valid = [](const Array& a, const Array& b) {
    return convolve(a, b, {.mode = "valid", .method = "direct"});
  };
  expect_window_sum(valid, h, x, direct(h, x, Mode::valid));
}

}  // namespace
}  // namespace cisoid::test
