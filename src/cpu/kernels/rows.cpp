// Extremes and running sums, compiled for each vector set.
#include "cpu/kernels/rows.hpp"

#include "cpu/kernels/portable.hpp"
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/rows.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Only the winner of each column goes to the reducer, whose branches are slow.
template <typename T, bool Greatest>
void push_extremes(Accumulators accumulators, AnyParts values, int64_t position, const Walk& walk) {
  const hn::ScalableTag<T> d;
  constexpr int64_t lanes = hn::MaxLanes(d);
  const T* const x = reinterpret_cast<const T*>(values.re);
  const auto push = [&](int64_t row, int64_t i) {
    auto reducer = get<math::Extreme<T, Greatest>>(accumulators, i);
    reducer.push(x[row * walk.pitch + i], position + row * walk.row_stride + i * walk.stride);
    put(accumulators, i, reducer);
  };
  int64_t i = 0;
  for (; i + lanes <= walk.count; i += lanes) {
    auto best = hn::LoadU(d, x + i);
    auto best_row = hn::Zero(d);  // A block has few enough rows for a float to count them.
    for (int64_t row = 1; row < walk.rows; ++row) {
      const auto next = hn::LoadU(d, x + row * walk.pitch + i);
      const auto holds =
          hn::Or(Greatest ? hn::Ge(best, next) : hn::Le(best, next), hn::IsNaN(best));
      best = hn::IfThenElse(holds, best, next);
      best_row = hn::IfThenElse(holds, best_row, hn::Set(d, static_cast<T>(row)));
    }
    T rows[lanes];
    hn::StoreU(best_row, d, rows);
    for (int64_t lane = 0; lane < lanes; ++lane) push(static_cast<int64_t>(rows[lane]), i + lane);
  }
  for (; i < walk.count; ++i) {
    for (int64_t row = 0; row < walk.rows; ++row) push(row, i);
  }
}

template <typename T>
void scan_adjacent(Accumulators accumulators, AnyParts values, AnyParts sums, const Walk& walk) {
  const auto [rows, count, pitch, row_stride, stride] = walk;
  for (int64_t first = 0; first < count * stride; first += stride) {
    CISOID_INDEPENDENT
    for (int64_t row = 0; row < rows; ++row) {
      auto sum = get<math::Sum<T>>(accumulators, row);
      sum.push(get<T>(values, first + row), 0);
      put(sums, first + row, sum.first());
      put(accumulators, row, sum);
    }
  }
}

// Stores cost most, and here each step's sums serve as the next one's accumulators.
template <typename T>
void scan_naively(Accumulators accumulators, AnyParts values, AnyParts sums, const Walk& walk) {
  const auto [rows, count, pitch, row_stride, stride] = walk;
  AnyParts before = accumulators.leading;
  for (int64_t first = 0; first < count * stride; first += stride) {
    CISOID_INDEPENDENT
    for (int64_t row = 0; row < rows; ++row) {
      put(sums, first + row, math::add(get<T>(before, row), get<T>(values, first + row)));
    }
    before = sums.after_bytes(first * int64_t{sizeof(double)});
  }
  CISOID_INDEPENDENT
  for (int64_t row = 0; row < rows; ++row) put(accumulators.leading, row, get<T>(before, row));
}

PushKernel find_extreme_push(bool greatest, DType dtype) {
  if (dtype == float32) return greatest ? push_extremes<float, true> : push_extremes<float, false>;
  if (dtype != float64) return nullptr;
  return greatest ? push_extremes<double, true> : push_extremes<double, false>;
}

ScanKernel find_adjacent_scan(DType dtype, bool is_naive) {
  if (is_naive && dtype == float64) return scan_naively<double>;
  if (is_naive && dtype == complex128) return scan_naively<math::Complex<double>>;
  return visit_number(dtype, []<typename T>(std::type_identity<T>) -> ScanKernel {
    if constexpr (math::Float<T> || math::ComplexFloat<T>) return scan_adjacent<T>;
    return nullptr;
  });
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_extreme_push);
HWY_EXPORT(find_adjacent_scan);

PushKernel extreme_push_kernel(backend::Reduction reduction, DType dtype) {
  using enum backend::Reduction;
  if (reduction != minimum && reduction != maximum) return nullptr;
  return HWY_DYNAMIC_DISPATCH(find_extreme_push)(reduction == maximum, dtype);
}

ScanKernel adjacent_scan_kernel(DType dtype, bool is_naive) {
  return HWY_DYNAMIC_DISPATCH(find_adjacent_scan)(dtype, is_naive);
}

}  // namespace cisoid::cpu
#endif
