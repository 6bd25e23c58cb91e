// The kernels of reductions and running sums. They read no point beyond those that they are given,
// so the points may lie in an array's own memory.
#pragma once

#include "backend/reduction.hpp"
#include "cpu/kernels/portable.hpp"
#include "math/reducers.hpp"

namespace cisoid::cpu {

// Reducers of math/reducers.hpp side by side: each of their two members has its arrays.
struct Accumulators {
  AnyParts leading;
  AnyParts trailing;
};

template <typename Reducer>
CISOID_INLINE Reducer get(const Accumulators& accumulators, int64_t i) {
  Reducer reducer;
  auto& [leading, trailing] = reducer;
  leading = get<std::remove_reference_t<decltype(leading)>>(accumulators.leading, i);
  trailing = get<std::remove_reference_t<decltype(trailing)>>(accumulators.trailing, i);
  return reducer;
}

template <typename Reducer>
CISOID_INLINE void put(const Accumulators& accumulators, int64_t i, const Reducer& reducer) {
  const auto& [leading, trailing] = reducer;
  put(accumulators.leading, i, leading);
  put(accumulators.trailing, i, trailing);
}

// These gain little from wider vectors, so they are compiled once.
template <typename Reducer>
[[gnu::noinline]] void reset(Accumulators accumulators, int64_t count) {
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < count; ++i) put(accumulators, i, Reducer::identity());
}

template <typename Reducer>
void merge(Accumulators accumulators, Accumulators others, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    auto reducer = get<Reducer>(accumulators, i);
    reducer.merge(get<Reducer>(others, i));
    put(accumulators, i, reducer);
  }
}

template <typename Reducer>
void finish(Accumulators accumulators, AnyParts first, AnyParts second, int64_t count) {
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < count; ++i) {
    auto reducer = get<Reducer>(accumulators, i);
    reducer.settle();
    put(first, i, reducer.first());
    put(second, i, reducer.second());
  }
}

template <typename Reducer>
[[gnu::noinline]] void merge_into_one(Accumulators accumulators, int64_t number,
                                      Accumulators others, int64_t count) {
  auto reducer = get<Reducer>(accumulators, number);
  for (int64_t i = 0; i < count; ++i) reducer.merge(get<Reducer>(others, i));
  put(accumulators, number, reducer);
}

// The longest run that a kernel may be given.
inline constexpr int64_t most_run_points = 1 << 14;

// Points that lie side by side. Point i has the position `position + i * stride`, where the stride
// is positive.
struct Run {
  AnyParts values;
  int64_t count;
  int64_t position = 0;
  int64_t stride = 1;
};

struct ReduceKernels {
  void (*reset)(Accumulators, int64_t count);
  // Accumulator i takes points (row, i), whose positions are `position` plus their element numbers.
  void (*push)(Accumulators, AnyParts values, int64_t position, const Walk& walk);
  // One accumulator takes a whole run.
  void (*fold)(Accumulators, int64_t number, const Run& run);
  // Accumulator i takes number i of the others.
  void (*merge)(Accumulators, Accumulators others, int64_t count);
  void (*finish)(Accumulators, AnyParts first, AnyParts second, int64_t count);
};

// With `of_products`, the dtype is float32 or float64, and the terms are the products of two parts.
ReduceKernels sum_kernels(DType dtype, bool of_products = false);
ReduceKernels product_kernels(DType dtype);
// Without positions, the second result is of no use.
ReduceKernels extreme_kernels(DType dtype, bool is_greatest, bool has_positions);

// Sum number `row` runs along its row. The walk's strides apply to both `values` and `sums`. One of
// them is 1: that of the rows if `is_across`, and otherwise that along them.
using ScanKernel = void (*)(Accumulators, AnyParts values, AnyParts sums, const Walk& walk);
ScanKernel scan_kernel(DType dtype, bool is_across, bool is_naive);

}  // namespace cisoid::cpu
