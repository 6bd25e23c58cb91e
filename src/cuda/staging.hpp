// Large copies between ordinary host memory and a GPU.
//
// The driver passes such memory through one pinned buffer on one thread, at a fraction of the bus's
// speed. Here each of several threads fills one pinned chunk while the bus takes its other one.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda/gpu.hpp"

namespace cisoid::cuda {

class Staging {
 public:
  explicit Staging(const Gpu& gpu);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  // Each is ordered on the stream, and has finished with the host's memory on return. It does
  // nothing and returns false if the copy is small, or if another thread is using the chunks.
  bool upload(void* destination, const void* host, std::int64_t bytes, CUstream stream);
  bool download(void* host, const void* source, std::int64_t bytes, CUstream stream);

  // Frees the pinned memory, unless it is in use.
  void trim();

 private:
  class Chunk;

  template <typename Copy>
  bool share_out(std::int64_t bytes, const Copy& copy);

  const Gpu& gpu_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Chunk>> chunks_;  // Two for each thread.
};

}  // namespace cisoid::cuda
