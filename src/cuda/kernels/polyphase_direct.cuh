// Upsample, filter and downsample where the tiles of polyphase.cuh do not fit or would stand empty:
// very long filters, very large ratios and short rows.
//
// A team owns one output. Its members take the samples under the filter in turn, straight from
// global memory, and sum in double precision.
#pragma once

#include "cuda/kernels/team.cuh"

namespace cisoid::kernels {

template <typename Params>
CISOID_INLINE void polyphase_direct(const Params& params) {
  using Index = typename Params::Index;
  using T = typename Params::Sample;
  using L = Spread<4, 1, Params::team_size>;
  constexpr int last = Params::rank - 1;

  const Team team(Params::threads, Params::team_size, false);
  Index row = static_cast<Index>(block_index()) * team.per_block + team.number;
  const bool has_output = row < params.total_outputs;
  const Index output = take_remainder(row, params.outputs);
  Lanes<Index, Params::rank> point;

  auto sum = math::Sum<T>::identity();
  if (has_output) {
    params.locate_row(row, point);
    const Index position = output * params.down + params.offset;
    const Index first =
        position < params.tap_count ? 0 : (position - params.tap_count) / params.up + 1;
    const Index end = math::minimum(position / params.up + 1, params.samples);
    for (Index sample = first + team.member; sample < end; sample += L::count * Params::team_size) {
      const LanesWithin<Index> mask{0, end - sample};
      point[last] = sample;
      const auto values = params.load(L(), point, mask);
      T part = {};
      CISOID_EACH_LANE(if (mask(d)) part =
                           part + values[l] * params.taps[position - (sample + d) * params.up]);
      sum.push(part, 0);
    }
  }
  merge_team(team, sum);
  if (!has_output || team.member != 0) return;
  point[last] = output;
  params.store(Spread<1, 1, 1>(), point, AllLanes(), Lanes<T, 1>{{math::cast<T>(sum.first())}});
}

}  // namespace cisoid::kernels
