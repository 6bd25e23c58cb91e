#include "cuda/capture.hpp"

#include "core/check.hpp"

namespace cisoid::cuda {
namespace {

constexpr const char* action = "capturing a CUDA graph";

struct CaptureInfo {
  cuuint64_t id = 0;
  CUgraph graph = nullptr;  // Null once the capture has failed.
};

CaptureInfo capture_info(CUstream stream) {
  CaptureInfo info;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
#if CUDA_VERSION >= 13000
  driver().cuStreamGetCaptureInfo(stream, &status, &info.id, &info.graph, nullptr, nullptr,
                                  nullptr);
#else
  driver().cuStreamGetCaptureInfo(stream, &status, &info.id, &info.graph, nullptr, nullptr);
#endif
  return status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? info : CaptureInfo();
}

}  // namespace

bool may_use_default_stream() {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return driver().cuStreamIsCapturing(nullptr, &status) != CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

CaptureBranch Captures::branch_of(CUstream stream) { return {capture_info(stream).id, stream}; }

Captures::Graph& Captures::graph_of(CUstream stream) {
  const CaptureInfo info = capture_info(stream);
  if (info.graph == nullptr) check(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, action);
  const auto [entry, is_new] = graphs_.try_emplace(info.id);
  if (is_new) {
    // This runs on a thread of the driver's, where it may not call CUDA.
    const auto note_end = [](void* graph) { static_cast<Graph*>(graph)->is_destroyed = true; };
    CUuserObject token = nullptr;
    check(driver().cuUserObjectCreate(&token, &entry->second, note_end, 1,
                                      CU_USER_OBJECT_NO_DESTRUCTOR_SYNC),
          action);
    check(driver().cuGraphRetainUserObject(info.graph, token, 1, CU_GRAPH_USER_OBJECT_MOVE),
          action);
  }
  return entry->second;
}

void Captures::keep(CUstream stream, std::shared_ptr<const void> used) {
  const std::lock_guard lock(mutex_);
  graph_of(stream).used.insert(std::move(used));
}

Captures::Block Captures::block(CUstream stream, std::int64_t bytes,
                                const std::function<Block()>& allocate) {
  std::unique_lock lock(mutex_);
  std::vector<OwnBlock>& blocks = graph_of(stream).blocks;
  for (const OwnBlock& own : blocks) {
    const bool fits = bytes <= own.bytes && own.bytes / 2 <= bytes;
    if (own.stream == stream && fits && own.memory.use_count() == 1) return own.memory;
  }
  lock.unlock();
  Block memory = allocate();
  lock.lock();
  blocks.push_back({stream, bytes, memory});
  return memory;
}

void Captures::sweep() {
  // Destroyed after the lock is released, since what they hold may take locks.
  std::map<cuuint64_t, Graph> ended;
  const std::lock_guard lock(mutex_);
  for (auto entry = graphs_.begin(); entry != graphs_.end();) {
    const auto candidate = entry++;
    if (candidate->second.is_destroyed) ended.insert(graphs_.extract(candidate));
  }
}

}  // namespace cisoid::cuda
