#include "cpu/parallel.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "core/layout.hpp"

namespace cisoid::cpu {

int max_threads() { return omp_get_max_threads(); }

int threads_for(double work) {
  constexpr double work_per_thread = 1 << 17;  // Some 30 microseconds, the time to wake a thread.
  return static_cast<int>(std::clamp<double>(work / work_per_thread, 1, max_threads()));
}

void parallel_ranges(int threads, std::int64_t count,
                     const std::function<void(int, std::int64_t, std::int64_t)>& body) {
  if (threads == 1 || count == 1) {
    body(0, 0, count);
    return;
  }
  // Several ranges a thread, so that a slow or busy core holds nobody up for long.
  const std::int64_t length = core::ceil_div(count, std::int64_t{threads} * 8);
  std::atomic<std::int64_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
#pragma omp parallel num_threads(static_cast<int>(std::min<std::int64_t>(threads, count)))
  try {
    for (std::int64_t first = next.fetch_add(length); first < count;
         first = next.fetch_add(length)) {
      body(omp_get_thread_num(), first, std::min(count, first + length));
    }
  } catch (...) {
    next = count;
    if (!failed.test_and_set()) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

void stop_threads_before_fork() {
  // GNU OpenMP would wait in the child for threads that were not copied.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}

}  // namespace cisoid::cpu
