// Overlap-add in a transform's stores: frame f is added into a signal from sample f * hop on.
//
// A block makes one stretch of the signal, in segments of `hop` samples. At each step its rows are
// the next frames, which it leaves in shared memory. Each row's threads then add up a segment, and
// store it if no later frame reaches it. If one does, the sum so far waits in `carry`, which only
// the same thread reads again. A block starts depth - 1 frames before its stretch, so none waits
// for another, and every sample's terms are added in the order of their frames.
#pragma once

#include "cuda/kernels/row_share.cuh"
#include "math/reducers.hpp"

namespace cisoid::kernels {

// One step. `segment` is the one that starts with the frame of the block's first row.
// Segments from `begin` to `end` are stored.
template <typename Params, typename Layout, typename T>
CISOID_INLINE void add_frames(const Params& params, const RowShare<Params>& share,
                              const Lanes<T, Layout::size>& terms, bool is_frame,
                              typename Params::Index segment, typename Params::Index begin,
                              typename Params::Index end) {
  constexpr int rows = Params::rows_per_block;
  constexpr int hop = Params::hop;
  constexpr int depth = (Params::frame_length + hop - 1) / hop;
  T* const frames = shared_memory<T>();
  T* const carry = frames + Params::carry_start;

  barrier();
  Layout::template for_each<true>(share, [&]<typename L>(int first, L spread, const auto& point) {
    CISOID_VALUE(values, T, is_frame ? terms[first + l] : T{});
    store_runs(frames + share.row_in_block * Params::frame_pitch + point[Params::rank - 1], spread,
               AllLanes(), values);
  });
  barrier();

  using L = Spread<(hop + Params::row_threads - 1) / Params::row_threads, 1, Params::row_threads>;
  const int member = thread_index() % Params::row_threads;
  const auto mask = [&](int d) { return d + Params::row_threads <= hop || member + d < hop; };
  const bool has_carry = segment + depth - 1 > begin;
  for (int s = thread_index() / Params::row_threads; s < rows + depth - 1; s += rows) {
    CISOID_VALUE(sums, T,
                 has_carry && s < depth - 1 && mask(d) ? carry[s * hop + member + d] : T{});
    CISOID_UNROLL
    for (int turn = 0; turn < (rows < depth ? rows : depth); ++turn) {
      const int frame = rows < depth ? turn : s - (depth - 1) + turn;
      const int sample = (s - frame) * hop + member;
      if (!inside(frame, rows) || !inside(s - frame, depth)) continue;
      const T* const from = frames + frame * Params::frame_pitch + sample;
      CISOID_EACH_LANE(
          if (mask(d) && (Params::frame_length % hop == 0 || sample + d < Params::frame_length))
              sums[l] = sums[l] + from[d]);
    }
    if (s >= rows) {
      CISOID_EACH_LANE(if (mask(d)) carry[(s - rows) * hop + member + d] = sums[l]);
    } else if (segment + s >= begin && segment + s < end) {
      auto point = share.at(member);
      point[Params::rank - 2] = segment + s;
      CISOID_VALUE(wide, math::Wide<T>, math::cast<math::Wide<T>>(sums[l]));
      params.finish(L(), point, mask, wide);
    }
  }
}

}  // namespace cisoid::kernels
