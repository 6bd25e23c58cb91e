#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "cisoid/standard.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// Where an array lives and is computed: the CPU, or one CUDA GPU.
class Device {
 public:
  /// Reads "cpu", "cuda" or "cuda:N". Throws std::invalid_argument for anything else.
  explicit Device(std::string_view text);

  [[nodiscard]] static constexpr Device cpu() { return Device(false, 0); }
  [[nodiscard]] static constexpr Device cuda(int index = 0) { return Device(true, index); }

  [[nodiscard]] constexpr bool is_cpu() const { return !cuda_; }
  [[nodiscard]] constexpr bool is_cuda() const { return cuda_; }
  [[nodiscard]] constexpr int index() const { return index_; }

  friend constexpr bool operator==(Device, Device) = default;

 private:
  constexpr explicit Device(bool cuda, int index) : cuda_(cuda), index_(index) {}

  bool cuda_;
  int index_;
};

/// "cpu" or "cuda:N".
[[nodiscard]] std::string name(Device device);
std::ostream& operator<<(std::ostream& stream, Device device);

/// The device named by CISOID_DEVICE; without that, the first GPU if there is one, else the CPU.
/// Throws DeviceError if that GPU is absent or unusable.
[[nodiscard]] Device default_device();

/// The CPU, then every GPU. Throws DeviceError if there is a GPU driver that does not start.
[[nodiscard]] std::vector<Device> available_devices();

struct DeviceInfo {
  std::string description;        ///< The GPU's model, or the CPU's vector set and thread count.
  std::int64_t total_bytes = 0;   ///< The device's memory.
  std::int64_t free_bytes = 0;    ///< What the driver or the system reports as free.
  std::int64_t in_use_bytes = 0;  ///< Held by this library's arrays and tables.
  std::int64_t peak_bytes = 0;    ///< The most that in_use_bytes has been since reset_peak_bytes.
};

[[nodiscard]] DeviceInfo device_info(Device device);
void reset_peak_bytes(Device device);

/// Waits for all work on a device. Throws DeviceError if any of it faulted.
void synchronize(Device device = default_device());

/// Drops the cached plans, kernels and tables, and hands pooled memory back to the system.
void clear_caches();

/// Deletes the compiled kernels on disk.
void clear_disk_cache();

/// The library's version, such as "0.1.0".
[[nodiscard]] std::string_view version();

}  // namespace cisoid
#pragma GCC visibility pop
