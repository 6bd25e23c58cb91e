// Which stream a thread is on, and how one stream waits for another.
//
// Buffers remember visits, not streams. While a visit lasts, waiting for it records an event on its
// stream there and then, so work that stays on one stream costs no events, and the user's own
// kernels on that stream are waited for too. When it ends, one last event stands for it, so the
// user may then destroy the stream.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "cisoid/stream.hpp"
#include "cuda/gpu.hpp"

namespace cisoid::cuda {

class StreamVisit : public std::enable_shared_from_this<StreamVisit> {
 public:
  StreamVisit(const Gpu& gpu, const Stream& stream);
  StreamVisit(const StreamVisit&) = delete;
  StreamVisit& operator=(const StreamVisit&) = delete;
  ~StreamVisit();

  // A visit that is already over, and so stands for the work queued on a stream until now.
  static std::shared_ptr<StreamVisit> until_now(const Gpu& gpu, const Stream& stream);

  // The innermost of this thread's visits to a GPU, or else the endless one to its default stream.
  static StreamVisit& current(const Gpu& gpu, StreamVisit& by_default);

  // Only while it lasts, and for a visit that can end, only from its own thread.
  [[nodiscard]] const Stream& stream() const { return *stream_; }

  void begin_on_this_thread();
  void end() noexcept;

  // Later work on `waiter` waits for this visit's work so far. The GPU's context is current.
  void make_wait(CUstream waiter);

  // Whether its work is going into a CUDA graph. That may run at any time, so events can say
  // nothing of it, and CUDA forbids most of their uses meanwhile. Only while the visit lasts.
  [[nodiscard]] bool is_captured() const;

  // Whether it has ended and the GPU has finished its work.
  [[nodiscard]] bool is_done();

 private:
  const Gpu& gpu_;
  std::mutex mutex_;
  std::optional<Stream> stream_;
  CUevent event_ = nullptr;
  StreamVisit* outer_ = nullptr;
};

}  // namespace cisoid::cuda
