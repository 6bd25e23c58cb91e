// From source text to a kernel that is loaded on a GPU.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <span>
#include <string>

#include "cuda/gpu.hpp"

namespace cisoid::cuda {

struct EmbeddedHeader {
  const char* name;
  const char* text;
};

// The files of math/ and cuda/kernels/, which the build copies into the library.
std::span<const EmbeddedHeader> embedded_headers();

class LoadedKernel {
 public:
  LoadedKernel(const Gpu& gpu, const std::string& binary, const std::string& entry);
  LoadedKernel(const LoadedKernel&) = delete;
  LoadedKernel& operator=(const LoadedKernel&) = delete;
  ~LoadedKernel();

  CUfunction function = nullptr;
  int registers = 0;
  std::int64_t bytes = 0;

 private:
  const Gpu& gpu_;
  CUmodule module_ = nullptr;
};

using PendingKernel = std::shared_future<std::shared_ptr<const LoadedKernel>>;

// From memory, from the disk cache or from NVRTC. It works on a thread of its own, so that the
// kernels of one plan compile side by side.
PendingKernel load_kernel(const Gpu& gpu, std::string source, std::string entry);

}  // namespace cisoid::cuda
