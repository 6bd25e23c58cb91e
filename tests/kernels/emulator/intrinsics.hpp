// The host's side of src/cuda/kernels/intrinsics.cuh. It is included before a kernel's source.
#pragma once

#include <cmath>
#include <cstring>

namespace cisoid::kernels {

int thread_index();
unsigned block_index();
void barrier();
void* shared_bytes();

template <typename T>
T* shared_memory() {
  return static_cast<T*>(shared_bytes());
}

}  // namespace cisoid::kernels

#define CISOID_KERNEL(name, Params, threads, blocks_per_multiprocessor) \
  extern "C" void name(const void* argument) {                          \
    Params params;                                                      \
    std::memcpy(&params, argument, sizeof params);                      \
    cisoid::kernels::name(params);                                      \
  }
