#include "cpu/memory.hpp"

#include <fmt/format.h>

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

constexpr std::int64_t smallest_mapped_bytes = 128 << 10;
constexpr std::int64_t largest_bytes = std::int64_t{1} << 62;

// Eight sizes to an octave, so that blocks of nearly the same size serve each other.
std::int64_t pooled_size(std::int64_t bytes) {
  if (bytes < smallest_mapped_bytes)
    return round_up(std::max<std::int64_t>(bytes, 1), cache_line_bytes);
  return round_up(bytes, std::bit_floor(static_cast<std::uint64_t>(bytes)) / 8);
}

// Blocks that have been freed, for the next call that wants their size.
class Pool {
 public:
  struct Source {
    void* (*allocate)(std::int64_t bytes);
    void (*release)(void* data, std::int64_t bytes);
  };

  Pool(Source source, std::size_t most_blocks) : source_(source), most_blocks_(most_blocks) {
    idle_.reserve(most_blocks);
  }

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
    if (void* data = source_.allocate(bytes)) return data;
    trim();
    return source_.allocate(bytes);
  }

  void give(void* data, std::int64_t bytes) {
    if (bytes > limit_bytes_) return source_.release(data, bytes);
    const std::lock_guard lock(mutex_);
    while (idle_bytes_ + bytes > limit_bytes_ || idle_.size() == most_blocks_) drop_oldest();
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

  void drop_oldest() {
    source_.release(idle_.front().data, idle_.front().bytes);
    idle_bytes_ -= idle_.front().bytes;
    idle_.erase(idle_.begin());
  }

  Source source_;
  std::size_t most_blocks_;
  core::ForkSafeMutex mutex_;
  std::vector<Mapping> idle_;  // Oldest first.
  std::int64_t idle_bytes_ = 0;
  std::int64_t limit_bytes_ = std::min(std::int64_t{1} << 30, platform::total_memory_bytes() / 8);
};

// Even small blocks are pooled, since an aligned one takes the heap longer than a small call's
// work.
Pool& pool_for(std::int64_t bytes) {
  static Pool* const mapped = new Pool({platform::map_pages, platform::unmap_pages}, 256);
  static Pool* const small =
      new Pool({[](std::int64_t size) { return std::aligned_alloc(cache_line_bytes, size); },
                [](void* data, std::int64_t /*size*/) { std::free(data); }},
               32);
  return bytes >= smallest_mapped_bytes ? *mapped : *small;
}

void* acquire(std::int64_t bytes) {
  return bytes > largest_bytes ? nullptr : pool_for(bytes).take(pooled_size(bytes));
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
  pool_for(bytes).give(data, pooled_size(bytes));
}

Block counted_block(std::int64_t bytes) { return Block(bytes, &backend::host().memory_use); }

void trim_pool() {
  pool_for(0).trim();
  pool_for(smallest_mapped_bytes).trim();
  platform::trim_heap();
}

}  // namespace cisoid::cpu
