// The scans for peaks, compiled for each vector set.
#include "cpu/kernels/peaks.hpp"

#include <bit>

#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/peaks.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Noise would defeat the prediction of a branch for each sample, so there is one for each word.
template <typename T>
int64_t* list_tops(const T* x, int64_t first, int64_t last, T floor, int64_t* tops) {
  const hn::CappedTag<T, 8> d;
  constexpr int word = 64;
  int64_t i = first;
  for (; i + word <= last; i += word) {
    std::uint64_t bits = 0;
    CISOID_UNROLL
    for (int k = 0; k < word; k += hn::MaxLanes(d)) {
      const auto own = hn::LoadU(d, x + i + k);
      const auto is_top = hn::And(hn::And(hn::Lt(hn::LoadU(d, x + i + k - 1), own),
                                          hn::Ge(own, hn::LoadU(d, x + i + k + 1))),
                                  hn::Ge(own, hn::Set(d, floor)));
      std::uint8_t mask[8];
      hn::StoreMaskBits(d, is_top, mask);
      bits |= std::uint64_t{mask[0]} << k;
    }
    for (; bits != 0; bits &= bits - 1) *tops++ = i + std::countr_zero(bits);
  }
  for (; i < last; ++i) {
    if (x[i - 1] < x[i] && x[i] >= x[i + 1] && x[i] >= floor) *tops++ = i;
  }
  return tops;
}

template <typename T>
void take_extremes(const T* x, int64_t count, math::Extremes<T>* nodes) {
  const hn::CappedTag<T, math::pyramid_fan> d;
  for (int64_t node = 0; node < count; ++node, x += math::pyramid_fan) {
    auto low = hn::LoadU(d, x);
    auto high = low;
    auto are_numbers = hn::Eq(low, low);
    CISOID_UNROLL
    for (int k = hn::MaxLanes(d); k < math::pyramid_fan; k += hn::MaxLanes(d)) {
      const auto more = hn::LoadU(d, x + k);
      low = hn::Min(low, more);
      high = hn::Max(high, more);
      are_numbers = hn::And(are_numbers, hn::Eq(more, more));
    }
    nodes[node] = {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
    if (!hn::AllTrue(d, are_numbers)) nodes[node] = math::extremes_of<T>(x);
  }
}

PeakKernels<float> single_scans() { return {list_tops<float>, take_extremes<float>}; }
PeakKernels<double> double_scans() { return {list_tops<double>, take_extremes<double>}; }

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(single_scans);
HWY_EXPORT(double_scans);

template <>
PeakKernels<float> peak_kernels() {
  return HWY_DYNAMIC_DISPATCH(single_scans)();
}

template <>
PeakKernels<double> peak_kernels() {
  return HWY_DYNAMIC_DISPATCH(double_scans)();
}

}  // namespace cisoid::cpu
#endif
