#include "cuda/ordering.hpp"

#include <utility>

namespace cisoid::cuda {
namespace {

// A raw pointer, so that it outlives the thread's other objects, whose arrays may need it.
thread_local StreamVisit* innermost = nullptr;

}  // namespace

StreamVisit::StreamVisit(const Gpu& gpu, const Stream& stream) : gpu_(gpu), stream_(stream) {
  const ContextScope scope(gpu);
  check(driver().cuEventCreate(&event_, CU_EVENT_DISABLE_TIMING), "making an event");
}

StreamVisit::~StreamVisit() {
  if (is_forked_child()) return;
  const ContextScope scope(gpu_);
  driver().cuEventDestroy(event_);
}

std::shared_ptr<StreamVisit> StreamVisit::until_now(const Gpu& gpu, const Stream& stream) {
  auto visit = std::make_shared<StreamVisit>(gpu, stream);
  visit->end();
  return visit;
}

StreamVisit& StreamVisit::current(const Gpu& gpu, StreamVisit& by_default) {
  for (StreamVisit* visit = innermost; visit != nullptr; visit = visit->outer_) {
    if (&visit->gpu_ == &gpu) return *visit;
  }
  return by_default;
}

void StreamVisit::begin_on_this_thread() { outer_ = std::exchange(innermost, this); }

void StreamVisit::end() noexcept {
  StreamVisit** link = &innermost;
  while (*link != nullptr && *link != this) link = &(*link)->outer_;
  if (*link == this) *link = outer_;
  if (is_forked_child()) return;

  const ContextScope scope(gpu_);
  const std::lock_guard lock(mutex_);
  if (!is_captured()) driver().cuEventRecord(event_, stream().handle());
  stream_.reset();
}

void StreamVisit::make_wait(CUstream waiter) {
  constexpr const char* action = "ordering two streams";
  const std::lock_guard lock(mutex_);
  if (stream_) {
    if (stream_->handle() == waiter || is_captured()) return;
    check(driver().cuEventRecord(event_, stream_->handle()), action);
  }
  check(driver().cuStreamWaitEvent(waiter, event_, 0), action);
}

bool StreamVisit::is_captured() const {
  if (stream().handle() == nullptr) return false;
  const ContextScope scope(gpu_);
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  driver().cuStreamIsCapturing(stream().handle(), &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool StreamVisit::is_done() {
  const ContextScope scope(gpu_);
  const std::lock_guard lock(mutex_);
  return !stream_ && driver().cuEventQuery(event_) != CUDA_ERROR_NOT_READY;
}

}  // namespace cisoid::cuda
