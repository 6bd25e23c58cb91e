// Values in cache are deinterleaved: the real parts lie in one array, the imaginary in another.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtypes.hpp"
#include "core/layout.hpp"

namespace cisoid::cpu {

using core::ceil_div;
using std::int64_t;

constexpr int64_t round_up(int64_t a, int64_t multiple) { return ceil_div(a, multiple) * multiple; }

// Element-wise kernels may read and write up to a multiple of this many points: the widest vector.
inline constexpr int64_t max_lanes = 16;

// Values of any dtype. Only a complex type uses `im`.
struct AnyParts {
  std::byte* re = nullptr;
  std::byte* im = nullptr;

  [[nodiscard]] AnyParts after_bytes(int64_t bytes) const {
    return {re + bytes, im == nullptr ? nullptr : im + bytes};
  }
};

inline int part_bytes(DType dtype) { return itemsize(core::real_type(dtype)); }

// Values of float or double.
template <typename T>
struct Parts {
  T* re = nullptr;
  T* im = nullptr;

  T* operator[](int part) const { return part == 0 ? re : im; }
  Parts operator+(int64_t offset) const { return {re + offset, im + offset}; }
  // Exchanging the parts on the way in and out turns a transform into its inverse, and a product
  // with w into one with conj(w).
  [[nodiscard]] Parts swapped(bool swap = true) const { return swap ? Parts{im, re} : *this; }
  operator AnyParts() const {
    return {reinterpret_cast<std::byte*>(re), reinterpret_cast<std::byte*>(im)};
  }
};

}  // namespace cisoid::cpu
