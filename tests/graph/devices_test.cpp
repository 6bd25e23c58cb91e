// Choosing devices, and mixing them.
#include <cstdlib>

#include "cisoid/cisoid.hpp"
#include "support/environment.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;

TEST(DefaultDevice, FollowsTheEnvironment) {
  const ScopedVariable chosen("CISOID_DEVICE", "cpu");
  EXPECT_EQ(default_device(), Device::cpu());
  EXPECT_EQ(zeros({1 << 22}).device(), Device::cpu());
}

TEST(DefaultDevice, IsTheFirstGpuIfThereIsOne) {
  const ScopedVariable unset("CISOID_DEVICE", "");
  EXPECT_EQ(default_device(), available_devices().size() > 1 ? Device::cuda(0) : Device::cpu());
}

TEST(DefaultDevice, AMisspeltOneIsAnError) {
  const ScopedVariable chosen("CISOID_DEVICE", "gpu");
  EXPECT_ERROR(zeros({1}), std::invalid_argument, "'gpu' is not cpu, cuda or cuda:N");
}

TEST(DefaultDevice, AnAbsentGpuIsAnError) {
  const ScopedVariable chosen("CISOID_DEVICE", "cuda:63");
  EXPECT_ERROR(zeros({1}), DeviceError, "cuda:63");
}

class TwoDevices : public GpuTest {};

TEST_F(TwoDevices, DoNotMixInArithmetic) {
  const Array x = array({1.0, 2.0}, {.device = gpu()});
  EXPECT_ERROR(x + x.to(Device::cpu()), std::invalid_argument, "cpu");
  EXPECT_EQ((x + 1).device(), gpu());
}

TEST_F(TwoDevices, HostTapsMeetASignalOnTheGpu) {
  const Array taps = array({1.0, 10.0}, {.device = Device::cpu()});
  const Array x = array({1.0, 2.0, 3.0}, {.device = gpu()});
  for (const Array& y : {convolve(x, taps), upfirdn(taps, x)}) {
    EXPECT_EQ(y.device(), gpu());
    EXPECT_THAT(y.to_vector<double>(), ElementsAre(1, 12, 23, 30));
  }
}

TEST_F(TwoDevices, ViewsCrossInBothDirectionsEvenInsideFuse) {
  const Array x = array({{1, 2}, {3, 4}}, {.device = Device::cpu()});
  const auto round_trip = [](const Array& a) {
    return flip(transpose(a).to(gpu()) * 2).to(Device::cpu()) + 1;
  };
  EXPECT_THAT(round_trip(x).to_vector<int>(), ElementsAre(9, 5, 7, 3));
  EXPECT_THAT(fuse(round_trip)(x).to_vector<int>(), ElementsAre(9, 5, 7, 3));
}

}  // namespace
}  // namespace cisoid::test
