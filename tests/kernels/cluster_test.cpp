#include <cstdlib>

#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(ClusterKernel);

// Cards before sm_90, and those with little shared memory, take the same rows in passes.
template <typename Function, typename... Arrays>
void expect_cluster(const Function& function, const Array& x, const Arrays&... others) {
  EXPECT_TRUE(matches_reference(function, x, others...));
  if (device_info(x.device()).description.ends_with("(sm_90)") &&
      std::getenv("CISOID_SHARED_KIB") == nullptr) {
    EXPECT_THAT(explain(fuse(function), x, others...), testing::HasSubstr("a cluster of"));
  }
}

TEST_P(ClusterKernel, PadsTransformsAndCrops) {
  // Its lines do not share out evenly among the threads.
  static constexpr std::int64_t n = 48000;
  const auto power = [](const Array& x) {
    return abs(ifft(x, {.n = n})(ellipsis, Slice{7, n - 5}));
  };
  expect_cluster(power, noise({2 * many_rows(n, device()), n - 99}, complex64, device()));
}

TEST_P(ClusterKernel, GoesThereAndBack) {
  const std::int64_t n = 1 << 14;
  const auto match = [](const Array& x, const Array& h) { return ifft(fft(x) * h); };
  expect_cluster(match, noise({2 * many_rows(n, device()), n}, complex128, device()),
                 noise({n}, complex128, device(), 2));
}

}  // namespace
}  // namespace cisoid::test
