#include "kernels/emulator/launcher.hpp"

#include <dlfcn.h>
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/emulator/intrinsics.hpp"

namespace cisoid::emulator {
namespace {

constexpr std::size_t stack_bytes = std::size_t{128} << 10;

struct Fibre {
  jmp_buf context{};
  std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(stack_bytes);
  bool finished = false;
  bool waits = false;         // For its cluster.
  std::vector<char> offered;  // To a shuffle.
};

struct Block {
  KernelFunction kernel = nullptr;
  const void* argument = nullptr;
  unsigned index = 0;
  int thread = 0;
  std::vector<unsigned char> shared;
  std::vector<Fibre> fibres = std::vector<Fibre>(1024);
  jmp_buf scheduler{};
  bool uses_fibres = false;
  bool stray_barrier = false;
};

struct Cluster {
  std::deque<Block> blocks;
  Block* running = nullptr;
};

Cluster& cluster() {
  static auto* const only = new Cluster;
  return *only;
}

Block& block() { return *cluster().running; }

// swapcontext would make a system call, and AddressSanitizer would then clear the whole stack's
// shadow. So this takes the C library's own jump, not the sanitizer's.
void switch_to(jmp_buf next, jmp_buf current) {
  static const auto jump = reinterpret_cast<decltype(&_longjmp)>(
      dlsym(dlopen("libc.so.6", RTLD_NOW | RTLD_NOLOAD), "_longjmp"));
  if (_setjmp(current) == 0) jump(next, 1);
}

void run_fibre() {
  for (Fibre& fibre = block().fibres[block().thread];; fibre.finished = true) {
    switch_to(block().scheduler, fibre.context);
    block().kernel(block().argument);
  }
}

// Leaves the current thread's fibre about to call the kernel, as it is whenever it has finished.
void start_fibre() {
  ucontext_t first{};
  ucontext_t unused{};
  getcontext(&first);
  first.uc_stack = {block().fibres[block().thread].stack.get(), 0, stack_bytes};
  makecontext(&first, run_fibre, 0);
  if (_setjmp(block().scheduler) == 0) swapcontext(&unused, &first);
}

void start_block(int threads) {
  Block& b = block();
  for (b.thread = 0; b.uses_fibres && b.thread < threads; ++b.thread) {
    if (!b.fibres[b.thread].finished) start_fibre();
    b.fibres[b.thread].finished = false;
  }
}

enum class Stop : std::uint8_t { finished, waiting, diverged };

Stop run_block(int threads, bool reversed) {
  Block& b = block();
  for (;;) {
    for (int k = 0; k < threads; ++k) {
      b.thread = reversed ? threads - 1 - k : k;
      if (b.uses_fibres) {
        b.fibres[b.thread].waits = false;
        switch_to(b.fibres[b.thread].context, b.scheduler);
      } else {
        b.kernel(b.argument);
      }
    }
    if (!b.uses_fibres) return b.stray_barrier ? Stop::diverged : Stop::finished;
    const std::span fibres(b.fibres.data(), threads);
    if (const auto finished = std::ranges::count(fibres, true, &Fibre::finished))
      return finished == threads ? Stop::finished : Stop::diverged;
    if (const auto waiting = std::ranges::count(fibres, true, &Fibre::waits))
      return waiting == threads ? Stop::waiting : Stop::diverged;
  }
}

bool run_cluster(unsigned blocks, int threads, bool reversed) {
  std::vector<Stop> stops(blocks, Stop::waiting);
  while (std::ranges::count(stops, Stop::waiting) == blocks) {
    for (unsigned k = 0; k < blocks; ++k) {
      cluster().running = &cluster().blocks[reversed ? blocks - 1 - k : k];
      stops[k] = run_block(threads, reversed);
    }
  }
  return std::ranges::count(stops, Stop::finished) == blocks;
}

}  // namespace

bool launch(KernelFunction kernel, const void* argument, unsigned blocks, int threads,
            std::size_t shared_bytes, unsigned cluster_blocks) {
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  const char* order = std::getenv("CISOID_EMULATOR_ORDER");
  const bool reversed = order != nullptr && std::string_view(order) == "reverse";
  if (cluster().blocks.size() < cluster_blocks) cluster().blocks.resize(cluster_blocks);
  for (unsigned done = 0; done < blocks; done += cluster_blocks) {
    for (unsigned k = 0; k < cluster_blocks; ++k) {
      Block& b = *(cluster().running = &cluster().blocks[k]);
      b.kernel = kernel;
      b.argument = argument;
      b.uses_fibres = shared_bytes != 0;
      b.stray_barrier = false;
      b.index = (reversed ? blocks - cluster_blocks - done : done) + k;
      // Of the exact size, for AddressSanitizer, and all NaN.
      b.shared = std::vector<unsigned char>(shared_bytes, 0xff);
      start_block(threads);
    }
    if (!run_cluster(cluster_blocks, threads, reversed)) return false;
  }
  return true;
}

}  // namespace cisoid::emulator

namespace cisoid::kernels {

int thread_index() { return emulator::block().thread; }
unsigned block_index() { return emulator::block().index; }
void* shared_bytes() { return emulator::block().shared.data(); }

void barrier() {
  emulator::Block& b = emulator::block();
  if (b.uses_fibres) {
    emulator::switch_to(b.scheduler, b.fibres[b.thread].context);
  } else {
    b.stray_barrier = true;
  }
}

void wait_at_cluster_barrier() {
  emulator::block().fibres[thread_index()].waits = true;
  barrier();
}

void* shared_bytes_of(unsigned block) { return emulator::cluster().blocks.at(block).shared.data(); }

void exchange(void* value, std::size_t bytes, int lane) {
  std::vector<emulator::Fibre>& fibres = emulator::block().fibres;
  fibres[thread_index()].offered.assign(static_cast<char*>(value),
                                        static_cast<char*>(value) + bytes);
  barrier();
  std::memcpy(value, fibres.at(thread_index() / 32 * 32 + lane).offered.data(), bytes);
  barrier();
}

void wait_for_other_blocks() {
  std::fputs("emulator: a block waits for one that has not started\n", stderr);
  std::abort();
}

}  // namespace cisoid::kernels
