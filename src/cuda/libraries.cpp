#include "cuda/libraries.hpp"

#include "core/cache.hpp"
#include "core/check.hpp"
#include "platform/shared_library.hpp"

// In two steps, so that a name which cuda.h redefines to a later version is looked up as that.
#define CISOID_QUOTE(text) #text
#define CISOID_NAME_OF(text) CISOID_QUOTE(text)
#define CISOID_BIND(function) \
  reinterpret_cast<decltype(&::function)>(find_function(library, CISOID_NAME_OF(function))),
#define CISOID_BIND_IF_THERE(function) \
  find_driver_function(library, CISOID_NAME_OF(function), decltype (&::function)()),

namespace cisoid::cuda {
namespace {

using platform::open_library;

constexpr const char* driver_file = "libcuda.so.1";
constexpr int cuda_major = CUDA_VERSION / 1000;

// NVIDIA's wheels put their libraries beside the Python package that holds this one. From CUDA 13
// on they share a folder, and before that each has its own.
void* open_wheel_library(const std::string& file, const char* own_folder) {
  const std::filesystem::path folder = platform::own_file().parent_path().parent_path() / "nvidia";
  for (const std::string& name : {fmt::format("cu{}", cuda_major), std::string(own_folder)}) {
    const std::filesystem::path libraries = folder / name / "lib";
    std::error_code absent;
    if (!std::filesystem::exists(libraries / file, absent)) continue;
    // NVRTC asks for its builtins by name alone, and some releases do not look in their own folder.
    const std::string builtins = file.substr(0, file.find('.')) + "-builtins.so";
    for (const auto& entry : std::filesystem::directory_iterator(libraries, absent)) {
      if (entry.path().filename().string().starts_with(builtins)) open_library(entry.path());
    }
    return open_library(libraries / file);
  }
  return nullptr;
}

// From the loader's search path, or NVIDIA's wheels, or the toolkit that the library was built
// with.
void* open_toolkit_library(const std::string& file, const char* wheel_folder) {
  void* library = open_library(file);
  if (library == nullptr) library = open_wheel_library(file, wheel_folder);
  if (library == nullptr) library = open_library(CISOID_CUDA_LIBRARY_DIR "/" + file);
  if (library == nullptr) {
    core::fail<DeviceError>(
        "cuda",
        "{} cannot be loaded; install it and put its folder on "
        "LD_LIBRARY_PATH (for Python, install cisoid[cuda{}]), or set CISOID_DEVICE=cpu",
        file, cuda_major);
  }
  return library;
}

void* find_function(void* library, const char* name) {
  void* function = platform::find_symbol(library, name);
  if (function == nullptr) {
    core::fail<DeviceError>(
        "cuda", "the installed CUDA has no {}; update it, or set CISOID_DEVICE=cpu", name);
  }
  return function;
}

// An old driver must start far enough to say how old it is, and whether it has a GPU.
template <typename... Arguments>
auto find_driver_function(void* library, const char* name, CUresult (*type)(Arguments...)) {
  if (void* function = platform::find_symbol(library, name))
    return reinterpret_cast<decltype(type)>(function);
  return +[](Arguments...) { return CUDA_ERROR_NOT_SUPPORTED; };
}

// What to do about an error whose own text does not say.
const char* remedy_for(CUresult result) {
  switch (result) {
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
      return "; the driver's library and its kernel module differ, so restart the machine or "
             "install the driver again";
    case CUDA_ERROR_NOT_INITIALIZED:
      return "; if this process was forked from one that used CUDA, spawn it instead";
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
    case CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
      return "; during a graph's capture, make the captured stream the current one, and do not "
             "read values or upload them";
    default: return "";
  }
}

void* driver_library() {
  static void* const library = open_library(driver_file);
  return library;
}

}  // namespace

bool has_driver() { return driver_library() != nullptr; }

bool is_driver_in_use() {
  static auto* const mutex = new core::ForkSafeMutex;
  static bool is_loaded = false;
  static unsigned long long loads_seen = 0;
  const std::lock_guard lock(*mutex);
  // A miss searches the disk, so it is repeated only after the process has loaded something.
  if (const auto loads = platform::count_of_loads(); !is_loaded && loads != loads_seen) {
    is_loaded = platform::is_library_loaded(driver_file);
    loads_seen = loads;
  }
  return is_loaded;
}

const Driver& driver() {
  static const Driver functions = [] {
    void* library = driver_library();
    if (library == nullptr)
      core::fail<DeviceError>("cuda", "there is no NVIDIA driver ({}); use the cpu device",
                              driver_file);
    return Driver{CISOID_DRIVER_FUNCTIONS(CISOID_BIND_IF_THERE)};
  }();
  return functions;
}

const Nvrtc& nvrtc() {
  static const Nvrtc functions = [] {
    void* library = open_toolkit_library("libnvrtc.so." + std::to_string(cuda_major), "cuda_nvrtc");
    return Nvrtc{CISOID_NVRTC_FUNCTIONS(CISOID_BIND)};
  }();
  return functions;
}

const Cufft& cufft() {
  static const Cufft functions = [] {
    void* library = open_toolkit_library("libcufft.so." + std::to_string(CUFFT_VER_MAJOR), "cufft");
    return Cufft{CISOID_CUFFT_FUNCTIONS(CISOID_BIND)};
  }();
  return functions;
}

int driver_version() {
  int version = 0;
  driver().cuDriverGetVersion(&version);
  return version;
}

void check(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  driver().cuGetErrorString(result, &text);
  const std::string cause =
      fmt::format("{} (CUDA error {}){}", text == nullptr ? "unknown error" : text,
                  static_cast<int>(result), remedy_for(result));
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    core::fail<OutOfMemory>("cuda", "while {}: {}", action, cause);
  core::fail<DeviceError>("cuda", "while {}: {}", action, cause);
}

}  // namespace cisoid::cuda
