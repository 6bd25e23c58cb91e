// Running sums, compiled for each vector set.
#include <algorithm>

#include "cpu/kernels/reducers.hpp"
#include "cpu/kernels/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/scans.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/kernels/loops.inl"
#include "cpu/kernels/sums.inl"

template <typename Sum, typename T>
HWY_INLINE void scan_in_turn(Sum& sum, AnyParts values, AnyParts sums, int64_t first, int64_t end) {
  for (int64_t i = first; i < end; ++i) {
    sum.push(fetch<T>(values, i), 0);
    put(sums, i, sum.first());
  }
}

// Lane i gets lane i - Distance, and the first lanes get those of `before`.
template <int Distance>
HWY_INLINE hn::Vec<Doubles> moved_up(hn::Vec<Doubles> v, hn::Vec<Doubles> before) {
  const Doubles d;
  const hn::RebindToSigned<Doubles> di;
  const auto sources = hn::Max(hn::Iota(di, -Distance), hn::Zero(di));
  return hn::IfThenElse(hn::Not(hn::FirstN(d, Distance)),
                        hn::TableLookupLanes(v, hn::IndicesFromVec(d, sources)), before);
}

HWY_INLINE hn::Vec<Doubles> last_lane(hn::Vec<Doubles> v) {
  const hn::RebindToSigned<Doubles> di;
  return hn::TableLookupLanes(v, hn::IndicesFromVec(Doubles(), hn::Set(di, double_lanes - 1)));
}

template <int Distance = 1>
HWY_INLINE hn::Vec<Doubles> scan_of_lanes(hn::Vec<Doubles> v) {
  if constexpr (Distance < double_lanes) {
    return scan_of_lanes<2 * Distance>(v + moved_up<Distance>(v, hn::Zero(Doubles())));
  } else {
    return v;
  }
}

// Sums of doubles are mended afterwards, by a second scan of how far each is from its neighbour
// plus its term. Returns how many points it has summed. That is none if a sum of doubles is not
// finite, which might be for the order of its terms alone.
template <typename T, bool Naive>
HWY_INLINE int64_t scan_by_vectors(math::Sum<T, Naive>& sum, const std::byte* values, double* sums,
                                   int64_t count) {
  const Doubles d;
  auto total = hn::Set(d, sum.total);
  auto error = hn::Set(d, sum.error);
  auto zero_if_finite = hn::Zero(d);
  int64_t i = 0;
  for (; i + double_lanes <= count; i += double_lanes) {
    const auto terms = widened(load_terms<T>(values, i));
    const auto local = scan_of_lanes(terms);
    auto running = total + local;
    if constexpr (math::Sum<T, Naive>::compensated) {
      Sums<true> step = {moved_up<1>(running, total), hn::Set(d, -0.0)};
      step.push(terms);
      const auto errors = error + scan_of_lanes((step.total - running) + step.error);
      total = last_lane(running);
      error = last_lane(errors);
      running = running + errors;
      zero_if_finite = hn::MulAdd(running, hn::Zero(d), zero_if_finite);
    } else {
      total = total + last_lane(local);
    }
    hn::StoreU(running, d, sums + i);
  }
  if (!hn::AllFalse(d, hn::IsNaN(zero_if_finite))) return 0;
  sum = {hn::GetLane(total), hn::GetLane(error)};
  return i;
}

template <typename T, bool Naive>
void scan_along(Accumulators accumulators, AnyParts values, AnyParts sums, const Walk& walk) {
  using Sum = math::Sum<T, Naive>;
  const auto [rows, count, pitch, row_stride, stride] = walk;
  for (int64_t row = 0; row < rows; ++row) {
    auto sum = get<Sum>(accumulators, row);
    int64_t first = row * row_stride;
    const int64_t end = first + count;
    if constexpr (math::Float<T>) {
      first += scan_by_vectors(sum, values.re + first * sizeof(T),
                               reinterpret_cast<double*>(sums.re) + first, count);
    }
    scan_in_turn<Sum, T>(sum, values, sums, first, end);
    put(accumulators, row, sum);
  }
}

template <typename T, bool Naive>
void scan_across(Accumulators accumulators, AnyParts values, AnyParts sums, const Walk& walk) {
  using Sum = math::Sum<T, Naive>;
  const auto [rows, count, pitch, row_stride, stride] = walk;
  if constexpr (Sum::compensated) {
    for (int64_t first = 0; first < count * stride; first += stride) {
      CISOID_INDEPENDENT
      for (int64_t row = 0; row < rows; ++row) {
        auto sum = get<Sum>(accumulators, row);
        sum.push(get<T>(values, first + row), 0);
        put(sums, first + row, sum.first());
        put(accumulators, row, sum);
      }
    }
  } else {
    // Stores cost most, and here each step's sums serve as the next one's accumulators.
    using Wide = math::Wide<T>;
    AnyParts before = accumulators.leading;
    for (int64_t first = 0; first < count * stride; first += stride) {
      CISOID_INDEPENDENT
      for (int64_t row = 0; row < rows; ++row) {
        put(sums, first + row,
            math::add(get<Wide>(before, row), static_cast<Wide>(fetch<T>(values, first + row))));
      }
      before = sums.after_bytes(first * int64_t{sizeof(Wide)});
    }
    std::copy_n(before.re, rows * sizeof(Wide), accumulators.leading.re);
  }
}

template <ScanKernel Scan>
void scan_parts(Accumulators accumulators, AnyParts values, AnyParts sums, const Walk& walk) {
  Scan(accumulators, values, sums, walk);
  Scan(imaginary_part(accumulators), {values.im}, {sums.im}, walk);
}

template <typename T, bool Naive>
ScanKernel scan_of(bool is_across) {
  using Real = math::RealOf<T>;
  if constexpr (math::ComplexFloat<T>) {
    return is_across ? scan_parts<scan_across<Real, Naive>> : scan_parts<scan_along<Real, Naive>>;
  } else {
    return is_across ? scan_across<T, Naive> : scan_along<T, Naive>;
  }
}

ScanKernel find_scan(DType dtype, bool is_across, bool is_naive) {
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) {
    return is_naive ? scan_of<T, math::Sum<T>::compensated>(is_across)
                    : scan_of<T, false>(is_across);
  });
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_scan);

ScanKernel scan_kernel(DType dtype, bool is_across, bool is_naive) {
  return HWY_DYNAMIC_DISPATCH(find_scan)(dtype, is_across, is_naive);
}

}  // namespace cisoid::cpu
#endif
