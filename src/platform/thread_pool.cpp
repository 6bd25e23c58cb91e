#include "platform/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace cisoid::platform {
namespace {

struct Region {
  const std::function<void(int)>& work;
  int threads;
  int caller_core = sched_getcpu();
  int joined = 1;
  std::atomic<int> working = 0;
  // The caller's rounding, and whether it flushes subnormals. Each thread has its own.
  std::fenv_t arithmetic{};
};

// Regions often follow each other closely, and waking a thread takes tens of microseconds.
template <typename Condition>
bool spin_until(const Condition& holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
  }
  return true;
}

// When no core is idle, Linux tends to wake a thread on its waker's, where it helps nobody.
void leave_core(int core) {
  cpu_set_t allowed;
  if (sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

class Pool {
 public:
  void open(Region& region) {
    std::unique_lock lock(mutex_);
    try {
      for (; workers_ < region.threads - 1; ++workers_) std::thread(&Pool::serve, this).detach();
    } catch (const std::system_error&) {
      region.threads = workers_ + 1;  // The system has no more to give.
    }
    if (region.threads == 1) return;
    open_.push_back(&region);
    const int wanted = vacancies_ += region.threads - 1;
    const int to_wake = std::min(sleepers_, wanted - spinners_);
    lock.unlock();
    for (int k = 0; k < to_wake; ++k) opened_.notify_one();
    // A worker that woke on this core can now leave it.
    if (to_wake > 0) sched_yield();
  }

  void close(Region& region) {
    std::unique_lock lock(mutex_);
    if (std::erase(open_, &region) > 0) vacancies_ -= region.threads - region.joined;
    lock.unlock();
    const auto is_done = [&] { return region.working == 0; };
    if (spin_until(is_done)) return;
    lock.lock();
    finished_.wait(lock, is_done);
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    const auto has_vacancy = [&] { return vacancies_ > 0; };
    while (true) {
      while (!has_vacancy()) {
        ++spinners_;
        lock.unlock();
        const bool was_opened = spin_until([&] { return has_vacancy() && lock.try_lock(); });
        if (!was_opened) lock.lock();
        --spinners_;
        if (was_opened || has_vacancy()) continue;
        ++sleepers_;
        opened_.wait(lock);
        --sleepers_;
      }
      Region& region = *open_.front();
      const int thread = region.joined++;
      --vacancies_;
      ++region.working;
      if (region.joined == region.threads) open_.erase(open_.begin());
      lock.unlock();
      leave_core(region.caller_core);
      std::fesetenv(&region.arithmetic);
      region.work(thread);
      lock.lock();
      if (--region.working == 0) finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable opened_;
  std::condition_variable finished_;
  std::vector<Region*> open_;       // Those that want more threads, oldest first.
  std::atomic<int> vacancies_ = 0;  // In all of them.
  int workers_ = 0;
  int spinners_ = 0;
  int sleepers_ = 0;
};

Pool& pool() {
  // A forked child has none of the threads, so it starts afresh.
  static Pool* instance = [] {
    pthread_atfork(nullptr, nullptr, [] { new (&pool()) Pool; });
    return new Pool;
  }();
  return *instance;
}

// Made at once, so that no fork can meet it half made.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only if there is no memory at all.
[[maybe_unused]] const Pool& first_pool = pool();

}  // namespace

void run_with_workers(int threads, const std::function<void(int)>& work) {
  Region region{work, threads};
  std::fegetenv(&region.arithmetic);
  pool().open(region);
  work(0);
  pool().close(region);
}

}  // namespace cisoid::platform
