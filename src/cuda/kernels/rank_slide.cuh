// The last pass of a rank filter by backend::Slide, on tiles that have been sorted.
//
// A thread slides along a run of outputs. The tile's order is cut into batches, and the thread
// holds one, the pivot, with the count of the window's points in earlier ones. The points at the
// edges change that count, and the pivot then moves until it has the wanted point.
//
// Many points outside the window may lie in the way, as the zeros around an image do. So shared
// memory has each thread's count for each of a few buckets of the order, which it can leap over.
#pragma once

#include "cuda/kernels/keys.cuh"

namespace cisoid::kernels {

template <typename Params>
class SlidingWindow {
 public:
  using Index = typename Params::Index;

  CISOID_INLINE SlidingWindow(const Params& params, Index tile, Index start)
      : params_(params),
        ranks_(params.ranks + tile * params.points),
        positions_(params.positions + tile * params.pitch),
        start_(start),
        excess_(-params.wanted) {
    for (int bucket = 0; bucket < Params::buckets; ++bucket) {
      count_of(Index{bucket} << params.bucket_bits) = 0;
    }
    // Either way, a warp's loads are neighbours or the same.
    if constexpr (Params::is_solid) {
      CISOID_UNROLL_BY(4)
      for (Index rank = 0; rank < params.points; rank += batch)
        count_of(rank) += read_batch(rank).count;
    } else {
      const Int64* const footprint = params.offsets + 2 * params.edge_size;
      CISOID_UNROLL_BY(4)
      for (Index k = 0; k < params.size; ++k) ++count_of(ranks_[start_ + footprint[k]]);
    }
  }

  // The position in the tile of the wanted point.
  CISOID_INLINE Index find() {
    const Index bucket = Index{1} << params_.bucket_bits;
    while (excess_ > 0) {
      const bool leaps = (pivot_ & (bucket - 1)) == 0 && excess_ > count_of(pivot_ - 1);
      pivot_ -= leaps ? bucket : batch;
      excess_ -= leaps ? count_of(pivot_) : read_batch(pivot_).count;
    }
    for (;;) {
      if ((pivot_ & (bucket - 1)) == 0 && excess_ + count_of(pivot_) <= 0) {
        excess_ += count_of(pivot_);
        pivot_ += bucket;
        continue;
      }
      const Batch found = read_batch(pivot_);
      if (excess_ + found.count > 0) return found.wanted;
      excess_ += found.count;
      pivot_ += batch;
    }
  }

  CISOID_INLINE void step() {
    CISOID_UNROLL_BY(4)
    for (Index k = 0; k < params_.edge_size; ++k) {
      const Index entering = ranks_[start_ + params_.offsets[k]];
      const Index leaving = ranks_[start_ + params_.offsets[params_.edge_size + k]];
      ++count_of(entering);
      --count_of(leaving);
      excess_ += (entering < pivot_) - (leaving < pivot_);
    }
    start_ += params_.step;
  }

 private:
  static constexpr int batch = Params::batch;

  struct Batch {
    Index count;   // Of its points that are in the window.
    Index wanted;  // If it is the pivot, and has that point.
  };

  [[nodiscard]] CISOID_INLINE Batch read_batch(Index first) const {
    const auto positions =
        read<16>(reinterpret_cast<const Lanes<Index, batch>*>(positions_ + first));
    Batch found{0, 0};
    CISOID_UNROLL
    for (int k = 0; k < batch; ++k) {
      const Index offset = (first + k < params_.points ? positions[k] : -1) - start_;
      if (excess_ + found.count == 0) found.wanted = positions[k];
      if (inside(offset, params_.span))
        found.count += Params::is_solid ? 1 : params_.footprint[offset];
    }
    return found;
  }

  // That of a rank's bucket.
  [[nodiscard]] CISOID_INLINE Index& count_of(Index rank) const {
    return shared_memory<Index>()[(rank >> params_.bucket_bits) * Params::threads + thread_index()];
  }

  const Params& params_;
  const Index* ranks_;
  const Index* positions_;
  Index start_;  // Of the window, in the tile.
  Index pivot_ = 0;
  Index excess_;  // The window's points before the pivot, less those before the wanted one.
};

template <typename Params>
CISOID_INLINE void rank_slide(const Params& params) {
  using Index = typename Params::Index;
  constexpr int along = Params::rank / 2 + Params::axis;

  const Index number = static_cast<Index>(block_index()) * Params::threads + thread_index();
  if (number >= params.runs) return;
  // The tile's coordinates, and then the output's in it.
  Lanes<Index, Params::rank> point;
  params.locate_run(number, point);
  point[along] *= params.run;
  const Index end = lesser(point[along] + params.run, params.length);
  Index tile = params.window_start(OneLane(), point, AllLanes())[0];
  const Index start = take_remainder(tile, params.points);
  for (SlidingWindow<Params> window(params, tile, start);; window.step()) {
    params.store(
        OneLane(), point, AllLanes(),
        Lanes<typename Params::Value, 1>{params.tiles[tile * params.points + window.find()]});
    if (++point[along] == end) return;
  }
}

}  // namespace cisoid::kernels
