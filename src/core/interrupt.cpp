#include "core/interrupt.hpp"

#include <atomic>

#include "cisoid/embedding.hpp"
#include "platform/process.hpp"

namespace cisoid {
namespace {

constexpr std::int64_t milliseconds_between_checks = 100;

std::atomic<void (*)()> interrupt_check = nullptr;
thread_local int uninterruptible_scopes = 0;
thread_local std::int64_t last_check_milliseconds = 0;

}  // namespace

void detail::set_interrupt_check(void (*check)()) { interrupt_check = check; }

void core::poll_interrupt() {
  const auto check = interrupt_check.load(std::memory_order_relaxed);
  if (check == nullptr || uninterruptible_scopes > 0) return;
  const std::int64_t now = platform::coarse_milliseconds();
  if (now - last_check_milliseconds < milliseconds_between_checks) return;
  last_check_milliseconds = now;
  check();
}

core::Uninterruptible::Uninterruptible() { ++uninterruptible_scopes; }
core::Uninterruptible::~Uninterruptible() { --uninterruptible_scopes; }

}  // namespace cisoid
