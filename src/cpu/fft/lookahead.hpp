// Memory to fetch into the cache while a transform's arithmetic leaves the bus idle.
#pragma once

#include <algorithm>
#include <vector>

#include "cpu/memory.hpp"

namespace cisoid::cpu {

// Cache lines that lie `step` bytes apart. There are none if `next` is null.
struct Lines {
  const std::byte* next = nullptr;
  std::int64_t step = cache_line_bytes;
};

class Lookahead {
 public:
  void clear() {
    spans_.clear();
    first_ = 0;
    lines_left_ = 0;
  }
  void add(const void* start, std::int64_t bytes) {
    add(Lines{static_cast<const std::byte*>(start)},
        (bytes + cache_line_bytes - 1) / cache_line_bytes);
  }
  void add(Lines lines, std::int64_t count) {
    spans_.push_back({lines, count});
    lines_left_ += count;
  }

  // Where to fetch so many lines. They may run past their span's end, which does no harm.
  Lines take(std::int64_t count) {
    if (first_ == spans_.size()) return {};
    Span& span = spans_[first_];
    const Lines taken = span.lines;
    span.lines.next += count * taken.step;
    lines_left_ -= std::min(count, span.count);
    span.count -= count;
    if (span.count <= 0) ++first_;
    return taken;
  }

  [[nodiscard]] std::int64_t lines_left() const { return lines_left_; }
  // Fetches lines now, until no more than so many are left.
  void fetch_until(std::int64_t left) {
    while (lines_left_ > left) {
      const std::int64_t count = std::min(spans_[first_].count, lines_left_ - left);
      const auto [next, step] = take(count);
      for (std::int64_t k = 0; k < count; ++k) __builtin_prefetch(next + k * step, 0, 2);
    }
  }

 private:
  struct Span {
    Lines lines;
    std::int64_t count;
  };

  std::vector<Span> spans_;
  std::size_t first_ = 0;
  std::int64_t lines_left_ = 0;
};

// A transform's work memory, and what it may fetch meanwhile.
template <typename T>
struct Work {
  T* numbers;
  Lookahead* ahead = nullptr;

  Work operator+(std::int64_t offset) const { return {numbers + offset, ahead}; }
  [[nodiscard]] Lines to_fetch(std::int64_t count) const {
    return ahead != nullptr ? ahead->take(count) : Lines{};
  }
};

}  // namespace cisoid::cpu
