// Memory to fetch into the cache while a transform's arithmetic leaves the bus idle.
#pragma once

#include <vector>

#include "cpu/memory.hpp"

namespace cisoid::cpu {

class Lookahead {
 public:
  struct Span {
    const std::byte* next;
    const std::byte* end;
  };

  void clear() {
    spans_.clear();
    first_ = 0;
  }
  void add(const void* start, std::int64_t bytes) {
    const auto* const next = static_cast<const std::byte*>(start);
    spans_.push_back({next, next + bytes});
  }

  // Where to fetch this many lines, or null if nothing is left. They may run past the span's end,
  // which does no harm.
  const std::byte* take(std::int64_t lines) {
    if (first_ == spans_.size()) return nullptr;
    Span& span = spans_[first_];
    const std::byte* const start = span.next;
    span.next += lines * cache_line_bytes;
    if (span.next >= span.end) ++first_;
    return start;
  }

  // Fetches so many lines now, or all that are left.
  void fetch(std::int64_t lines) {
    for (; first_ < spans_.size(); ++first_) {
      for (Span& span = spans_[first_]; span.next < span.end; span.next += cache_line_bytes) {
        if (lines-- == 0) return;
        __builtin_prefetch(span.next, 0, 2);
      }
    }
  }

 private:
  std::vector<Span> spans_;
  std::size_t first_ = 0;
};

// A transform's work memory, and what it may fetch meanwhile.
template <typename T>
struct Work {
  T* numbers;
  Lookahead* ahead = nullptr;

  Work operator+(std::int64_t offset) const { return {numbers + offset, ahead}; }
};

}  // namespace cisoid::cpu
