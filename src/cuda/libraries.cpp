#include "cuda/libraries.hpp"

#include <dlfcn.h>

#include <string>

#include "core/check.hpp"

// In two steps, so that a name which cuda.h redefines to a later version is looked up as that.
#define CISOID_QUOTE(text) #text
#define CISOID_NAME_OF(text) CISOID_QUOTE(text)
#define CISOID_BIND(function) \
  reinterpret_cast<decltype(&::function)>(find_function(library, CISOID_NAME_OF(function))),

namespace cisoid::cuda {
namespace {

constexpr const char* driver_file = "libcuda.so.1";

void* open_library(const std::string& file) { return dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL); }

// From the loader's search path, or else from the toolkit that the library was built with.
void* open_toolkit_library(const std::string& file) {
  void* library = open_library(file);
  if (library == nullptr) library = open_library(CISOID_CUDA_LIBRARY_DIR "/" + file);
  if (library == nullptr) {
    core::fail<DeviceError>("cuda",
                            "{} cannot be loaded; install it and put its folder on "
                            "LD_LIBRARY_PATH, or set CISOID_DEVICE=cpu",
                            file);
  }
  return library;
}

void* find_function(void* library, const char* name) {
  void* function = dlsym(library, name);
  if (function == nullptr) {
    core::fail<DeviceError>(
        "cuda", "the installed CUDA has no {}; update it, or set CISOID_DEVICE=cpu", name);
  }
  return function;
}

void* driver_library() {
  static void* const library = open_library(driver_file);
  return library;
}

}  // namespace

bool has_driver() { return driver_library() != nullptr; }

bool is_driver_in_use() { return dlopen(driver_file, RTLD_NOW | RTLD_NOLOAD) != nullptr; }

const Driver& driver() {
  static const Driver functions = [] {
    void* library = driver_library();
    if (library == nullptr)
      core::fail<DeviceError>("cuda", "there is no NVIDIA driver ({}); use the cpu device",
                              driver_file);
    return Driver{CISOID_DRIVER_FUNCTIONS(CISOID_BIND)};
  }();
  return functions;
}

const Nvrtc& nvrtc() {
  static const Nvrtc functions = [] {
    void* library = open_toolkit_library("libnvrtc.so." + std::to_string(CUDA_VERSION / 1000));
    return Nvrtc{CISOID_NVRTC_FUNCTIONS(CISOID_BIND)};
  }();
  return functions;
}

const Cufft& cufft() {
  static const Cufft functions = [] {
    void* library = open_toolkit_library("libcufft.so." + std::to_string(CUFFT_VER_MAJOR));
    return Cufft{CISOID_CUFFT_FUNCTIONS(CISOID_BIND)};
  }();
  return functions;
}

void check(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  driver().cuGetErrorString(result, &text);
  const std::string cause = fmt::format(
      "{} (CUDA error {})", text == nullptr ? "unknown error" : text, static_cast<int>(result));
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    core::fail<OutOfMemory>("cuda", "while {}: {}", action, cause);
  core::fail<DeviceError>("cuda", "while {}: {}", action, cause);
}

}  // namespace cisoid::cuda
