#include "cisoid/stream.hpp"

#include <cstdint>

#include "cisoid/embedding.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "cuda/backend.hpp"

namespace cisoid {

using Visit = std::shared_ptr<cuda::StreamVisit>;

Stream::Stream(CUstream_st* handle, Device device) : device_(device) {
  constexpr std::uintptr_t legacy = 1;
  constexpr std::uintptr_t per_thread = 2;
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (number == per_thread) {
    core::fail("Stream",
               "cudaStreamPerThread means another stream in each thread, so other threads could "
               "not wait for it; use Stream::create");
  }
  if (device.is_cpu() && handle != nullptr) core::fail("Stream", "the CPU has no CUDA streams");
  if (number != legacy) handle_ = std::shared_ptr<CUstream_st>(std::shared_ptr<void>(), handle);
}

Stream Stream::create(Device device) {
  Stream stream(nullptr, device);
  if (device.is_cuda()) stream.handle_ = cuda::create_stream(device.index());
  return stream;
}

void Stream::synchronize() const {
  if (device_.is_cuda()) cuda::synchronize_stream(device_.index(), handle());
}

StreamScope::StreamScope(const Stream& stream) {
  if (stream.device().is_cuda()) entry_.reset(new Visit(cuda::enter_stream(stream)));
}

void StreamScope::Exit::operator()(void* entry) const {
  const std::unique_ptr<Visit> visit(static_cast<Visit*>(entry));
  cuda::leave_stream(*visit);
}

Stream current_stream(Device device) {
  return device.is_cuda() ? cuda::current_stream(device.index()) : Stream(nullptr, device);
}

void detail::end_loan(const Array& x, bool is_on_default_stream) {
  if (x.device().is_cpu() || x.size() == 0) return;
  cuda::end_loan(x.device().index(), ArrayState::of(x).buffer, is_on_default_stream);
}

}  // namespace cisoid
