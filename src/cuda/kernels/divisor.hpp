// Division by a product and a shift, where a GPU's own takes some twenty steps.
#pragma once

#include "math/numbers.hpp"

namespace cisoid::kernels {

// A positive number, which the host prepares.
struct alignas(16) Divisor {
  unsigned value;
  unsigned shift;       // 31 + ceil(log2(value))
  unsigned reciprocal;  // ceil(2^shift / value)
  unsigned padding = 0;

  static constexpr Divisor of(unsigned value) {
    unsigned shift = 31;
    while (1U << (shift - 31) < value) ++shift;
    return {value, shift, static_cast<unsigned>(((math::UInt64{1} << shift) - 1) / value + 1)};
  }

  // Divides a count under 2^31 in place, and returns the remainder.
  constexpr unsigned take_remainder(unsigned& count) const {
    const unsigned whole = count;
    count = static_cast<unsigned>(math::UInt64{whole} * reciprocal >> shift);
    return whole - count * value;
  }

  [[nodiscard]] constexpr int floor_divide(int n) const {
    const int sign = n >> 31;
    auto count = static_cast<unsigned>(n ^ sign);
    take_remainder(count);
    return sign ^ static_cast<int>(count);
  }
  [[nodiscard]] constexpr int remainder(int n) const {
    return n - floor_divide(n) * static_cast<int>(value);
  }
};

// 2^Bits, known to the compiler.
template <int Bits>
struct PowerOfTwo {
  static constexpr int floor_divide(int n) { return n >> Bits; }
  static constexpr int remainder(int n) { return n & ((1 << Bits) - 1); }
};

}  // namespace cisoid::kernels
