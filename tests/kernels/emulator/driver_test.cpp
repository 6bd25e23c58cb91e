// Drivers with a defect each. A test runs alone, with its name in CISOID_EMULATOR_DRIVER.
#include <dlfcn.h>

#include <cstdlib>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

// The stand-in aborts if it is started.
TEST(Driver, unwanted) {
  ASSERT_NE(dlopen("libcuda.so.1", RTLD_NOW), nullptr);
  ASSERT_EQ(setenv("CISOID_DEVICE", "cpu", 1), 0);
  std::vector<float> host = {1, 2, 3};
  EXPECT_EQ(sum(wrap(host)).item<float>(), 6);
  EXPECT_EQ(sum(wrap(host, {.device = Device::cpu()}) * ones({3})).item<double>(), 6);
  clear_caches();
}

TEST(Driver, no_pools) {
  const Device gpu = Device::cuda();
  const std::int64_t free_bytes = device_info(gpu).free_bytes;
  {
    const StreamScope scope(Stream::create(gpu));
    EXPECT_EQ(sum(arange(1000, {.device = gpu}) * 2).item<std::int64_t>(), 999000);
    EXPECT_THROW(static_cast<void>(empty({1LL << 40}, {.device = gpu})), OutOfMemory);
  }
  clear_caches();
  EXPECT_EQ(device_info(gpu).free_bytes, free_bytes);
}

TEST(Driver, old) {
  EXPECT_ERROR(default_device(), DeviceError, "supports CUDA 11.4, but this build needs one for");
}

TEST(Driver, behind_nvrtc) {
  EXPECT_ERROR(ones({3}) * 2, DeviceError, "update it to one for CUDA");
}

TEST(Driver, old_card) {
  EXPECT_ERROR(default_device(), DeviceError, "emulator is sm_60, but a card of sm_7");
}

TEST(Driver, broken) {
  EXPECT_ERROR(default_device(), DeviceError, "install the driver again");
  std::vector<float> host = {1, 2, 3};
  EXPECT_EQ(sum(wrap(host)).item<float>(), 6);
}

}  // namespace
}  // namespace cisoid::test
