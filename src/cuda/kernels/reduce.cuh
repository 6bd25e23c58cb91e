// Reduces the last axes of a program's shape.
//
// A team owns one output, or with `splits` above 1 a share of it. It walks the reduced points in
// tiles, as map does, keeping one accumulator a thread. Shares go to `partials`, and a second
// launch of this kernel merges them. There are no atomics, so the bits never vary.
#pragma once

#include "cuda/kernels/team.cuh"

namespace cisoid::kernels {

template <typename Job, typename Point, typename Mask>
CISOID_INLINE void push_lanes(const Job& job, const Point& point, Mask mask, Int64 position,
                              typename Job::Reducer& accumulator) {
  using L = Spread<Job::lanes, Job::run, Job::width * Job::run>;
  const auto values = job.load(L(), point, mask);
  CISOID_EACH_LANE(if (mask(d)) accumulator.push(values[l], position + d);
                   if ((l + 1) % math::settle_every == 0 || l + 1 == L::count)
                       accumulator.settle());
}

template <typename Job>
CISOID_INLINE void reduce(const Job& job) {
  using Index = typename Job::Index;
  using Reducer = typename Job::Reducer;
  constexpr int last = Job::rank - 1;
  constexpr int reach =
      Spread<Job::lanes, Job::run, Job::width * Job::run>::distance(Job::lanes - 1);

  const Team team(Job::threads, job.team_size, job.interleaved != 0);
  auto group = static_cast<Index>(block_index());
  const Index split = take_remainder(group, job.splits);
  const Index output = group * team.per_block + team.number;
  const bool has_output = output < job.outputs;

  Reducer accumulator = Reducer::identity();
  Lanes<Index, Job::rank> point;
  if (has_output) job.locate_output(output, point);
  if (has_output && job.shares != 0) {
    for (Index share = team.member; share < job.shares; share += team.size) {
      accumulator.merge(job.partials[output * job.shares + share]);
    }
  } else if (has_output) {
    const int tiles_at_once = team.size / Job::width;
    for (Index tile = split * tiles_at_once + team.member / Job::width; tile < job.tiles;
         tile += job.splits * tiles_at_once) {
      job.locate_tile(tile, point);
      point[last] = point[last] * (Job::width * Job::lanes) + team.member % Job::width * Job::run;
      const Index row = Job::rank - Job::kept_rank == 1 ? 0 : tile / job.tiles_per_row;
      const Int64 position = static_cast<Int64>(row) * job.length + point[last];
      const Index remaining = job.length - point[last];
      if (remaining > reach) {
        push_lanes(job, point, AllLanes(), position, accumulator);
      } else if (remaining > 0) {
        push_lanes(job, point, LanesWithin<Index>{0, remaining}, position, accumulator);
      }
    }
  }

  merge_team(team, accumulator);
  if (!has_output || team.member != 0) return;
  if (job.splits > 1) {
    job.partials[output * job.splits + split] = accumulator;
  } else {
    accumulator.settle();
    job.finish(Spread<1, 1, 1>(), point, AllLanes(),
               Lanes<decltype(accumulator.first()), 1>{{accumulator.first()}},
               Lanes<Int64, 1>{{accumulator.second()}});
  }
}

}  // namespace cisoid::kernels
