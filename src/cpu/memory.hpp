// Host memory, aligned to a cache line. Large blocks are pooled, since fresh pages fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "backend/memory_use.hpp"

namespace cisoid::cpu {

inline constexpr std::int64_t cache_line_bytes = 64;

// Starts to fetch memory into the cache. The memory need not exist. Unless this is inlined at once,
// g++ may find that it has no effect, and drop the call.
[[gnu::always_inline]] inline void prefetch(const void* start, std::int64_t bytes) {
  const std::int64_t lead = reinterpret_cast<std::uintptr_t>(start) % cache_line_bytes;
  for (std::int64_t at = -lead; at < bytes; at += cache_line_bytes) {
    __builtin_prefetch(static_cast<const std::byte*>(start) + at);
  }
}

// Uninitialised memory. Throws OutOfMemory.
class Block {
 public:
  Block() = default;
  // With `use`, the bytes count there while the block lives.
  explicit Block(std::int64_t bytes, backend::MemoryUse* use = nullptr);

  template <typename T = std::byte>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(memory_.get());
  }
  [[nodiscard]] std::int64_t bytes() const { return memory_ ? memory_.get_deleter().bytes : 0; }

 private:
  struct Release {
    std::int64_t bytes;
    backend::MemoryUse* use;
    void operator()(void* data) const;
  };
  std::unique_ptr<void, Release> memory_;
};

// A block that counts as in use: an array, a cached table or array-sized work space.
Block counted_block(std::int64_t bytes);

void trim_pool();

}  // namespace cisoid::cpu
