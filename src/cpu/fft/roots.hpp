// Roots of unity, and the tables that hold them.
#pragma once

#include <vector>

#include "cpu/memory.hpp"
#include "cpu/parts.hpp"
#include "math/numbers.hpp"

namespace cisoid::cpu {

// exp(-2 pi i k / n), for 0 <= k < n. It is exact on the axes.
math::Complex<double> root_of_unity(int64_t k, int64_t n);

// The same for many k, to within two units in the last place, from two short tables.
class Roots {
 public:
  explicit Roots(int64_t n);

  math::Complex<double> operator()(int64_t k) const;

 private:
  int64_t n_;
  int fine_bits_;
  std::vector<math::Complex<double>> coarse_;
  std::vector<math::Complex<double>> fine_;  // Less 1, which keeps their digits.
};

// Bluestein's exp(-pi i k^2 / n), for 0 <= k < n.
class Chirp {
 public:
  explicit Chirp(int64_t n) : period_(2 * n), roots_(period_) {}

  math::Complex<double> operator()(int64_t k) const;

 private:
  int64_t period_;
  Roots roots_;
};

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
