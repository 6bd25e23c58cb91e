#include "cpu/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

#include "backend/host.hpp"
#include "cisoid/error.hpp"
#include "core/cache.hpp"
#include "cpu/parts.hpp"
#include "platform/process.hpp"
#include "platform/resources.hpp"

namespace cisoid::cpu {
namespace {

constexpr std::int64_t smallest_pooled_bytes = 128 << 10;
constexpr std::int64_t largest_bytes = std::int64_t{1} << 62;

// Eight sizes to an octave, so that blocks of nearly the same size serve each other.
std::int64_t pooled_size(std::int64_t bytes) {
  return round_up(bytes, std::bit_floor(static_cast<std::uint64_t>(bytes)) / 8);
}

class Pool {
 public:
  Pool() { idle_.reserve(most_blocks); }

  // Null if the system has no room.
  void* take(std::int64_t bytes) {
    {
      const std::lock_guard lock(mutex_);
      const auto found = std::find_if(idle_.rbegin(), idle_.rend(),
                                      [&](const Mapping& idle) { return idle.bytes == bytes; });
      if (found != idle_.rend()) {
        void* data = found->data;
        idle_.erase(std::next(found).base());
        idle_bytes_ -= bytes;
        return data;
      }
    }
    if (void* data = platform::map_pages(bytes)) return data;
    trim();
    return platform::map_pages(bytes);
  }

  void give(void* data, std::int64_t bytes) {
    if (bytes > limit_bytes_) return platform::unmap_pages(data, bytes);
    const std::lock_guard lock(mutex_);
    while (idle_bytes_ + bytes > limit_bytes_ || idle_.size() == most_blocks) drop_oldest();
    idle_.push_back({data, bytes});
    idle_bytes_ += bytes;
  }

  void trim() {
    const std::lock_guard lock(mutex_);
    while (!idle_.empty()) drop_oldest();
  }

 private:
  struct Mapping {
    void* data;
    std::int64_t bytes;
  };
  static constexpr std::size_t most_blocks = 256;

  void drop_oldest() {
    platform::unmap_pages(idle_.front().data, idle_.front().bytes);
    idle_bytes_ -= idle_.front().bytes;
    idle_.erase(idle_.begin());
  }

  core::ForkSafeMutex mutex_;
  std::vector<Mapping> idle_;  // Oldest first.
  std::int64_t idle_bytes_ = 0;
  std::int64_t limit_bytes_ = std::min(std::int64_t{1} << 30, platform::total_memory_bytes() / 8);
};

Pool& pool() {
  static Pool* const instance = new Pool;
  return *instance;
}

void* acquire(std::int64_t bytes) {
  if (bytes > largest_bytes) return nullptr;
  if (bytes >= smallest_pooled_bytes) return pool().take(pooled_size(bytes));
  return std::aligned_alloc(cache_line_bytes,
                            round_up(std::max<std::int64_t>(bytes, 1), cache_line_bytes));
}

}  // namespace

Block::Block(std::int64_t bytes, backend::MemoryUse* use) : memory_(acquire(bytes), {bytes, use}) {
  if (!memory_) {
    throw OutOfMemory(fmt::format(
        "out of memory on cpu: asked for {} bytes ({:.3g} GiB); free some arrays or work in pieces",
        bytes, static_cast<double>(bytes) / (1 << 30)));
  }
  if (use != nullptr) use->add(bytes);
}

void Block::Release::operator()(void* data) const {
  if (use != nullptr) use->remove(bytes);
  if (bytes >= smallest_pooled_bytes) {
    pool().give(data, pooled_size(bytes));
  } else {
    std::free(data);
  }
}

Block counted_block(std::int64_t bytes) { return Block(bytes, &backend::host().memory_use); }

void trim_pool() {
  pool().trim();
  platform::trim_heap();
}

}  // namespace cisoid::cpu
