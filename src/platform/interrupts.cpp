#include "platform/interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

namespace cisoid::platform {
namespace {

struct Interrupts {
  std::mutex mutex;
  std::atomic<bool> has_come = false;  // A mutex is not fair, and the watcher must get its turn.
  std::atomic<bool (*)()> end_input = nullptr;
  std::list<std::function<void()>> cleanups;
};

Interrupts& interrupts() {
  static auto* const instance = new Interrupts;  // The watcher outlives static objects.
  return *instance;
}

void await(sigset_t signals) {
  int number = 0;
  sigwait(&signals, &number);
  if (number == SIGINT && interrupts().end_input != nullptr) {
    interrupts().end_input.load()();
    // `timeout` sends its one signal twice: to its command, and then to its process group.
    const auto echo_ends = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
    do {
      sigwait(&signals, &number);
    } while (number == SIGINT && std::chrono::steady_clock::now() < echo_ends);
  }
  interrupts().has_come = true;
  const std::lock_guard lock(interrupts().mutex);
  for (const auto& cleanup : interrupts().cleanups) cleanup();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
}

}  // namespace

void watch_interrupts() {
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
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

void note_live_input(bool (*end_input)()) { interrupts().end_input = end_input; }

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

}  // namespace cisoid::platform
