#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <utility>
#include <vector>

#include "cisoid/threads.hpp"
#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "core/one_thread.hpp"
#include "platform/resources.hpp"
#include "platform/thread_pool.hpp"

namespace cisoid {
namespace {

constexpr int most_threads = 1024;
std::atomic<int> thread_count = 0;  // Until it is first asked for.

// Schedulers and other libraries set OpenMP's variable to share out the cores.
int first_thread_count() {
  const char* const text = std::getenv("OMP_NUM_THREADS");
  const long count = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  return static_cast<int>(
      std::min<long>(count < 1 ? platform::usable_cores() : count, most_threads));
}

thread_local int one_thread_scopes = 0;

// On a worker thread, whether the loop that it is running has failed.
thread_local const std::atomic_flag* loop_failed = nullptr;

// A run of tasks that any thread may take from, on a cache line of its own.
struct alignas(64) Part {
  std::atomic<std::int64_t> next;
  std::int64_t end = 0;

  // Ranges shrink towards the end, so that a slow or busy core holds nobody up for long.
  std::pair<std::int64_t, std::int64_t> take() {
    for (std::int64_t first = next; first < end;) {
      const std::int64_t last = first + std::max<std::int64_t>((end - first) / 4, 1);
      if (next.compare_exchange_weak(first, last)) return {first, last};
    }
    return {end, end};
  }
};

}  // namespace

core::OneThread::OneThread() { ++one_thread_scopes; }
core::OneThread::~OneThread() { --one_thread_scopes; }

int get_num_threads() {
  if (one_thread_scopes > 0) return 1;
  int unset = 0;
  if (thread_count == 0) thread_count.compare_exchange_strong(unset, first_thread_count());
  return thread_count;
}

void set_num_threads(int count) {
  if (count < 1 || count > most_threads) {
    core::fail("set_num_threads", "the count is {}, but must be from 1 to {}", count, most_threads);
  }
  thread_count = count;
}

void core::stop_if_asked() {
  if (loop_failed == nullptr) return poll_interrupt();
  if (loop_failed->test()) throw std::exception();  // Only the first failure is reported.
}

void core::parallel_ranges(int threads, std::int64_t count,
                           const std::function<void(int, std::int64_t, std::int64_t)>& body) {
  if (threads == 1 || count == 1) {
    body(0, 0, count);
    return;
  }
  threads = static_cast<int>(std::min<std::int64_t>(threads, count));
  std::vector<Part> parts(threads);
  for (int k = 0; k < threads; ++k) {
    parts[k].next = count * k / threads;
    parts[k].end = count * (k + 1) / threads;
  }
  std::atomic_flag failed;
  std::exception_ptr failure;
  platform::run_with_workers(threads, [&](int thread) {
    if (thread != 0) loop_failed = &failed;
    try {
      // A thread starts on its own part, whose data the last loop probably left in its cache.
      for (int k = 0; k < threads; ++k) {
        Part& part = parts[(thread + k) % threads];
        while (!failed.test()) {
          const auto [first, last] = part.take();
          if (first == last) break;
          body(thread, first, last);
        }
      }
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cisoid
