// The worker threads of parallel regions.
//
// This is not OpenMP, where a region ends only when every thread of its team has turned up. If
// another library's threads are spinning, as NumPy's do after a product, that takes milliseconds
// each time. Here the caller works too, and waits only for the threads that took a share. It takes
// no lock and never yields its core, so on a busy machine it is about as fast as one thread.
#pragma once

#include <functional>

namespace cisoid::platform {

// Calls work(0), and work(1) up to work(threads - 1) on each thread that arrives before that
// returns. `work` must not throw.
void run_with_workers(int threads, const std::function<void(int)>& work);

}  // namespace cisoid::platform
