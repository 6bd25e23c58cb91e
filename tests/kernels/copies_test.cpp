#include <numeric>

#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(HostCopies);

TEST_P(HostCopies, LargeOnesArriveWhole) {
  for (const std::size_t count : {(1 << 21) - 1, (5 << 19) + 3}) {
    std::vector<std::int32_t> values(count);
    std::iota(values.begin(), values.end(), 0);
    const Array x = array(values, {.device = device()});
    EXPECT_TRUE(all(x == arange(x.size(), {int32, device()})).item<bool>());
    EXPECT_TRUE(x.to_vector<std::int32_t>() == values);
  }
}

}  // namespace
}  // namespace cisoid::test
