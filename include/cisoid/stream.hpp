#pragma once

#include <memory>

#include "cisoid/device.hpp"

struct CUstream_st;  // What cudaStream_t and CUstream point to.

#pragma GCC visibility push(default)
namespace cisoid {

/// A queue of work on a GPU. On the CPU, where calls finish before they return, it does nothing.
class Stream {
 public:
  /// Refers to a cudaStream_t of yours, or with nullptr to CUDA's default stream. Yours must
  /// outlive each StreamScope made from it. cudaStreamPerThread is refused.
  Stream(CUstream_st* handle, Device device = Device::cuda());

  /// Makes a stream that does not wait for the default one. It lasts as long as its copies.
  [[nodiscard]] static Stream create(Device device = default_device());

  [[nodiscard]] Device device() const { return device_; }
  /// The cudaStream_t, for launching your own kernels.
  [[nodiscard]] CUstream_st* handle() const { return handle_.get(); }

  /// Waits for the work queued so far. Throws DeviceError if it faulted.
  void synchronize() const;

 private:
  std::shared_ptr<CUstream_st> handle_;
  Device device_;
};

/// Makes a stream this thread's current one on its device, until the scope ends. An array that was
/// last used on another stream is waited for by event, so arrays move freely between streams.
class StreamScope {
 public:
  explicit StreamScope(const Stream& stream);

 private:
  struct Exit {
    void operator()(void* entry) const;
  };
  std::unique_ptr<void, Exit> entry_;
};

/// The stream that this thread's calls go to: CUDA's default, outside any StreamScope.
[[nodiscard]] Stream current_stream(Device device = default_device());

}  // namespace cisoid
#pragma GCC visibility pop
