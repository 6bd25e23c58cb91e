#pragma once

#include "cisoid/device.hpp"
#include "cuda/backend.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid::graph {

// Whether a function may look at values to choose its method. In a formula or a CUDA graph, the
// values that count are those of some later time.
inline bool can_read_now(Device device) {
  return !is_tracing() && (device.is_cpu() || !cuda::is_captured(device.index()));
}

}  // namespace cisoid::graph
