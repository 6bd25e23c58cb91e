// What kernels use of CUDA's clusters of blocks. The tests' host launcher has its own of each.
#pragma once

#include "cuda/kernels/intrinsics.cuh"

#ifdef __CUDACC_RTC__

// Older cards are never given such a kernel.
#if __CUDA_ARCH__ >= 900
#define CISOID_CLUSTER_ASM(...) asm volatile(__VA_ARGS__)
#else
#define CISOID_CLUSTER_ASM(...) __trap()
#endif

namespace cisoid::kernels {

// The wait ends when every thread of the cluster has arrived, and sees what they wrote before that.
CISOID_INLINE void arrive_at_cluster_barrier() {
  CISOID_CLUSTER_ASM("barrier.cluster.arrive;" :: : "memory");
}
CISOID_INLINE void wait_at_cluster_barrier() {
  CISOID_CLUSTER_ASM("barrier.cluster.wait;" :: : "memory");
}

// Sets shared_memory<Complex<Real>>()[slot] of one of the cluster's blocks.
template <typename Real>
CISOID_INLINE void write_to_block(unsigned block, unsigned slot, math::Complex<Real> z) {
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared_bytes) + slot * sizeof z);
  CISOID_CLUSTER_ASM("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(block));
  if constexpr (math::is_same<Real, float>) {
    CISOID_CLUSTER_ASM("st.shared::cluster.v2.f32 [%0], {%1, %2};" ::"r"(address), "f"(z.re),
                       "f"(z.im) : "memory");
  } else {
    CISOID_CLUSTER_ASM("st.shared::cluster.v2.f64 [%0], {%1, %2};" ::"r"(address), "d"(z.re),
                       "d"(z.im) : "memory");
  }
}

}  // namespace cisoid::kernels

#endif
