#pragma once

#include <atomic>
#include <cstdint>

namespace cisoid::backend {

// Counts the bytes that a back end has handed out.
class MemoryUse {
 public:
  void add(std::int64_t bytes) {
    const std::int64_t now = in_use_ += bytes;
    std::int64_t peak = peak_;
    while (now > peak && !peak_.compare_exchange_weak(peak, now)) {
    }
  }
  void remove(std::int64_t bytes) { in_use_ -= bytes; }
  void reset_peak() { peak_ = in_use_.load(); }
  [[nodiscard]] std::int64_t in_use() const { return in_use_; }
  [[nodiscard]] std::int64_t peak() const { return peak_; }

 private:
  std::atomic<std::int64_t> in_use_ = 0;
  std::atomic<std::int64_t> peak_ = 0;
};

}  // namespace cisoid::backend
