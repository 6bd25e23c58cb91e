// A team is the threads of a block that work on one output or row. Its size is a power of two.
#pragma once

#include "cuda/kernels/lanes.cuh"
#include "math/reducers.hpp"

namespace cisoid::kernels {

// Members are neighbouring threads where a row is dense in memory. Where the rows are dense across
// instead, teams are interleaved, so that a warp still reads neighbouring addresses.
struct Team {
  CISOID_INLINE Team(int threads, int size, bool interleaved)
      : size(size),
        per_block(threads / size),
        spacing(interleaved ? per_block : 1),
        number(interleaved ? thread_index() % per_block : thread_index() / size),
        member(interleaved ? thread_index() / per_block : thread_index() % size) {}

  int size;
  int per_block;
  int spacing;  // From one member's thread to the next one's.
  int number;
  int member;
};

// Leaves the merge of all members' accumulators in member 0's, always by the same tree. Every
// thread of the block calls it. Shared memory holds an accumulator for each thread.
template <typename Reducer>
CISOID_INLINE void merge_team(const Team& team, Reducer& accumulator) {
  Reducer* mine = shared_memory<Reducer>() + thread_index();
  for (int half = team.size / 2; half > 0; half /= 2) {
    if (team.member >= half && team.member < 2 * half) *mine = accumulator;
    barrier();
    if (team.member < half) accumulator.merge(mine[half * team.spacing]);
  }
}

}  // namespace cisoid::kernels
