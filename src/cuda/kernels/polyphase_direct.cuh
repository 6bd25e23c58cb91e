// Upsample, filter and downsample where the tiles of polyphase.cuh do not fit or would stand empty:
// very long filters, very large ratios and short rows.
//
// A team owns one output. Its members take the samples under the filter in turn, straight from
// global memory, and sum in double precision.
#pragma once

#include "cuda/kernels/team.cuh"

namespace cisoid::kernels {

template <typename Job>
CISOID_INLINE void polyphase_direct(const Job& job) {
  using Index = typename Job::Index;
  using T = typename Job::Sample;
  using L = Spread<4, 1, Job::team_size>;
  constexpr int last = Job::rank - 1;

  const Team team(Job::threads, Job::team_size, false);
  Index row = static_cast<Index>(block_index()) * team.per_block + team.number;
  const bool has_output = row < job.total_outputs;
  const Index output = take_remainder(row, job.outputs);
  Lanes<Index, Job::rank> point;

  auto sum = math::Sum<T>::identity();
  if (has_output) {
    job.locate_row(row, point);
    const Index position = output * job.down + job.offset;
    const Index first = position < job.tap_count ? 0 : (position - job.tap_count) / job.up + 1;
    const Index end = math::minimum(position / job.up + 1, job.samples);
    for (Index sample = first + team.member; sample < end; sample += L::count * Job::team_size) {
      const LanesWithin<Index> mask{0, end - sample};
      point[last] = sample;
      const auto values = job.load(L(), point, mask);
      T part = {};
      CISOID_EACH_LANE(if (mask(d)) part =
                           part + values[l] * job.taps[position - (sample + d) * job.up]);
      sum.push(part, 0);
    }
  }
  merge_team(team, sum);
  if (!has_output || team.member != 0) return;
  point[last] = output;
  job.store(Spread<1, 1, 1>(), point, AllLanes(), Lanes<T, 1>{{math::cast<T>(sum.first())}});
}

}  // namespace cisoid::kernels
