#include "cisoid/warning.hpp"

#include <iostream>
#include <mutex>
#include <utility>

#include "core/cache.hpp"

namespace cisoid {
namespace {

void print(const Warning& warning) { std::cerr << "cisoid: warning: " + warning.message + '\n'; }

struct Channel {
  core::ForkSafeMutex mutex;
  WarningHandler handler = print;
};

Channel& channel() {
  static auto* const only = new Channel;
  return *only;
}

}  // namespace

WarningHandler set_warning_handler(WarningHandler handler) {
  const std::lock_guard lock(channel().mutex);
  return std::exchange(channel().handler, handler ? std::move(handler) : print);
}

void warn(const Warning& warning) {
  // The handler runs with no lock held, since it may call the library.
  std::unique_lock lock(channel().mutex);
  const WarningHandler handler = channel().handler;
  lock.unlock();
  handler(warning);
}

}  // namespace cisoid
