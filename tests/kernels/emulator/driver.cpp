// Stands in for libcuda: one small GPU whose memory is the host's and whose streams run at once.
// CISOID_EMULATOR_DRIVER gives it a defect; driver_test.cpp has a test for each.
#include <cuda.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "kernels/emulator/capture.hpp"
#include "kernels/emulator/launcher.hpp"

// NOLINTBEGIN(performance-no-int-to-ptr): the driver's addresses are integers.
namespace {

using cisoid::emulator::conflicting_call;
using cisoid::emulator::unsafe_call;

constexpr std::size_t total_bytes = std::size_t{4} << 30;

struct Allocations {
  std::mutex mutex;
  std::map<CUdeviceptr, std::size_t> sizes;
  std::size_t bytes = 0;
};

Allocations& allocations() {
  static auto* const all = new Allocations;
  return *all;
}

bool is(std::string_view defect) {
  const char* chosen = std::getenv("CISOID_EMULATOR_DRIVER");
  return chosen != nullptr && chosen == defect;
}

int shared_bytes_per_block() {
  const char* kibibytes = std::getenv("CISOID_SHARED_KIB");
  return (kibibytes == nullptr ? 227 : std::stoi(kibibytes)) << 10;
}

template <typename T, typename Value>
CUresult answer(T* destination, Value value) {
  *destination = static_cast<T>(value);
  return CUDA_SUCCESS;
}

template <typename Handle>
CUresult new_handle(Handle* handle) {
  return answer(handle, ::operator new(1));
}

CUresult delete_handle(void* handle) {
  ::operator delete(handle);
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuInit(unsigned) {
  if (is("unwanted")) std::abort();
  return is("broken") ? CUDA_ERROR_SYSTEM_DRIVER_MISMATCH : CUDA_SUCCESS;
}
CUresult cuDriverGetVersion(int* version) {
  return answer(version, is("old") ? 11040 : CUDA_VERSION);
}
CUresult cuGetErrorString(CUresult, const char** text) {
  return answer(text, "the emulator refused");
}
CUresult cuDeviceGetCount(int* count) { return answer(count, 1); }
CUresult cuDeviceGet(CUdevice* device, int index) { return answer(device, index); }

CUresult cuDeviceGetName(char* name, int size, CUdevice) {
  std::strncpy(name, "emulator", size);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return answer(value, is("old_card") ? 6 : 9);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return answer(value, 0);
    // So few that small tests reach the geometries of a full card.
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return answer(value, 1);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return answer(value, shared_bytes_per_block());
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) { return new_handle(context); }
CUresult cuCtxPushCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext*) { return CUDA_SUCCESS; }
CUresult cuCtxSynchronize() { return conflicting_call(); }

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  const std::lock_guard lock(allocations().mutex);
  *free = total_bytes - allocations().bytes;
  return answer(total, total_bytes);
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps*) {
  return is("no_pools") ? CUDA_ERROR_NOT_SUPPORTED : new_handle(pool);
}
CUresult cuMemPoolSetAttribute(CUmemoryPool, CUmemPool_attribute, void*) { return CUDA_SUCCESS; }
CUresult cuMemPoolTrimTo(CUmemoryPool, std::size_t) {
  return is("no_pools") ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS;
}

// Of the exact size, for AddressSanitizer, and all NaN.
CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  if (const CUresult refusal = unsafe_call()) return refusal;
  const std::lock_guard lock(allocations().mutex);
  void* memory = nullptr;
  if (bytes > total_bytes - allocations().bytes || posix_memalign(&memory, 256, bytes) != 0)
    return CUDA_ERROR_OUT_OF_MEMORY;
  *address = reinterpret_cast<CUdeviceptr>(std::memset(memory, 0xff, bytes));
  allocations().sizes[*address] = bytes;
  allocations().bytes += bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  if (const CUresult refusal = unsafe_call()) return refusal;
  const std::lock_guard lock(allocations().mutex);
  allocations().bytes -= allocations().sizes.extract(address).mapped();
  std::free(reinterpret_cast<void*>(address));
  return CUDA_SUCCESS;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, std::size_t bytes, CUmemoryPool, CUstream) {
  return is("no_pools") ? CUDA_ERROR_NOT_SUPPORTED : cuMemAlloc(address, bytes);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream) {
  return is("no_pools") ? CUDA_ERROR_NOT_SUPPORTED : cuMemFree(address);
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned word, std::size_t count, CUstream) {
  std::fill_n(reinterpret_cast<unsigned*>(address), count, word);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr destination, const void* source, std::size_t bytes,
                           CUstream) {
  std::memcpy(reinterpret_cast<void*>(destination), source, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void* destination, CUdeviceptr source, std::size_t bytes, CUstream) {
  std::memcpy(destination, reinterpret_cast<const void*>(source), bytes);
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** answers,
                                CUdeviceptr address) {
  if (is("unwanted")) return CUDA_ERROR_NOT_INITIALIZED;
  const std::lock_guard lock(allocations().mutex);
  const auto after = allocations().sizes.upper_bound(address);
  const bool on_device = after != allocations().sizes.begin() &&
                         address < std::prev(after)->first + std::prev(after)->second;
  for (unsigned k = 0; k < count; ++k) {
    *static_cast<unsigned*>(answers[k]) =
        attributes[k] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE && on_device ? CU_MEMORYTYPE_DEVICE : 0;
  }
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream* stream, unsigned) { return new_handle(stream); }
CUresult cuStreamDestroy(CUstream stream) { return delete_handle(stream); }
CUresult cuStreamSynchronize(CUstream) { return unsafe_call(); }
CUresult cuStreamWaitEvent(CUstream, CUevent, unsigned) { return CUDA_SUCCESS; }
CUresult cuEventCreate(CUevent* event, unsigned) { return new_handle(event); }
CUresult cuEventDestroy(CUevent event) { return delete_handle(event); }
CUresult cuEventRecord(CUevent, CUstream) { return CUDA_SUCCESS; }
CUresult cuEventQuery(CUevent) { return unsafe_call(); }
CUresult cuEventSynchronize(CUevent) { return CUDA_SUCCESS; }

CUresult cuMemHostAlloc(void** address, std::size_t bytes, unsigned) {
  *address = std::malloc(bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void* address) {
  std::free(address);
  return CUDA_SUCCESS;
}

// A binary is the path of a shared library; see nvrtc.cpp.
CUresult cuModuleLoadData(CUmodule* module, const void* binary) {
  if (is("behind_nvrtc")) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  *module = static_cast<CUmodule>(dlopen(static_cast<const char*>(binary), RTLD_NOW));
  return *module == nullptr ? CUDA_ERROR_INVALID_IMAGE : CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  return dlclose(module) == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  *function = static_cast<CUfunction>(dlsym(module, name));
  return *function == nullptr ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return CUDA_SUCCESS; }
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute, CUfunction) {
  return answer(value, 0);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments,
                          void**) {
  const unsigned cluster = config->numAttrs == 0 ? 1 : config->attrs[0].value.clusterDim.x;
  if (config->gridDimX == 0 || config->blockDimX > 1024 || cluster > 8 ||
      config->gridDimX % cluster != 0 ||
      static_cast<int>(config->sharedMemBytes) > shared_bytes_per_block())
    return CUDA_ERROR_INVALID_VALUE;
  const auto kernel = reinterpret_cast<cisoid::emulator::KernelFunction>(function);
  return cisoid::emulator::launch(kernel, arguments[0], config->gridDimX,
                                  static_cast<int>(config->blockDimX), config->sharedMemBytes,
                                  cluster)
             ? CUDA_SUCCESS
             : CUDA_ERROR_LAUNCH_FAILED;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned, unsigned, unsigned threads,
                        unsigned, unsigned, unsigned shared_bytes, CUstream stream,
                        void** arguments, void**) {
  const CUlaunchConfig config{blocks, 1, 1, threads, 1, 1, shared_bytes, stream, nullptr, 0};
  return cuLaunchKernelEx(&config, function, arguments, nullptr);
}
// NOLINTEND(performance-no-int-to-ptr)
