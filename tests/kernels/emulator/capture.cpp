#include "kernels/emulator/capture.hpp"

#include <utility>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier): cuda.h names them.
struct CUuserObject_st {
  void* pointer;
  CUhostFn destroy;
};

struct CUgraph_st {
  std::vector<CUuserObject> objects;
};
// NOLINTEND(bugprone-reserved-identifier)

namespace {

// The one capture that may be under way.
struct {
  CUstream stream = nullptr;
  CUgraph graph = nullptr;
  cuuint64_t id = 0;
  bool has_failed = false;
} capture;

thread_local CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

}  // namespace

CUresult cisoid::emulator::conflicting_call() {
  if (capture.graph == nullptr) return CUDA_SUCCESS;
  capture.has_failed = true;
  return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

CUresult cisoid::emulator::unsafe_call() {
  return thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED ? CUDA_SUCCESS : conflicting_call();
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  std::swap(*mode, thread_mode);
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  capture = {stream, new CUgraph_st, capture.id + 1};
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream, CUgraph* graph) {
  *graph = std::exchange(capture.graph, nullptr);
  return capture.has_failed ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  const bool is_captured = capture.graph != nullptr && stream == capture.stream;
  *status = is_captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                CUgraph* graph, const CUgraphNode**,
#if CUDA_VERSION >= 13000
                                const CUgraphEdgeData**,
#endif
                                size_t*) {
  *id = capture.id;
  *graph = capture.graph;
  return cuStreamIsCapturing(stream, status);
}

CUresult cuUserObjectCreate(CUuserObject* object, void* pointer, CUhostFn destroy, unsigned,
                            unsigned) {
  *object = new CUuserObject_st{pointer, destroy};
  return CUDA_SUCCESS;
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned, unsigned) {
  graph->objects.push_back(object);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  for (CUuserObject object : graph->objects) {
    object->destroy(object->pointer);
    delete object;
  }
  delete graph;
  return CUDA_SUCCESS;
}
