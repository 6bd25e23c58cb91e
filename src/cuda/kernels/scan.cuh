// Running sums along rows.
//
// A team owns one row, or with `splits` above 1 a stretch of it. It walks its stretch in tiles:
// each thread sums a run of neighbours, and the team scans those sums in shared memory. A row in
// several stretches takes two launches; the first only leaves each stretch's total in `partials`.
#pragma once

#include "cuda/kernels/team.cuh"

namespace cisoid::kernels {

// Adds the sums of the earlier members to `before`, and those of all to `total`.
template <typename Sum>
CISOID_INLINE void scan_team(const Team& team, Sum own, Sum& before, Sum& total) {
  Sum* mine = shared_memory<Sum>() + thread_index();
  *mine = own;
  for (int reach = 1; reach < team.size; reach *= 2) {
    barrier();
    if (team.member >= reach) own.merge(mine[-reach * team.spacing]);
    barrier();
    *mine = own;
  }
  if (team.size > 1) barrier();
  if (team.member > 0) before.merge(mine[-team.spacing]);
  total.merge(mine[(team.size - 1 - team.member) * team.spacing]);
  if (team.size > 1) barrier();
}

template <typename Params>
CISOID_INLINE void scan(const Params& params) {
  using Index = typename Params::Index;
  using Sum = typename Params::Sum;
  using L = Spread<Params::lanes, Params::lanes, Params::lanes>;
  constexpr int last = Params::rank - 1;

  const Team team(Params::threads, params.team_size, params.interleaved != 0);
  auto group = static_cast<Index>(block_index());
  const Index split = take_remainder(group, params.splits);
  const Index row = group * team.per_block + team.number;
  const bool has_row = row < params.rows;
  Lanes<Index, Params::rank> point;
  params.locate_row(has_row ? row : 0, point);

  Sum total = Sum::identity();
  if (has_row && params.totals_only == 0) {
    for (Index earlier = 0; earlier < split; ++earlier)
      total.merge(params.partials[row * params.splits + earlier]);
  }

  const Index end = math::minimum((split + 1) * params.stretch, params.length);
  for (Index tile = split * params.stretch; tile < end; tile += team.size * Params::lanes) {
    const Index first = tile + team.member * Params::lanes;
    const LanesWithin<Index> mask{0, has_row ? end - first : 0};
    point[last] = first < end ? first : 0;
    const auto values = params.load(L(), point, mask);
    Sum own = Sum::identity();
    CISOID_EACH_LANE(if (mask(d)) own.push(values[l], 0));

    Sum running = total;
    scan_team(team, own, running, total);
    if (params.totals_only != 0) continue;
    Lanes<decltype(total.first()), Params::lanes> sums;
    CISOID_EACH_LANE(running.push(values[l], 0); sums[l] = running.first());
    params.store(L(), point, mask, sums);
  }
  if (params.totals_only != 0 && has_row && team.member == 0)
    params.partials[row * params.splits + split] = total;
}

}  // namespace cisoid::kernels
