#include "platform/process.hpp"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

#include <ctime>

namespace cisoid::platform {

void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

std::int64_t coarse_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void* map_pages(std::int64_t bytes) {
  constexpr std::int64_t huge_page_bytes = 2 << 20;
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  if (bytes >= 2 * huge_page_bytes) madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

void unmap_pages(void* data, std::int64_t bytes) { munmap(data, bytes); }

void trim_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace cisoid::platform
