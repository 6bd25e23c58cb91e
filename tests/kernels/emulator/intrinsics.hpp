// The host's side of src/cuda/kernels/intrinsics.cuh. It is included before a kernel's source.
#pragma once

#include <cmath>
#include <cstring>

namespace cisoid::kernels {

int thread_index();
unsigned block_index();
void barrier();
void* shared_bytes();

// Replaces a value by that of another thread of the warp. Every thread of the block calls it.
void exchange(void* value, std::size_t bytes, int lane);
// Blocks run one at a time, so the wait would never end. It ends the program.
void wait_for_other_blocks();

template <typename T>
T shuffle(T value, int lane) {
  exchange(&value, sizeof value, lane);
  return value;
}

// A thread counts as arriving only when it waits.
inline void arrive_at_cluster_barrier() {}
void wait_at_cluster_barrier();
void* shared_bytes_of(unsigned block);

template <typename T>
void write_to_block(unsigned block, unsigned slot, T value) {
  static_cast<T*>(shared_bytes_of(block))[slot] = value;
}

inline unsigned increment(unsigned* counter) { return (*counter)++; }

struct alignas(16) WordPair {
  unsigned long first;
  unsigned long second;
};

inline void write_coherent(WordPair* address, WordPair pair) { *address = pair; }
inline WordPair read_coherent(const WordPair* address) { return *address; }

template <typename T>
T* shared_memory() {
  return static_cast<T*>(shared_bytes());
}

}  // namespace cisoid::kernels

#define CISOID_UNROLL_BY(count)

#define CISOID_KERNEL(name, Params, threads, blocks_per_multiprocessor) \
  extern "C" void name(const void* argument) {                          \
    Params params;                                                      \
    std::memcpy(&params, argument, sizeof params);                      \
    cisoid::kernels::name(params);                                      \
  }
