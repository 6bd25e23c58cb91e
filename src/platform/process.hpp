// This process: its forks, its clock and its memory pages.
#pragma once

#include <cstdint>

namespace cisoid::platform {

// Registers what to call before each fork, and after it in the parent and the child. Any may be
// null.
void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

// A steady clock, good to a few milliseconds, that takes a quarter of the time of std::chrono's.
std::int64_t coarse_milliseconds();

// Fresh pages, huge ones if there are enough of them. Null if the system has no room.
void* map_pages(std::int64_t bytes);
void unmap_pages(void* data, std::int64_t bytes);

// Returns to the system the pages that malloc keeps after small blocks are freed.
void trim_heap();

}  // namespace cisoid::platform
