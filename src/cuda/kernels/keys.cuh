// Keys: signed integers that are in the same order as the values that they stand for.
#pragma once

#include "cuda/kernels/lanes.cuh"

namespace cisoid::kernels {

template <typename T>
using KeyOf = math::If<sizeof(T) == 4, int, Int64>;

// Every NaN has this key.
template <typename Key>
inline constexpr Key greatest_key = static_cast<Key>(~Unsigned<Key>{0} >> 1);

// A negative float falls as its other bits rise.
template <typename Key>
CISOID_INLINE Key flip_negative(Key bits) {
  return bits ^ ((bits >> (8 * sizeof(Key) - 1)) & greatest_key<Key>);
}

template <typename T>
CISOID_INLINE KeyOf<T> key_of(T value) {
  KeyOf<T> bits;
  CISOID_COPY_BYTES(&bits, &value, sizeof bits);
  if constexpr (math::Float<T>) {
    return math::isnan(value) ? greatest_key<KeyOf<T>> : flip_negative(bits);
  } else {
    return bits;
  }
}

template <typename T>
CISOID_INLINE T value_of(KeyOf<T> key) {
  const KeyOf<T> bits = math::Float<T> ? flip_negative(key) : key;
  T value;
  CISOID_COPY_BYTES(&value, &bits, sizeof value);
  return value;
}

template <typename T>
CISOID_INLINE T lesser(T a, T b) {
  return b < a ? b : a;
}

template <typename T>
CISOID_INLINE T greater(T a, T b) {
  return b < a ? a : b;
}

using OneLane = Spread<1, 1, 1>;

CISOID_INLINE int lane_index() { return thread_index() % warp_size; }

}  // namespace cisoid::kernels
