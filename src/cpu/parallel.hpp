// Threads. Work is cut into tasks by its shape alone, so their number never changes a result.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace cisoid::cpu {

int max_threads();

// How many threads pay for a job that costs about as much as copying `work` numbers.
int threads_for(double work);

// Calls body(thread, first, last) on ranges that cover [0, count). Rethrows the first exception.
void parallel_ranges(int threads, std::int64_t count,
                     const std::function<void(int, std::int64_t, std::int64_t)>& body);

// For long loops in such a body. Throws if the job has failed elsewhere or is interrupted.
void stop_if_asked();

// Threads that each make a Worker, their private state, when they get their first task.
template <typename Worker>
class Team {
 public:
  Team(int threads, std::function<Worker()> make) : make_(std::move(make)), workers_(threads) {}

  // Calls body(worker, task) for each task in [0, count).
  template <typename Body>
  void for_each(std::int64_t count, const Body& body) {
    parallel_ranges(size(), count, [&](int thread, std::int64_t first, std::int64_t last) {
      std::unique_ptr<Worker>& worker = workers_[thread];
      if (!worker) worker = std::make_unique<Worker>(make_());
      for (std::int64_t task = first; task < last; ++task) {
        if (task != 0) stop_if_asked();
        body(*worker, task);
      }
    });
  }

  [[nodiscard]] int size() const { return static_cast<int>(workers_.size()); }

 private:
  std::function<Worker()> make_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace cisoid::cpu
