// Programs that only move a contiguous row, which a transform can read or write by itself.
#pragma once

#include <cstring>
#include <optional>

#include "backend/backend.hpp"
#include "cpu/fft/kernels.hpp"

namespace cisoid::cpu {

struct ContiguousAccess {
  backend::Access access;
  int64_t length;
  bool is_real;
  int scale_slot = -1;  // The scalar by which a store multiplies, if there is one.

  // Whether the bounds hold all along the row that starts at `origin`.
  [[nodiscard]] bool covers(const int64_t* origin) const;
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

}  // namespace cisoid::cpu
