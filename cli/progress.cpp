#include "progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/terminal.hpp"

namespace cisoid::cli {

using namespace std::chrono_literals;

Progress::Progress(bool is_wanted) {
  if (is_wanted && platform::is_terminal(stderr))
    drawer_ = std::thread([this] { draw_until_stopped(); });
}

Progress::~Progress() {
  erase();
  if (drawer_.joinable()) drawer_.join();
}

void Progress::start(const std::string& step, std::optional<std::int64_t> samples) {
  const std::lock_guard lock(mutex_);
  step_ = step;
  total_ = samples;
  done_ = 0;
  started_ = Clock::now();
}

void Progress::reach(std::int64_t samples) {
  const std::lock_guard lock(mutex_);
  done_ = samples;
}

void Progress::draw_until_stopped() {
  std::unique_lock lock(mutex_);
  for (auto wait = 500ms; !stop_.wait_for(lock, wait, [&] { return is_stopped_; }); wait = 100ms) {
    std::fputs(("\r" + line() + "\033[K").c_str(), stderr);
    is_drawn_ = true;
  }
}

void Progress::erase() {
  const std::lock_guard lock(mutex_);
  if (is_drawn_) std::fputs("\r\033[K", stderr);
  is_drawn_ = false;
  is_stopped_ = true;
  stop_.notify_one();
}

std::string Progress::line() const {
  constexpr int width = 24;
  const double seconds = std::chrono::duration<double>(Clock::now() - started_).count();
  const auto done = static_cast<double>(done_);
  std::string text = fmt::format("{} ", step_);
  if (total_) {
    const double share = std::min(done / std::max(static_cast<double>(*total_), 1.0), 1.0);
    text += fmt::format("[{:<{}}] {:3.0f}%", std::string(static_cast<int>(share * width), '#'),
                        width, 100 * share);
  } else {
    // With no end in sight, a mark runs to and fro.
    const int place = std::abs(static_cast<int>(seconds * 10) % (2 * width - 2) - (width - 1));
    text += fmt::format("[{:<{}}]", std::string(width - 1 - place, ' ') + '#', width);
    if (done_ > 0) text += fmt::format(" {:.1f} MS", done / 1e6);
  }
  if (done_ > 0) text += fmt::format("  {:.1f} MS/s", done / 1e6 / seconds);
  return text + fmt::format("  {:.0f} s", seconds);
}

}  // namespace cisoid::cli
