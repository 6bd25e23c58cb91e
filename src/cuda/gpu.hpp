// One GPU: its context and its limits.
#pragma once

#include <cstdint>
#include <string>

#include "cuda/libraries.hpp"

namespace cisoid::cuda {

struct Gpu {
  explicit Gpu(int index);

  int index;
  CUcontext context = nullptr;  // The primary one, which the CUDA runtime and its users share.
  std::string model;
  int architecture = 0;  // 90 for sm_90.
  int multiprocessors = 0;
  std::int64_t shared_bytes_per_block = 0;  // The most that a kernel may ask for.
  std::int64_t total_bytes = 0;
};

// True in the child of a process that had started the driver. Such a child must not call it.
bool is_forked_child();

// Throws DeviceError in a forked child.
void check_not_forked();

// Makes a GPU's context current, and restores the caller's afterwards. A failure is left to surface
// in the calls that follow, so destructors may use this.
class ContextScope {
 public:
  explicit ContextScope(const Gpu& gpu) noexcept;
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  bool pushed_;
};

struct PointerInfo {
  bool is_device = false;  // Managed memory is both this and is_managed.
  bool is_managed = false;
  bool is_pinned = false;
  int device = 0;

  [[nodiscard]] bool is_known() const { return is_device || is_pinned; }
};

PointerInfo pointer_info(const void* address);

inline CUdeviceptr device_pointer(const void* address) {
  return reinterpret_cast<CUdeviceptr>(address);
}

}  // namespace cisoid::cuda
