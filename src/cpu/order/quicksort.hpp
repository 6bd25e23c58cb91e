// Sorting and selection of keys in memory.
#pragma once

#include <span>

#include "cpu/kernels/sorting.hpp"

namespace cisoid::cpu {

// Rows of n keys, one after another. They must be readable for max_lanes past their end.
template <typename Key>
struct KeyRows {
  Key* keys;
  int64_t rows;
  int64_t n;
};

// With ranks, which ascend, it only partitions each row at those. The result is the same with any
// number of threads.
template <typename Key>
void quicksort(const SortKernels<Key>& kernels, const KeyRows<Key>& rows,
               std::span<const int64_t> ranks, int threads);

// Fills `positions` with those that put each row of the keys in order, equal ones as they come.
template <typename Key>
void argsort(const SortKernels<int64_t>& kernels, const Key* keys,
             const KeyRows<int64_t>& positions, int threads);

}  // namespace cisoid::cpu
