#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace cisoid::cli {

// Calls a producer on a thread of its own until it gives nothing, up to two values ahead of the
// consumer. An exception comes out in its place among the values.
//
// A producer may be waiting for a pipe that never ends, so an unfinished one is left behind, not
// joined. It must own all that it uses, and the process must then end without running destructors.
template <typename T>
class Prefetch {
 public:
  explicit Prefetch(std::function<std::optional<T>()> produce)
      : thread_([shared = shared_, produce = std::move(produce)] { shared->fill(produce); }) {}
  Prefetch(const Prefetch&) = delete;
  Prefetch& operator=(const Prefetch&) = delete;
  ~Prefetch() {
    if (thread_.joinable()) thread_.detach();
  }

  std::optional<T> next() {
    std::unique_lock lock(shared_->mutex);
    shared_->changed.wait(lock, [&] { return shared_->ready || shared_->has_ended; });
    if (shared_->ready) {
      shared_->changed.notify_one();
      return std::exchange(shared_->ready, std::nullopt);
    }
    lock.unlock();
    if (thread_.joinable()) thread_.join();
    if (shared_->error) std::rethrow_exception(shared_->error);
    return std::nullopt;
  }

 private:
  struct Shared {
    std::mutex mutex;
    std::condition_variable changed;
    std::optional<T> ready;
    std::exception_ptr error;
    bool has_ended = false;

    void fill(const std::function<std::optional<T>()>& produce) {
      try {
        while (std::optional<T> value = produce()) {
          std::unique_lock lock(mutex);
          changed.wait(lock, [&] { return !ready; });
          ready = std::move(value);
          changed.notify_one();
        }
      } catch (...) {
        error = std::current_exception();
      }
      const std::lock_guard lock(mutex);
      has_ended = true;
      changed.notify_one();
    }
  };

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::thread thread_;
};

}  // namespace cisoid::cli
