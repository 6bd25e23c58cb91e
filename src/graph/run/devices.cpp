// Choosing a device, and what can be asked of one.
#include <cstdlib>

#include "backend/host.hpp"
#include "cisoid/device.hpp"
#include "cisoid/embedding.hpp"
#include "core/cache.hpp"
#include "core/check.hpp"
#include "cuda/backend.hpp"
#include "graph/run/memory.hpp"

namespace cisoid {
namespace {

thread_local int host_data_scopes = 0;

}  // namespace

detail::HostDataScope::HostDataScope() { ++host_data_scopes; }
detail::HostDataScope::~HostDataScope() { --host_data_scopes; }
bool detail::HostDataScope::is_active() { return host_data_scopes != 0; }

backend::Backend& graph::backend_for(Device device) {
  return device.is_cpu() ? backend::host() : cuda::backend(device.index());
}

Device default_device() {
  const char* chosen = std::getenv("CISOID_DEVICE");
  Device device = Device::cpu();
  if (chosen != nullptr && *chosen != '\0') {
    try {
      device = Device(chosen);
    } catch (const std::invalid_argument&) {
      core::fail("CISOID_DEVICE", "'{}' is not cpu, cuda or cuda:N", chosen);
    }
  } else if (host_data_scopes == 0 && cuda::device_count() > 0) {
    device = Device::cuda();
  }
  graph::backend_for(device);
  return device;
}

std::vector<Device> available_devices() {
  std::vector<Device> devices = {Device::cpu()};
  for (int index = 0; index < cuda::device_count(); ++index) devices.push_back(Device::cuda(index));
  return devices;
}

DeviceInfo device_info(Device device) {
  backend::Backend& backend = graph::backend_for(device);
  DeviceInfo info = backend.info();
  info.in_use_bytes = backend.memory_use.in_use();
  info.peak_bytes = backend.memory_use.peak();
  return info;
}

void reset_peak_bytes(Device device) { graph::backend_for(device).memory_use.reset_peak(); }

void synchronize(Device device) { graph::backend_for(device).synchronize(); }

void clear_caches() {
  core::Cache::clear_all();
  cuda::trim_started_devices();
  backend::host().trim();
}

}  // namespace cisoid
