// Roots of unity, and the tables that hold them.
#pragma once

#include "cpu/memory.hpp"
#include "cpu/parts.hpp"
#include "math/numbers.hpp"

namespace cisoid::cpu {

// exp(-2 pi i k / n), for 0 <= k < n. It is exact on the axes.
math::Complex<double> root_of_unity(int64_t k, int64_t n);

// Bluestein's exp(-pi i k^2 / n), for 0 <= k < n.
math::Complex<double> chirp(int64_t k, int64_t n);

// The length, at least 2n - 1, at which Bluestein's method convolves: a multiple of `multiple`,
// which is a power of two.
int64_t bluestein_length(int64_t n, int64_t multiple);

template <typename T>
math::Complex<T> rounded(math::Complex<double> z) {
  return math::cast<math::Complex<T>>(z);
}

constexpr int odd_part(int radix) { return radix % 2 == 0 ? odd_part(radix / 2) : radix; }

// `count` packed points (see kernels.hpp), whose lanes are value(point, lane).
template <typename T, typename Value>
Block packed_table(int64_t count, int lanes, const Value& value) {
  Block table = counted_block(count * 2 * lanes * sizeof(T));
  T* next = table.data<T>();
  for (int64_t point = 0; point < count; ++point, next += 2 * lanes) {
    for (int lane = 0; lane < lanes; ++lane) {
      const math::Complex<T> z = rounded<T>(value(point, lane));
      next[lane] = z.re;
      next[lanes + lane] = z.im;
    }
  }
  return table;
}

// Where vector number `vector` of `count` points starts. The last overlaps the one before it.
constexpr int64_t vector_start(int64_t vector, int64_t count, int64_t lanes) {
  return vector * lanes < count - lanes ? vector * lanes : count - lanes;
}

}  // namespace cisoid::cpu
