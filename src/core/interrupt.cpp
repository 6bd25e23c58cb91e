#include "core/interrupt.hpp"

#include <atomic>
#include <cstdint>
#include <ctime>

#include "cisoid/embedding.hpp"

namespace cisoid {
namespace {

constexpr std::int64_t milliseconds_between_checks = 100;

std::atomic<void (*)()> interrupt_check = nullptr;
thread_local int uninterruptible_scopes = 0;
thread_local std::int64_t last_check_milliseconds = 0;

// The coarse clock takes a quarter of the time of std::chrono's.
std::int64_t milliseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

}  // namespace

void detail::set_interrupt_check(void (*check)()) { interrupt_check = check; }

void core::poll_interrupt() {
  const auto check = interrupt_check.load(std::memory_order_relaxed);
  if (check == nullptr || uninterruptible_scopes > 0) return;
  const std::int64_t now = milliseconds_now();
  if (now - last_check_milliseconds < milliseconds_between_checks) return;
  last_check_milliseconds = now;
  check();
}

core::Uninterruptible::Uninterruptible() { ++uninterruptible_scopes; }
core::Uninterruptible::~Uninterruptible() { --uninterruptible_scopes; }

}  // namespace cisoid
