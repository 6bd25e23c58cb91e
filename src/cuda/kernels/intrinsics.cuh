// All that kernels use of CUDA itself. The tests' host launcher has its own of each.
#pragma once

#include "math/numbers.hpp"

#ifdef __CUDACC_RTC__

#define CISOID_KERNEL(name, Params, threads, blocks_per_multiprocessor)              \
  extern "C" __global__ void __launch_bounds__(                                      \
      threads, cisoid::kernels::blocks_that_fit(threads, blocks_per_multiprocessor)) \
      name(const __grid_constant__ Params params) {                                  \
    cisoid::kernels::name(params);                                                   \
  }

#define CISOID_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define CISOID_UNROLL_BY(count) CISOID_PRAGMA(unroll(count))

namespace cisoid::kernels {

// A multiprocessor holds only so many threads, and the compiler ignores a bound that asks for more.
constexpr int blocks_that_fit(int threads, int wanted) {
  constexpr bool is_largest = __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000;
  constexpr int most_warps = is_largest ? 64 : __CUDA_ARCH__ == 750 ? 32 : 48;
  const int most = most_warps / ((threads + 31) / 32);
  return wanted < most ? wanted : most;
}

CISOID_INLINE int thread_index() { return threadIdx.x; }
CISOID_INLINE unsigned block_index() { return blockIdx.x; }
CISOID_INLINE void barrier() { __syncthreads(); }

// The value that another thread of the warp passes. Every thread of the block calls it.
template <typename T>
CISOID_INLINE T shuffle(T value, int lane) {
  unsigned words[sizeof(T) / 4];
  memcpy(words, &value, sizeof value);
  CISOID_UNROLL
  for (unsigned& word : words) word = __shfl_sync(0xffffffff, word, lane);
  memcpy(&value, words, sizeof value);
  return value;
}

// A bit for each thread of the warp that passes true. Every thread of the block calls it.
CISOID_INLINE unsigned ballot(bool holds) { return __ballot_sync(0xffffffff, holds); }
CISOID_INLINE int count_bits(unsigned word) { return __popc(word); }

// These two return the count before.
CISOID_INLINE unsigned increment(unsigned* counter) { return atomicAdd(counter, 1U); }
CISOID_INLINE int add_atomically(int* counter, int count) { return atomicAdd(counter, count); }

CISOID_INLINE void add_atomically(math::UInt64* counter, unsigned long long count) {
  atomicAdd(reinterpret_cast<unsigned long long*>(counter), count);
}

struct alignas(16) WordPair {
  math::UInt64 first;
  math::UInt64 second;
};

// Other blocks see these while the kernel runs. Each word arrives whole, but in no set order.
CISOID_INLINE void write_coherent(WordPair* address, WordPair pair) {
  asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(pair.first),
               "l"(pair.second));
}

CISOID_INLINE WordPair read_coherent(const WordPair* address) {
  WordPair pair;
  asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
               : "=l"(pair.first), "=l"(pair.second)
               : "l"(address));
  return pair;
}

CISOID_INLINE void wait_for_other_blocks() { __nanosleep(32); }

// exp(i pi half_turns)
template <typename Real>
CISOID_INLINE math::Complex<Real> unit_phasor(Real half_turns) {
  math::Complex<Real> z;
  if constexpr (math::is_same<Real, float>) {
    sincospif(half_turns, &z.im, &z.re);
  } else {
    sincospi(half_turns, &z.im, &z.re);
  }
  return z;
}

extern __shared__ __align__(16) unsigned char shared_bytes[];

template <typename T>
CISOID_INLINE T* shared_memory() {
  return reinterpret_cast<T*>(shared_bytes);
}

}  // namespace cisoid::kernels

#else

namespace cisoid::kernels {

inline void add_atomically(math::UInt64* counter, unsigned long long count) { *counter += count; }
inline int add_atomically(int* counter, int count) { return (*counter += count) - count; }
inline int count_bits(unsigned word) { return __builtin_popcount(word); }

// Threads take turns, so each can add its bit to a word for its warp. Three words in rotation let
// one barrier do.
inline unsigned ballot(bool holds) {
  static unsigned words[32][3];
  static int turns[1024];
  const int thread = thread_index();
  const int turn = turns[thread] = (turns[thread] + 1) % 3;
  words[thread / 32][(turn + 1) % 3] = 0;
  words[thread / 32][turn] |= (holds ? 1U : 0U) << thread % 32;
  barrier();
  return words[thread / 32][turn];
}

template <typename Real>
math::Complex<Real> unit_phasor(Real half_turns) {
  const long double angle = 3.14159265358979323846L * half_turns;
  return {static_cast<Real>(std::cos(angle)), static_cast<Real>(std::sin(angle))};
}

}  // namespace cisoid::kernels

#endif
