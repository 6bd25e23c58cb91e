#include "cuda/gpu.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "core/check.hpp"
#include "cuda/backend.hpp"
#include "platform/process.hpp"

namespace cisoid::cuda {
namespace {

std::atomic<bool> forked = false;
std::atomic<bool> has_gpus = false;  // Known only once this library has started the driver.

void check_requirements(const Gpu& gpu) {
  constexpr int cuda_major = CUDA_VERSION / 1000;
  // The kernels need sm_70, and CUDA 13 compiles for nothing before sm_75.
  constexpr int oldest = cuda_major >= 13 ? 75 : 70;
  const std::string device = name(Device::cuda(gpu.index));
  if (gpu.architecture < oldest) {
    core::fail<DeviceError>(
        device, "{} is sm_{}, but a card of sm_{} or later is needed; {}set CISOID_DEVICE=cpu",
        gpu.model, gpu.architecture, oldest,
        gpu.architecture >= 70 ? "build Cisoid with CUDA 12, or " : "");
  }
  if (const int version = driver_version(); version != 0 && version / 1000 < cuda_major) {
    core::fail<DeviceError>(device,
                            "the NVIDIA driver supports CUDA {}.{}, but this build needs one for "
                            "CUDA {} or later; update the driver, or set CISOID_DEVICE=cpu",
                            version / 1000, version % 1000 / 10, cuda_major);
  }
}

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
    platform::on_fork(nullptr, nullptr, [] { forked = true; });
    int devices = 0;
    check(driver().cuDeviceGetCount(&devices), "counting GPUs");
    has_gpus = devices > 0;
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
  check_requirements(*this);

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
  // For memory that CUDA does not know, this succeeds and answers zeros. If nobody has started the
  // driver it fails, and then no memory is CUDA's.
  const CUresult result = driver().cuPointerGetAttributes(asked.size(), asked.data(),
                                                          answers.data(), device_pointer(address));
  if (result != CUDA_SUCCESS && !has_gpus) return {};
  check(result, "finding where a pointer points");
  return {type == CU_MEMORYTYPE_DEVICE || managed != 0, managed != 0, type == CU_MEMORYTYPE_HOST,
          device};
}

Device locate(const void* address, std::optional<Device> claimed) {
  if (claimed && claimed->is_cuda()) backend(claimed->index());
  // Host memory must not start the driver, since no forked child could then use CUDA.
  const bool can_ask = !is_forked_child() && (has_gpus || (!claimed && is_driver_in_use()));
  const PointerInfo info = can_ask ? pointer_info(address) : PointerInfo();
  const Device home = info.is_device ? Device::cuda(info.device) : Device::cpu();
  if (!claimed || *claimed == home) return home;
  if (info.is_managed || (info.is_pinned && claimed->is_cuda())) return *claimed;
  core::fail("wrap", "the memory is on {}, not on {}; wrap it there, and copy it with to(device)",
             name(home), name(*claimed));
}

}  // namespace cisoid::cuda
