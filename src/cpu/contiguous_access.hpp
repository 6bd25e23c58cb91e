// Programs that only move a contiguous row, which a transform can read or write by itself.
#pragma once

#include <array>
#include <cstring>
#include <optional>

#include "backend/backend.hpp"
#include "cpu/fft/kernels.hpp"
#include "cpu/tile.hpp"

namespace cisoid::cpu {

struct ContiguousAccess {
  backend::Access access;
  int64_t length;
  bool is_real;
  int scale_slot = -1;  // The scalar by which a store multiplies, if there is one.

  // Whether the bounds hold all along the rows that start at `origin`.
  [[nodiscard]] bool covers(const int64_t* origin, const Sweep& rows = {}) const;
  [[nodiscard]] int64_t first_element(const int64_t* origin) const;

  // The row that starts at an element.
  template <typename T>
  [[nodiscard]] Points<T> points(const backend::Bindings& bindings, int64_t element) const {
    T scale = 1;
    if (scale_slot >= 0)
      std::memcpy(&scale, bindings.scalars[scale_slot].bytes.data(), sizeof scale);
    T* const numbers = static_cast<T*>(bindings.buffers[access.buffer]);
    return {numbers + (is_real ? element : 2 * element), nullptr, 0, !is_real, scale, scale};
  }
};

// Memory is contiguous along `axis`, which counts from the end.
std::optional<ContiguousAccess> contiguous_load(const backend::Program& program, int axis = -1);
std::optional<ContiguousAccess> contiguous_store(const backend::Program& program, int axis = -1);

// A load of a contiguous real row's even samples, and then of its odd ones backwards, with which a
// cosine or sine transform starts.
struct FoldedLoad {
  ContiguousAccess row;
  int odd_sign;
  int odd_buffer;
  int64_t odd_offset;  // The element of that buffer at which the first row would start.

  // The two views may have buffers of their own, so only their addresses show that they interleave.
  template <typename T>
  [[nodiscard]] bool holds(const backend::Bindings& bindings) const {
    return static_cast<T*>(bindings.buffers[odd_buffer]) + odd_offset ==
           row.points<T>(bindings, row.access.index.offset).re;
  }
};
std::optional<FoldedLoad> folded_load(const backend::Program& program);

// A store of the real part of input 0 times a weight, with which a cosine transform ends.
struct WeightedStore {
  ContiguousAccess row;
  std::array<int, 2> slots;  // The inputs that are the weight's two parts.
};
std::optional<WeightedStore> weighted_store(const backend::Program& program);

}  // namespace cisoid::cpu
