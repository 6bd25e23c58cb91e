// Filters, compiled for each vector set.
#include "cpu/kernels.hpp"
#include "cpu/kernels/sliding.hpp"
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/filter.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Vector = hn::Vec<hn::ScalableTag<T>>;
template <typename T>
constexpr int64_t lanes = hn::MaxLanes(hn::ScalableTag<T>());

// Longer sums are halved, so that their error grows with the logarithm of the length.
constexpr int64_t longest_running_sum = 64;

template <typename T>
void filter(const T* x, const T* taps, int64_t length, T* y, bool add) {
  const hn::ScalableTag<T> d;
  constexpr int sum_count = filter_outputs * filter_vectors;
  constexpr int64_t width = filter_vectors * lanes<T>;
  Vector<T> sums[sum_count];
  if (length > longest_running_sum) {
    const int64_t half = length / 2;
    HWY_ALIGN T halves[sum_count * lanes<T>];
    filter(x, taps, half, halves, false);
    filter(x + half * width, taps + half * filter_outputs, length - half, halves, true);
    CISOID_UNROLL
    for (int s = 0; s < sum_count; ++s) sums[s] = hn::Load(d, halves + s * lanes<T>);
  } else {
    CISOID_UNROLL
    for (int s = 0; s < sum_count; ++s) sums[s] = hn::Zero(d);
    for (int64_t k = 0; k < length; ++k, x += width, taps += filter_outputs) {
      CISOID_UNROLL
      for (int s = 0; s < sum_count; ++s) {
        sums[s] = hn::MulAdd(hn::LoadU(d, x + s % filter_vectors * lanes<T>),
                             hn::Set(d, taps[s / filter_vectors]), sums[s]);
      }
    }
  }
  CISOID_UNROLL
  for (int s = 0; s < sum_count; ++s) {
    T* out = y + s * lanes<T>;
    hn::StoreU(add ? sums[s] + hn::LoadU(d, out) : sums[s], d, out);
  }
}

template <int Vectors, typename T>
HWY_INLINE void slide_vectors(const T* x, const T* taps, int64_t length, T* y, bool add) {
  const hn::ScalableTag<T> d;
  Vector<T> sums[Vectors];
  CISOID_UNROLL
  for (int v = 0; v < Vectors; ++v) sums[v] = hn::Zero(d);
  for (int64_t k = 0; k < length; ++k) {
    const Vector<T> tap = hn::Set(d, taps[k]);
    CISOID_UNROLL
    for (int v = 0; v < Vectors; ++v)
      sums[v] = hn::MulAdd(hn::LoadU(d, x + k + v * lanes<T>), tap, sums[v]);
  }
  CISOID_UNROLL
  for (int v = 0; v < Vectors; ++v) {
    T* out = y + v * lanes<T>;
    hn::StoreU(add ? sums[v] + hn::LoadU(d, out) : sums[v], d, out);
  }
}

template <typename T>
void slide(const T* x, const T* taps, int64_t length, T* y, int64_t count, bool add) {
  int64_t j = 0;
  for (; j + 8 * lanes<T> <= count; j += 8 * lanes<T>)
    slide_vectors<8>(x + j, taps, length, y + j, add);
  for (; j < count; j += lanes<T>) slide_vectors<1>(x + j, taps, length, y + j, add);
}

template <typename T>
T dot(const T* a, const T* b, int64_t length) {
  const hn::ScalableTag<T> d;
  constexpr int64_t step = 4 * lanes<T>;
  if (length > longest_running_sum * step) {
    const int64_t half = round_up(length / 2, step);
    return dot(a, b, half) + dot(a + half, b + half, length - half);
  }
  Vector<T> sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  int64_t i = 0;
  for (; i + step <= length; i += step) {
    CISOID_UNROLL
    for (int s = 0; s < 4; ++s) {
      const int64_t at = i + s * lanes<T>;
      sums[s] = hn::MulAdd(hn::LoadU(d, a + at), hn::LoadU(d, b + at), sums[s]);
    }
  }
  Vector<T> sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; i < length; i += lanes<T>) {
    const auto inside = hn::FirstN(d, length - i);
    sum = hn::MulAdd(hn::IfThenElseZero(inside, hn::LoadU(d, a + i)),
                     hn::IfThenElseZero(inside, hn::LoadU(d, b + i)), sum);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

template <typename T>
constexpr FilterKernels<T> kernels_of = {lanes<T>, filter<T>, dot<T>};

FilterKernels<float> single_kernels() { return kernels_of<float>; }
FilterKernels<double> double_kernels() { return kernels_of<double>; }
SlidingKernel<float> single_sliding() { return slide<float>; }
SlidingKernel<double> double_sliding() { return slide<double>; }

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(single_kernels);
HWY_EXPORT(double_kernels);
HWY_EXPORT(single_sliding);
HWY_EXPORT(double_sliding);

template <>
FilterKernels<float> filter_kernels() {
  return HWY_DYNAMIC_DISPATCH(single_kernels)();
}

template <>
FilterKernels<double> filter_kernels() {
  return HWY_DYNAMIC_DISPATCH(double_kernels)();
}

template <>
SlidingKernel<float> sliding_kernel() {
  return HWY_DYNAMIC_DISPATCH(single_sliding)();
}

template <>
SlidingKernel<double> sliding_kernel() {
  return HWY_DYNAMIC_DISPATCH(double_sliding)();
}

}  // namespace cisoid::cpu
#endif
