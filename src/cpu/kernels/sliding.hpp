#pragma once

#include <cstdint>

namespace cisoid::cpu {

// y[j] becomes, or grows by, the sum over k of taps[k] * x[j + k]. The taps are few, and the count
// is a multiple of max_lanes.
template <typename T>
using SlidingKernel = void (*)(const T* x, const T* taps, std::int64_t length, T* y,
                               std::int64_t count, bool add);

template <typename T>
[[gnu::visibility("hidden")]] SlidingKernel<T> sliding_kernel();
template <>
SlidingKernel<float> sliding_kernel();
template <>
SlidingKernel<double> sliding_kernel();

}  // namespace cisoid::cpu
