#include "platform/thread_pool.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <cstdint>
#include <exception>
#include <span>
#include <thread>

namespace cisoid::platform {
namespace {

// The standard library's waits will not do. A mutex's holder may be descheduled, signalling a
// condition variable may wait for an earlier waiter to run, and an atomic's wait yields the core.
using Futex = std::atomic<std::uint32_t>;

void sleep_while(Futex& word, std::uint32_t value) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr);
}
void wake(Futex& word, int threads) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, threads); }

using Clock = std::chrono::steady_clock;

// Regions often follow each other closely, and waking a thread takes tens of microseconds.
constexpr std::chrono::microseconds spin_time(200);

template <typename Condition>
bool spin_until(const Condition& holds) {
  const auto end = Clock::now() + spin_time;
  while (!holds()) {
    if (Clock::now() > end) return false;
  }
  return true;
}

// Keeps this thread off a core for a while. When no core is idle, Linux tends to wake a thread on
// its waker's, where it helps nobody.
class AwayFromCore {
 public:
  explicit AwayFromCore(int core) {
    if (sched_getaffinity(0, sizeof allowed_, &allowed_) != 0) return;
    others_ = allowed_;
    CPU_CLR(core, &others_);
    sched_setaffinity(0, sizeof others_, &others_);
  }
  AwayFromCore(const AwayFromCore&) = delete;
  AwayFromCore& operator=(const AwayFromCore&) = delete;
  // Leaves alone what someone else has set meanwhile.
  ~AwayFromCore() {
    cpu_set_t now;
    if (sched_getaffinity(0, sizeof now, &now) == 0 && CPU_EQUAL(&now, &others_))
      sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

 private:
  cpu_set_t allowed_{};
  cpu_set_t others_{};
};

// One call's work. Regions are reused and never freed, so a worker may look at one at any time.
class alignas(64) Region {
 public:
  bool try_open(int threads, const std::function<void(int)>& work) {
    if (is_taken_.test_and_set()) return false;
    work_ = &work;
    threads_ = threads;
    std::fegetenv(&arithmetic_);
    state_ = threads - 1;
    return true;
  }

  [[nodiscard]] int vacancies() const { return static_cast<int>(state_ & vacancy_bits); }

  // Takes a share of the work, if there is a vacancy.
  void try_join() {
    std::uint32_t state = state_;
    do {
      if ((state & vacancy_bits) == 0) return;
    } while (!state_.compare_exchange_weak(state, state - 1 + one_working));
    std::fesetenv(&arithmetic_);
    (*work_)(threads_ - static_cast<int>(state & vacancy_bits));
    if (state_.fetch_sub(one_working) == caller_sleeps + one_working) wake(state_, 1);
  }

  // Waits for those that have joined.
  void close() {
    state_ &= ~vacancy_bits;
    if (!spin_until([&] { return state_ == 0; })) {
      for (std::uint32_t state = state_ |= caller_sleeps; state != caller_sleeps; state = state_)
        sleep_while(state_, state);
    }
    is_taken_.clear();
  }

 private:
  static constexpr std::uint32_t one_working = 1 << 15;
  static constexpr std::uint32_t vacancy_bits = one_working - 1;
  static constexpr std::uint32_t caller_sleeps = 1 << 30;

  Futex state_ = 0;
  std::atomic_flag is_taken_;
  const std::function<void(int)>* work_ = nullptr;
  int threads_ = 0;
  // The caller's rounding, and whether it flushes subnormals. Each thread has its own.
  std::fenv_t arithmetic_{};
};

class Pool {
 public:
  // Null if so many are open that no worker would be free.
  Region* open(int threads, const std::function<void(int)>& work) {
    caller_core_ = sched_getcpu();
    for (int index = 0; index < std::ssize(regions_); ++index) {
      if (!regions_[index].try_open(threads, work)) continue;
      for (int used = used_; used <= index;) used_.compare_exchange_weak(used, index + 1);
      start_workers(threads - 1);
      ++openings_;
      // A worker stops spinning before it joins, so in this order none is counted twice.
      const int wanted = vacancies();
      const int to_wake = wanted - spinners_;
      if (to_wake > 0 && sleepers_ > 0) wake(openings_, to_wake);
      return &regions_[index];
    }
    return nullptr;
  }

 private:
  void start_workers(int wanted) {
    for (int count = workers_; count < wanted;) {
      if (!workers_.compare_exchange_weak(count, count + 1)) continue;
      try {
        std::thread(&Pool::serve, this).detach();
      } catch (const std::exception&) {
        --workers_;  // The system has no more to give.
        return;
      }
    }
  }

  [[nodiscard]] std::span<Region> used_regions() { return std::span(regions_).first(used_); }

  [[nodiscard]] int vacancies() {
    int total = 0;
    for (const Region& region : used_regions()) total += region.vacancies();
    return total;
  }

  // Gives the core to any other thread that wants it, which would otherwise take it in the middle
  // of a task. Once that has happened, a worker goes straight to sleep for a while, since a sleeper
  // gets a busy core sooner.
  bool spin_for_vacancy(Clock::time_point& busy_until) {
    const Clock::time_point start = Clock::now();
    if (start < busy_until) return false;
    ++spinners_;
    const bool was_opened = spin_until([&] {
      sched_yield();
      return vacancies() > 0;
    });
    --spinners_;
    if (Clock::now() > start + 4 * spin_time) busy_until = Clock::now() + 250 * spin_time;
    return was_opened;
  }

  void sleep_for_vacancy() {
    const AwayFromCore away(caller_core_);
    ++sleepers_;
    if (const std::uint32_t seen = openings_; vacancies() == 0) sleep_while(openings_, seen);
    --sleepers_;
  }

  [[noreturn]] void serve() {
    for (Clock::time_point busy_until;;) {
      // The move may take long, so it comes before joining.
      if (const int core = caller_core_; core == sched_getcpu()) const AwayFromCore away(core);
      for (Region& region : used_regions()) region.try_join();
      if (!spin_for_vacancy(busy_until)) sleep_for_vacancy();
    }
  }

  std::array<Region, 256> regions_;
  std::atomic<int> used_ = 0;         // The later ones have never been open.
  std::atomic<int> caller_core_ = 0;  // The latest caller's.
  std::atomic<int> workers_ = 0;
  std::atomic<int> spinners_ = 0;
  std::atomic<int> sleepers_ = 0;
  Futex openings_ = 0;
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
  Region* const region = pool().open(threads, work);
  work(0);
  if (region != nullptr) region->close();
}

}  // namespace cisoid::platform
