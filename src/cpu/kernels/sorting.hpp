// The steps of a quicksort, on keys: signed integers that are in the same order as the values.
#pragma once

#include <cstdint>

#include "cpu/parts.hpp"

namespace cisoid::cpu {

// To be sorted, an array of keys must be readable for max_lanes past its end.
template <typename Key>
struct SortKernels {
  // These two convert the bits of floats of the keys' size, and `to` may be `from`. Every NaN gets
  // the greatest key, and the first returns whether there was one.
  bool (*to_keys)(const Key* from, Key* to, int64_t n);
  void (*to_floats)(const Key* from, Key* to, int64_t n);

  int64_t longest_leaf;
  void (*sort_leaf)(Key* keys, int64_t n);

  // These two take at least half of longest_leaf keys. The pivot is one of them.
  Key (*choose_pivot)(const Key* keys, int64_t n);
  // Puts the keys below the pivot first, and returns their number.
  int64_t (*partition)(Key* keys, int64_t n, Key pivot);
};

template <typename Key>
SortKernels<Key> sort_kernels();
template <>
SortKernels<std::int32_t> sort_kernels();
template <>
SortKernels<std::int64_t> sort_kernels();

}  // namespace cisoid::cpu
