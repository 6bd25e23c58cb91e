// These tests aim at the GPU kernels' geometries. Each runs a formula on a device and compares it
// with the CPU's result in double precision, which the other suites hold to the definitions.
#pragma once

#include <vector>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {

inline Array widened_on_cpu(const Array& x) {
  const Array on_cpu = x.to(Device::cpu());
  return is_inexact(x.dtype()) ? astype(on_cpu, result_type(x.dtype(), float64)) : on_cpu;
}

// Fewer rows of this length would take the kernel for any length. The emulator is a small card.
inline std::int64_t many_rows(std::int64_t length, Device device) {
  const bool is_card = device.is_cuda() && !device_info(device).description.starts_with("emulator");
  return (is_card ? 1 << 20 : 1 << 16) / length + 1;
}

// The function runs fused on the device, and unfused for the reference.
template <typename Function, typename... Arrays>
testing::AssertionResult matches_reference(const Function& function, const Arrays&... inputs) {
  const Array got = fuse(function)(inputs...);
  const double error = relative_l2_error(got, function(widened_on_cpu(inputs)...));
  if (error < epsilon(got.dtype())) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "relative error " << error << " from\n"
                                     << fuse(function).explain(inputs...);
}

}  // namespace cisoid::test
