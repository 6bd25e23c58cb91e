// All that kernels use of CUDA itself. The tests' host launcher has its own of each.
#pragma once

#include "math/numbers.hpp"

#ifdef __CUDACC_RTC__

#define CISOID_KERNEL(name, Job, threads, blocks_per_multiprocessor)               \
  extern "C" __global__ void __launch_bounds__(threads, blocks_per_multiprocessor) \
      name(const __grid_constant__ Job job) {                                      \
    cisoid::kernels::name(job);                                                    \
  }

namespace cisoid::kernels {

CISOID_INLINE int thread_index() { return threadIdx.x; }
CISOID_INLINE unsigned block_index() { return blockIdx.x; }
CISOID_INLINE void barrier() { __syncthreads(); }

extern __shared__ __align__(16) unsigned char shared_bytes[];

template <typename T>
CISOID_INLINE T* shared_memory() {
  return reinterpret_cast<T*>(shared_bytes);
}

}  // namespace cisoid::kernels

#endif
