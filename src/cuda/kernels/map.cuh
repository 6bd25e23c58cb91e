// Runs a program at every point.
//
// A tile is width * lanes neighbouring points on the last axis, and `width` neighbouring threads
// take one. Short rows get narrow tiles, so that a block spans many rows.
#pragma once

#include "cuda/kernels/lanes.cuh"

namespace cisoid::kernels {

template <typename Job>
CISOID_INLINE void map(const Job& job) {
  using Index = typename Job::Index;
  using L = Spread<Job::lanes, Job::run, Job::width * Job::run>;
  constexpr int last = Job::rank - 1;

  const Index tile =
      static_cast<Index>(block_index()) * (Job::threads / Job::width) + thread_index() / Job::width;
  if (tile >= job.tiles) return;
  Lanes<Index, Job::rank> point;
  job.locate_tile(tile, point);
  point[last] = point[last] * (Job::width * Job::lanes) + thread_index() % Job::width * Job::run;

  const Index remaining = job.length - point[last];
  if (remaining > L::distance(Job::lanes - 1)) {
    job.program(L(), point, AllLanes());
  } else if (remaining > 0) {
    job.program(L(), point, LanesWithin<Index>{0, remaining});
  }
}

}  // namespace cisoid::kernels
