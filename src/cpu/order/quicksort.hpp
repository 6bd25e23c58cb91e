// Sorting and selection of keys in memory.
#pragma once

#include <span>

#include "cpu/kernels/sorting.hpp"

namespace cisoid::cpu {

// Rows of n keys, one after another, with as much spare room. Both arrays must be readable for
// max_lanes past their ends.
template <typename Key>
struct KeyRows {
  Key* keys;
  Key* spare;
  int64_t rows;
  int64_t n;
};

// With ranks, which ascend, only the keys at those need end in their places.
struct Wanted {
  std::span<const int64_t> ranks{};
  bool keeps_others = true;  // If not, the other places end with any keys at all.
};

// The result is the same with any number of threads.
template <typename Key>
void quicksort(const SortKernels<Key>& kernels, const KeyRows<Key>& rows, Wanted wanted,
               int threads);

// Fills `positions` with those that put each row of the keys in order, equal ones as they come.
template <typename Key>
void argsort(const SortKernels<int64_t>& kernels, const Key* keys,
             const KeyRows<int64_t>& positions, int threads);

}  // namespace cisoid::cpu
