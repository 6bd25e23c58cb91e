// A fixture that runs on each vector set that the CPU back end is built for and this machine has.
#pragma once

#include "cpu/kernels/targets.hpp"
// The line above comes before any Highway header.
#include <hwy/targets.h>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {

inline constexpr Device cpu = Device::cpu();

class VectorSet : public testing::TestWithParam<std::int64_t> {
 protected:
  VectorSet() { allow(GetParam() | HWY_STATIC_TARGET); }
  ~VectorSet() override { allow(0); }

 private:
  static void allow(std::int64_t targets) {
    hwy::SetSupportedTargetsForTest(targets);
    clear_caches();  // Plans hold the kernels of the set that they were made with.
  }
};

}  // namespace cisoid::test
