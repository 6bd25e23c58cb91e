// How the CPU's primitives use threads.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cisoid/threads.hpp"
#include "core/parallel.hpp"

namespace cisoid::cpu {

// How many threads pay for a loop that costs about as much as copying `work` numbers.
inline int threads_for(double work) {
  constexpr double work_per_thread = 1 << 17;  // Some 30 microseconds, the time to wake a thread.
  return static_cast<int>(std::clamp<double>(work / work_per_thread, 1, get_num_threads()));
}

// Threads that each make a Worker, their private state, when they get their first task.
template <typename Worker>
class Team {
 public:
  Team(int threads, std::function<Worker()> make) : make_(std::move(make)), others_(threads - 1) {}

  // Calls body(worker, task) for each task in [0, count).
  template <typename Body>
  void for_each(std::int64_t count, const Body& body) {
    core::parallel_ranges(size(), count, [&](int thread, std::int64_t first, std::int64_t last) {
      Worker& worker = worker_of(thread);
      for (std::int64_t task = first; task < last; ++task) {
        if (task != 0) core::stop_if_asked();
        body(worker, task);
      }
    });
  }

  [[nodiscard]] int size() const { return static_cast<int>(others_.size()) + 1; }

 private:
  Worker& worker_of(int thread) {
    if (thread == 0) return first_ ? *first_ : first_.emplace(make_());
    std::unique_ptr<Worker>& worker = others_[thread - 1];
    if (!worker) worker = std::make_unique<Worker>(make_());
    return *worker;
  }

  std::function<Worker()> make_;
  std::vector<std::unique_ptr<Worker>> others_;
  alignas(64) std::optional<Worker> first_;  // The others read the lines above.
};

}  // namespace cisoid::cpu
