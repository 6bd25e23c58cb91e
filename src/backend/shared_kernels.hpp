#pragma once

#include <cstdint>

namespace cisoid::backend {

// Up to this length, a kernel of a row's own compiles quickly.
inline constexpr std::int64_t quickly_compiled_length = 64;

// Whether the work is too brief to be worth compiling a kernel that serves only its own length.
constexpr bool prefers_shared_kernel(std::int64_t length, std::int64_t rows) {
  return length > quickly_compiled_length && length * rows < (1 << 16) &&
         (length & (length - 1)) != 0;
}

}  // namespace cisoid::backend
