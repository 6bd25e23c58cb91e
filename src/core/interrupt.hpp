// Where long work may be given up; see detail::set_interrupt_check.
#pragma once

#include <cstdint>

namespace cisoid::core {

// Throws if the user has asked to stop. It takes a few nanoseconds, and no lock may be held.
void poll_interrupt();

// The same, once in many steps of a tight loop.
inline void poll_interrupt(std::int64_t step) {
  if (step % 4096 == 4095) poll_interrupt();
}

// While one lives, this thread's work runs to its end.
class Uninterruptible {
 public:
  Uninterruptible();
  Uninterruptible(const Uninterruptible&) = delete;
  Uninterruptible& operator=(const Uninterruptible&) = delete;
  ~Uninterruptible();
};

}  // namespace cisoid::core
