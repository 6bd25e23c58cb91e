// Threads. Work is cut into tasks by its shape alone, so their number never changes a result.
#pragma once

#include <cstdint>
#include <functional>

namespace cisoid::core {

// Calls body(thread, first, last) on ranges that cover [0, count). Rethrows the first exception.
void parallel_ranges(int threads, std::int64_t count,
                     const std::function<void(int, std::int64_t, std::int64_t)>& body);

// For long loops in such a body. Throws if another range has failed or the user has interrupted.
void stop_if_asked();

}  // namespace cisoid::core
