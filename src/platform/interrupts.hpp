// Tidying up after Ctrl-C. A thread of its own waits for the signal, so the tool ends at once even
// while it waits for a pipe or computes.
#pragma once

#include <functional>
#include <list>
#include <mutex>

namespace cisoid::platform {

// From here on SIGINT, SIGTERM and SIGHUP run the cleanups, and then end the process as they would
// have. A write to a closed pipe, or past a limit on file size, fails and ends nothing. Call it
// before any other thread starts.
void watch_interrupts();

// From here on the first SIGINT only calls `end_input`. That is how a live source is stopped,
// and what it has given is wanted, even if it has closed its pipe first.
void note_live_input(bool (*end_input)());

// While this is held, an interrupt waits. After one has come, this never returns.
[[nodiscard]] std::unique_lock<std::mutex> defer_interrupts();

// An action to take on an interrupt, for as long as this lives.
class InterruptCleanup {
 public:
  explicit InterruptCleanup(std::function<void()> action);
  InterruptCleanup(const InterruptCleanup&) = delete;
  InterruptCleanup& operator=(const InterruptCleanup&) = delete;
  ~InterruptCleanup();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace cisoid::platform
