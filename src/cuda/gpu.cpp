#include "cuda/gpu.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "core/check.hpp"
#include "cuda/backend.hpp"

namespace cisoid::cuda {
namespace {

std::atomic<bool> forked = false;

}  // namespace

bool is_forked_child() { return forked.load(std::memory_order_relaxed); }

void check_not_forked() {
  if (is_forked_child()) {
    core::fail<DeviceError>(
        "cuda",
        "a forked child cannot use its parent's GPU; use the cpu device here, or "
        "start the process with exec or spawn");
  }
}

int device_count() {
  static const int count = [] {
    if (!has_driver()) return 0;
    const CUresult started = driver().cuInit(0);
    if (started == CUDA_ERROR_NO_DEVICE || started == CUDA_ERROR_STUB_LIBRARY) return 0;
    check(started, "starting the GPU driver (CISOID_DEVICE=cpu does without it)");
    pthread_atfork(nullptr, nullptr, [] { forked = true; });
    int devices = 0;
    check(driver().cuDeviceGetCount(&devices), "counting GPUs");
    return devices;
  }();
  return count;
}

Gpu::Gpu(int index) : index(index) {
  constexpr const char* action = "opening the GPU (CISOID_DEVICE=cpu does without it)";
  CUdevice device = 0;
  check(driver().cuDeviceGet(&device, index), action);
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, which, device), action);
    return value;
  };
  architecture = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                 attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  shared_bytes_per_block = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  if (const char* cap = std::getenv("CISOID_SHARED_KIB")) {
    int kibibytes = 0;
    const char* end = cap + std::strlen(cap);
    if (std::from_chars(cap, end, kibibytes).ptr != end || kibibytes < 48)
      core::fail("CISOID_SHARED_KIB", "'{}' is not a whole number of 48 or more", cap);
    shared_bytes_per_block = std::min(shared_bytes_per_block, std::int64_t{kibibytes} << 10);
  }

  std::array<char, 256> text{};
  check(driver().cuDeviceGetName(text.data(), text.size() - 1, device), action);
  model = text.data();

  check(driver().cuDevicePrimaryCtxRetain(&context, device), action);
  const ContextScope scope(*this);
  std::size_t free = 0;
  std::size_t total = 0;
  check(driver().cuMemGetInfo(&free, &total), action);
  total_bytes = static_cast<std::int64_t>(total);
}

ContextScope::ContextScope(const Gpu& gpu) noexcept
    : pushed_(driver().cuCtxPushCurrent(gpu.context) == CUDA_SUCCESS) {}

ContextScope::~ContextScope() {
  CUcontext popped = nullptr;
  if (pushed_) driver().cuCtxPopCurrent(&popped);
}

PointerInfo pointer_info(const void* address) {
  std::array asked = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  unsigned type = 0;
  unsigned managed = 0;
  int device = 0;
  std::array<void*, 3> answers = {&type, &managed, &device};
  // For memory that CUDA does not know, this succeeds and answers zeros.
  check(driver().cuPointerGetAttributes(asked.size(), asked.data(), answers.data(),
                                        device_pointer(address)),
        "finding where a pointer points");
  return {type == CU_MEMORYTYPE_DEVICE || managed != 0, managed != 0, type == CU_MEMORYTYPE_HOST,
          device};
}

Device locate(const void* address, std::optional<Device> claimed) {
  const bool can_ask = !is_forked_child() && is_driver_in_use() && device_count() > 0;
  const PointerInfo info = can_ask ? pointer_info(address) : PointerInfo();
  const Device home = info.is_device ? Device::cuda(info.device) : Device::cpu();
  if (!claimed || *claimed == home) return home;
  if (claimed->is_cuda()) backend(claimed->index());
  if (info.is_managed || (info.is_pinned && claimed->is_cuda())) return *claimed;
  core::fail("wrap", "the memory is on {}, not on {}; wrap it there, and copy it with to(device)",
             name(home), name(*claimed));
}

}  // namespace cisoid::cuda
