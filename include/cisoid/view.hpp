// Stands alone, and works in host and device code, from C++17 on.
#pragma once

#include <cstdint>

#ifndef CISOID_HOST_DEVICE
#ifdef __CUDACC__
#define CISOID_HOST_DEVICE __host__ __device__
#else
#define CISOID_HOST_DEVICE
#endif
#endif

namespace cisoid {

/// An array's memory, shape and strides, to pass by value to your own kernel. It owns nothing.
///
///     __global__ void twice(cisoid::View<float, 2> x) { x(blockIdx.x, threadIdx.x) *= 2; }
template <typename T, int N>
struct View {
  static_assert(N >= 1, "take a 0-D array's pointer with data<T>()");

  T* data;
  std::int64_t shape[N];
  std::int64_t strides[N];  ///< In elements. They may be negative, or 0 in a broadcast.

  [[nodiscard]] CISOID_HOST_DEVICE std::int64_t size() const {
    std::int64_t count = 1;
    for (int axis = 0; axis < N; ++axis) count *= shape[axis];
    return count;
  }

  template <typename... Indices>
  CISOID_HOST_DEVICE T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == N, "a View takes one index for each axis");
    const std::int64_t index[N] = {static_cast<std::int64_t>(indices)...};
    std::int64_t offset = 0;
    for (int axis = 0; axis < N; ++axis) offset += index[axis] * strides[axis];
    return data[offset];
  }
};

}  // namespace cisoid
