#pragma once

#include "cpu/memory.hpp"
#include "cpu/parts.hpp"

namespace cisoid::cpu {

// Deinterleaved arrays, each with room for `points` values and max_lanes to spare. Those of double
// have room for any dtype.
template <typename T>
class ComplexArrays {
 public:
  ComplexArrays() = default;
  ComplexArrays(int64_t count, int64_t points, bool is_counted = false)
      : stride_(part_length(points)),
        block_(is_counted ? counted_block(bytes(count, points)) : Block(bytes(count, points))) {}

  Parts<T> operator[](int64_t number) const {
    T* const first = block_.data<T>() + 2 * number * stride_;
    return {first, first + stride_};
  }

  [[nodiscard]] int64_t bytes() const { return block_.bytes(); }
  // Saturates, at a size that no allocation can meet.
  static int64_t bytes(int64_t count, int64_t points) {
    int64_t total = 0;
    const bool overflows =
        __builtin_mul_overflow(part_length(points), 2 * count * int64_t{sizeof(T)}, &total);
    return overflows ? INT64_MAX : total;
  }

 private:
  // An odd number of cache lines, so that parts of a round size do not share cache sets.
  static int64_t part_length(int64_t points) {
    constexpr int64_t line = cache_line_bytes / sizeof(T);
    return round_up(points, 2 * max_lanes) + 5 * line;
  }

  int64_t stride_ = 0;
  Block block_;
};

}  // namespace cisoid::cpu
