// Runs a program at every point.
//
// A tile is width * lanes neighbouring points on the last axis, and `width` neighbouring threads
// take one. Short rows get narrow tiles, so that a block spans many rows. So do transpositions,
// whose neighbouring tiles lie in neighbouring rows.
#pragma once

#include "cuda/kernels/lanes.cuh"

namespace cisoid::kernels {

template <typename Params>
CISOID_INLINE void map(const Params& params) {
  using Index = typename Params::Index;
  using L = Spread<Params::lanes, Params::run, Params::width * Params::run>;
  constexpr int last = Params::rank - 1;

  const Index tile = static_cast<Index>(block_index()) * (Params::threads / Params::width) +
                     thread_index() / Params::width;
  if (tile >= params.tiles) return;
  Lanes<Index, Params::rank> point;
  params.locate_tile(tile, point);
  point[last] =
      point[last] * (Params::width * Params::lanes) + thread_index() % Params::width * Params::run;

  const Index remaining = params.length - point[last];
  if (remaining > L::distance(Params::lanes - 1)) {
    params.program(L(), point, AllLanes());
  } else if (remaining > 0) {
    params.program(L(), point, LanesWithin<Index>{0, remaining});
  }
}

}  // namespace cisoid::kernels
