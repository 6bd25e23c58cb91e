// Reduces the last axes of a program's shape.
//
// A team owns one output, or with `splits` above 1 a share of it. It walks the reduced points in
// tiles, as map does, keeping one accumulator a thread. Shares go to `partials`, and a second
// launch of this kernel merges them. There are no atomics, so the bits never vary.
#pragma once

#include "cuda/kernels/accumulate.cuh"
#include "cuda/kernels/team.cuh"

namespace cisoid::kernels {

template <typename Params>
CISOID_INLINE void reduce(const Params& params) {
  using Index = typename Params::Index;
  using Reducer = typename Params::Reducer;
  constexpr int last = Params::rank - 1;
  using L = Spread<Params::lanes, Params::run, Params::width * Params::run>;

  const Team team(Params::threads, params.team_size, params.interleaved != 0);
  auto group = static_cast<Index>(block_index());
  const Index split = take_remainder(group, params.splits);
  const Index output = group * team.per_block + team.number;
  const bool has_output = output < params.outputs;

  Reducer accumulator = Reducer::identity();
  Lanes<Index, Params::rank> point;
  if (has_output) params.locate_output(output, point);
  if (has_output && params.shares != 0) {
    for (Index share = team.member; share < params.shares; share += team.size) {
      accumulator.merge(params.partials[output * params.shares + share]);
    }
  } else if (has_output) {
    const int tiles_at_once = team.size / Params::width;
    for (Index tile = split * tiles_at_once + team.member / Params::width; tile < params.tiles;
         tile += params.splits * tiles_at_once) {
      params.locate_tile(tile, point);
      point[last] =
          point[last] * (Params::width * Params::lanes) + team.member % Params::width * Params::run;
      const Index row = Params::rank - Params::kept_rank == 1 ? 0 : tile / params.tiles_per_row;
      const Int64 position = static_cast<Int64>(row) * params.length + point[last];
      const Index remaining = params.length - point[last];
      const auto push = [&](auto mask) {
        push_lanes<L, Params::sums_squares>(accumulator, params.load(L(), point, mask), mask,
                                            position);
      };
      if constexpr (Params::has_whole_runs) {
        if (remaining > 0) push(RunsWithin{static_cast<int>(remaining)});
      } else if (remaining > L::distance(L::count - 1)) {
        push(AllLanes());
      } else if (remaining > 0) {
        push(LanesWithin<Index>{0, remaining});
      }
    }
  }

  merge_team(team, accumulator);
  if (!has_output || team.member != 0) return;
  if (params.splits > 1) {
    params.partials[output * params.splits + split] = accumulator;
  } else {
    accumulator.settle();
    params.finish(Spread<1, 1, 1>(), point, AllLanes(),
                  Lanes<decltype(accumulator.first()), 1>{{accumulator.first()}},
                  Lanes<Int64, 1>{{accumulator.second()}});
  }
}

}  // namespace cisoid::kernels
