#include "cpu/thread_pool.hpp"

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

namespace cisoid::cpu {
namespace {

struct Job {
  const std::function<void(int)>& work;
  int threads;
  int caller_core = sched_getcpu();
  int joined = 1;
  std::atomic<int> working = 0;
  // The caller's rounding, and whether it flushes subnormals. Each thread has its own.
  std::fenv_t arithmetic{};
};

// Jobs often follow each other closely, and waking a thread takes tens of microseconds.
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
  void run(Job& job) {
    open(job);
    job.work(0);
    close(job);
  }

 private:
  void open(Job& job) {
    std::unique_lock lock(mutex_);
    try {
      for (; helpers_ < job.threads - 1; ++helpers_) std::thread(&Pool::help, this).detach();
    } catch (const std::system_error&) {
      job.threads = helpers_ + 1;  // The system has no more to give.
    }
    if (job.threads == 1) return;
    open_.push_back(&job);
    const int wanted = seats_ += job.threads - 1;
    const int to_wake = std::min(sleepers_, wanted - spinners_);
    lock.unlock();
    for (int k = 0; k < to_wake; ++k) opened_.notify_one();
    // A helper that woke on this core can now leave it.
    if (to_wake > 0) sched_yield();
  }

  void close(Job& job) {
    std::unique_lock lock(mutex_);
    if (std::erase(open_, &job) > 0) seats_ -= job.threads - job.joined;
    lock.unlock();
    const auto is_done = [&] { return job.working == 0; };
    if (spin_until(is_done)) return;
    lock.lock();
    finished_.wait(lock, is_done);
  }

  [[noreturn]] void help() {
    std::unique_lock lock(mutex_);
    const auto has_seat = [&] { return seats_ > 0; };
    while (true) {
      while (!has_seat()) {
        ++spinners_;
        lock.unlock();
        const bool was_opened = spin_until([&] { return has_seat() && lock.try_lock(); });
        if (!was_opened) lock.lock();
        --spinners_;
        if (was_opened || has_seat()) continue;
        ++sleepers_;
        opened_.wait(lock);
        --sleepers_;
      }
      Job& job = *open_.front();
      const int thread = job.joined++;
      --seats_;
      ++job.working;
      if (job.joined == job.threads) open_.erase(open_.begin());
      lock.unlock();
      leave_core(job.caller_core);
      std::fesetenv(&job.arithmetic);
      job.work(thread);
      lock.lock();
      if (--job.working == 0) finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable opened_;
  std::condition_variable finished_;
  std::vector<Job*> open_;      // Those with seats left, oldest first.
  std::atomic<int> seats_ = 0;  // In all of them.
  int helpers_ = 0;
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

void run_with_helpers(int threads, const std::function<void(int)>& work) {
  Job job{work, threads};
  std::fegetenv(&job.arithmetic);
  pool().run(job);
}

}  // namespace cisoid::cpu
