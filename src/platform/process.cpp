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
  // Small pages take several times as long to fault in, and a huge one must be aligned.
  const std::int64_t spare = bytes >= huge_page_bytes ? huge_page_bytes : 0;
  void* mapped =
      mmap(nullptr, bytes + spare, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  if (spare == 0) return mapped;
  const auto lead = static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(mapped) % spare);
  char* const data = static_cast<char*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(data + bytes, spare - lead);
  madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

void unmap_pages(void* data, std::int64_t bytes) { munmap(data, bytes); }

void trim_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace cisoid::platform
