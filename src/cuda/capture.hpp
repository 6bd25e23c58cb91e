// Work that is captured into a CUDA graph. The graph may run at any later time, so whatever that
// work uses is kept until CUDA destroys the graph.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "core/buffer.hpp"
#include "cuda/gpu.hpp"

namespace cisoid::cuda {

// While any stream is captured, CUDA by default ends the capture at many calls on other streams.
// This exempts the thread's calls, for those that are no part of the captured work.
class CaptureExemption {
 public:
  CaptureExemption() { driver().cuThreadExchangeStreamCaptureMode(&mode_); }
  CaptureExemption(const CaptureExemption&) = delete;
  CaptureExemption& operator=(const CaptureExemption&) = delete;
  ~CaptureExemption() { driver().cuThreadExchangeStreamCaptureMode(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

// False while a stream that waits for the default one is captured. The GPU's context is current.
bool may_use_default_stream();

// One stream in one capture, within which work is in order.
struct CaptureBranch {
  cuuint64_t capture = 0;
  CUstream stream = nullptr;

  bool operator==(const CaptureBranch&) const = default;
};

// Each `stream` here is being captured, and the GPU's context is current.
class Captures {
 public:
  using Block = std::shared_ptr<core::Buffer>;

  static CaptureBranch branch_of(CUstream stream);

  void keep(CUstream stream, std::shared_ptr<const void> used);
  // Memory that the branch has finished with, or else what `allocate` gives.
  Block block(CUstream stream, std::int64_t bytes, const std::function<Block()>& allocate);
  // Lets go of what destroyed graphs used. That may wait for the device.
  void sweep();

 private:
  struct OwnBlock {
    CUstream stream;
    std::int64_t bytes;
    Block memory;
  };

  struct Graph {
    std::set<std::shared_ptr<const void>> used;
    std::vector<OwnBlock> blocks;
    std::atomic<bool> is_destroyed = false;
  };

  Graph& graph_of(CUstream stream);

  std::mutex mutex_;
  std::map<cuuint64_t, Graph> graphs_;
};

}  // namespace cisoid::cuda
