#include "cuda/compiler.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <semaphore>
#include <vector>

#include "core/cache.hpp"
#include "core/check.hpp"
#include "cuda/disk_cache.hpp"
#include "platform/resources.hpp"

namespace cisoid::cuda {
namespace {

constexpr std::int64_t kernel_cache_bytes = std::int64_t{128} << 20;

void check_nvrtc(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    core::fail<DeviceError>("cuda", "NVRTC failed: {}", nvrtc().nvrtcGetErrorString(result));
}

// Machine code for a card that NVRTC knows. For a newer card, PTX that the driver finishes.
std::string target_for(const Gpu& gpu) {
  int count = 0;
  check_nvrtc(nvrtc().nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check_nvrtc(nvrtc().nvrtcGetSupportedArchs(known.data()));
  const auto newer = std::ranges::upper_bound(known, gpu.architecture);
  if (newer == known.begin()) {
    core::fail<DeviceError>(
        "cuda", "{} is sm_{}, but this NVRTC needs sm_{} or later; set CISOID_DEVICE=cpu",
        gpu.model, gpu.architecture, known.front());
  }
  const int nearest = *std::prev(newer);
  return fmt::format("{}_{}", nearest == gpu.architecture ? "sm" : "compute", nearest);
}

std::string nvrtc_version() {
  int major = 0;
  int minor = 0;
  check_nvrtc(nvrtc().nvrtcVersion(&major, &minor));
  return fmt::format("{}.{}", major, minor);
}

// What a binary depends on besides its source and options.
const std::string& toolchain() {
  static const std::string text = [] {
    std::string headers;
    for (const EmbeddedHeader& header : embedded_headers()) headers += header.text;
    return fmt::format("NVRTC {}, headers {:x}", nvrtc_version(),
                       std::hash<std::string>()(headers));
  }();
  return text;
}

std::string compile(const std::string& source, const std::vector<const char*>& options,
                    bool machine_code) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const EmbeddedHeader& header : embedded_headers()) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  check_nvrtc(nvrtc().nvrtcCreateProgram(&program, source.c_str(), "kernel.cu",
                                         static_cast<int>(names.size()), texts.data(),
                                         names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(Nvrtc::nvrtcDestroyProgram)> cleanup(
      &program, nvrtc().nvrtcDestroyProgram);
  const auto fetch = [&](auto get_size, auto get_bytes) {
    std::size_t size = 0;
    check_nvrtc(get_size(program, &size));
    std::string bytes(size, '\0');
    check_nvrtc(get_bytes(program, bytes.data()));
    return bytes;
  };

  if (nvrtc().nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) !=
      NVRTC_SUCCESS) {
    core::fail<DeviceError>(
        "cuda", "a kernel did not compile:\n{}",
        fetch(nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog).c_str());
  }
  return machine_code ? fetch(nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN)
                      : fetch(nvrtc().nvrtcGetPTXSize, nvrtc().nvrtcGetPTX);
}

std::string binary_for(const Gpu& gpu, const std::string& source) {
  const std::string target = target_for(gpu);
  const std::string architecture = "--gpu-architecture=" + target;
  const std::vector<const char*> options = {"--std=c++20", "--device-as-default-execution-space",
                                            architecture.c_str()};
  const std::string key = fmt::format("{}\n{}\n{}", toolchain(), fmt::join(options, " "), source);
  if (std::optional<std::string> cached = read_cached_kernel(key)) return std::move(*cached);
  std::string binary = compile(source, options, target.starts_with("sm"));
  write_cached_kernel(key, binary);
  return binary;
}

}  // namespace

LoadedKernel::LoadedKernel(const Gpu& gpu, const std::string& binary, const std::string& entry)
    : bytes(std::ssize(binary)), gpu_(gpu) {
  constexpr const char* action = "loading a kernel";
  const ContextScope scope(gpu);
  const CUresult loaded = driver().cuModuleLoadData(&module_, binary.data());
  if (loaded == CUDA_ERROR_UNSUPPORTED_PTX_VERSION || loaded == CUDA_ERROR_INVALID_PTX ||
      loaded == CUDA_ERROR_INVALID_IMAGE || loaded == CUDA_ERROR_NO_BINARY_FOR_GPU) {
    const int version = driver_version();
    core::fail<DeviceError>(
        "cuda",
        "the NVIDIA driver, for CUDA {0}.{1}, cannot load a kernel from NVRTC {2} "
        "(CUDA error {3}); update it to one for CUDA {2} or later, install an "
        "older NVRTC, or set CISOID_DEVICE=cpu",
        version / 1000, version % 1000 / 10, nvrtc_version(), static_cast<int>(loaded));
  }
  check(loaded, action);
  check(driver().cuModuleGetFunction(&function, module_, entry.c_str()), action);
  check(driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                    static_cast<int>(gpu.shared_bytes_per_block)),
        action);
  check(driver().cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function), action);
}

LoadedKernel::~LoadedKernel() {
  if (is_forked_child()) return;
  const ContextScope scope(gpu_);
  driver().cuCtxSynchronize();  // It may still be running.
  driver().cuModuleUnload(module_);
}

PendingKernel load_kernel(const Gpu& gpu, std::string source, std::string entry) {
  static auto* const cache = new core::Cache(kernel_cache_bytes);
  static std::counting_semaphore<> free_cores(platform::usable_cores());
  check_not_forked();
  // A kernel in memory needs no thread. A miss is too large for the cache to keep.
  const auto miss = [] { return core::Sized<LoadedKernel>{nullptr, kernel_cache_bytes}; };
  if (auto loaded = cache->get<LoadedKernel>(core::Key(gpu.index, source), miss)) {
    std::promise<std::shared_ptr<const LoadedKernel>> ready;
    ready.set_value(std::move(loaded));
    return ready.get_future();
  }
  free_cores.acquire();
  const auto release = [](std::counting_semaphore<>* cores) { cores->release(); };
  std::unique_ptr<std::counting_semaphore<>, decltype(release)> seat(&free_cores);
  return std::async(std::launch::async, [&gpu, source = std::move(source), entry = std::move(entry),
                                         seat = std::move(seat)]() mutable {
    const auto held = std::move(seat);
    return cache->get<LoadedKernel>(core::Key(gpu.index, source), [&] {
      auto kernel = std::make_shared<LoadedKernel>(gpu, binary_for(gpu, source), entry);
      return core::Sized<LoadedKernel>{kernel, kernel->bytes};
    });
  });
}

}  // namespace cisoid::cuda
