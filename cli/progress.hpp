#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "platform/interrupts.hpp"

namespace cisoid::cli {

// One line on standard error, if that is a terminal. It appears once the work has taken half a
// second, and is erased at the end.
class Progress {
 public:
  explicit Progress(bool is_wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Starts a step of so many samples, which a pipe cannot tell.
  void start(const std::string& step, std::optional<std::int64_t> samples = {});
  void reach(std::int64_t samples);
  // For good.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  void draw_until_stopped();
  [[nodiscard]] std::string line() const;

  std::mutex mutex_;
  std::condition_variable stop_;
  bool is_stopped_ = false;
  bool is_drawn_ = false;
  std::string step_;
  std::optional<std::int64_t> total_;
  std::int64_t done_ = 0;
  Clock::time_point started_ = Clock::now();
  std::thread drawer_;
  platform::InterruptCleanup cleanup_{[this] { erase(); }};
};

}  // namespace cisoid::cli
