#include "interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <utility>

namespace cisoid::cli {
namespace {

struct Interrupts {
  std::mutex mutex;
  std::atomic<bool> has_come = false;  // A mutex is not fair, and the watcher must get its turn.
  std::list<std::function<void()>> cleanups;
};

Interrupts& interrupts() {
  static auto* const instance = new Interrupts;  // The watcher outlives static objects.
  return *instance;
}

void await(sigset_t signals) {
  int number = 0;
  sigwait(&signals, &number);
  interrupts().has_come = true;
  const std::lock_guard lock(interrupts().mutex);
  for (const auto& cleanup : interrupts().cleanups) cleanup();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
}

}  // namespace

void watch_interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, number);  // As under nohup.
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(await, signals).detach();
}

std::unique_lock<std::mutex> defer_interrupts() {
  while (interrupts().has_come) pause();
  return std::unique_lock(interrupts().mutex);
}

InterruptCleanup::InterruptCleanup(std::function<void()> action) {
  const auto lock = defer_interrupts();
  entry_ = interrupts().cleanups.insert(interrupts().cleanups.end(), std::move(action));
}

InterruptCleanup::~InterruptCleanup() {
  const auto lock = defer_interrupts();
  interrupts().cleanups.erase(entry_);
}

}  // namespace cisoid::cli
