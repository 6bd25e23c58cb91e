// CUDA's rules for a capture in global mode. Captured work runs at once, and is never replayed.
#pragma once

#include <cuda.h>

namespace cisoid::emulator {

// A call that ends any capture.
CUresult conflicting_call();
// A call that ends a capture unless the thread's mode is relaxed.
CUresult unsafe_call();

}  // namespace cisoid::emulator
