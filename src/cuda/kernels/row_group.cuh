// Several reductions and maps over the same rows, as in (x - mean(x)) / std(x).
//
// A team of neighbouring threads owns a row, and takes it through each step in turn, with a barrier
// between them. Only the first step's loads reach memory: the later ones find the row, and what
// the earlier ones stored, in the cache. Shared memory serves only to merge accumulators.
#pragma once

#include "cuda/kernels/accumulate.cuh"
#include "cuda/kernels/team.cuh"

namespace cisoid::kernels {

// One thread's part in a row.
template <typename Params>
class RowMember {
 public:
  using Index = typename Params::Index;

  CISOID_INLINE explicit RowMember(const Params& params)
      : team_(Params::threads, Params::team_size, false) {
    const Index row = static_cast<Index>(block_index()) * team_.per_block + team_.number;
    has_row_ = row < params.rows;
    params.locate_row(has_row_ ? row : 0, point_);
  }

  // Calls program(spread, point, mask) on this thread's lanes of each tile of the row.
  template <typename L>
  CISOID_INLINE void map(int length, auto program) const {
    Lanes<Index, Params::rank> point = point_;
    CISOID_UNROLL_BY(1)
    for (int at = team_.member * L::run; has_row_ && at < length;
         at += Params::team_size * L::count) {
      point[Params::rank - 1] = at;
      program(L(), point, RunsWithin{length - at});
    }
  }

  template <typename L, typename Reducer, bool AreSquares>
  CISOID_INLINE void reduce(int length, auto load, auto finish) const {
    Reducer accumulator = Reducer::identity();
    map<L>(length, [&](L spread, const auto& point, auto mask) {
      push_lanes<L, AreSquares>(accumulator, load(spread, point, mask), mask,
                                point[Params::rank - 1]);
    });
    merge_team(team_, accumulator);
    if (!has_row_ || team_.member != 0) return;
    accumulator.settle();
    finish(Spread<1, 1, 1>(), point_, AllLanes(),
           Lanes<decltype(accumulator.first()), 1>{{accumulator.first()}},
           Lanes<Int64, 1>{{accumulator.second()}});
  }

 private:
  Team team_;
  bool has_row_;
  Lanes<Index, Params::rank> point_ = {};
};

// The names of step k's parts end in k.
#define CISOID_STEP(k)                                                                       \
  if constexpr (Params::steps > (k)) {                                                       \
    if constexpr ((k) > 0) barrier();                                                        \
    using L = Spread<Params::lanes##k, Params::run##k, Params::team_size * Params::run##k>;  \
    const auto program = [&](const auto&... all) { return params.program##k(all...); };      \
    if constexpr (Params::reduces##k) {                                                      \
      member.template reduce<L, typename Params::Reducer##k, Params::sums_squares##k>(       \
          params.length##k, program, [&](const auto&... all) { params.finish##k(all...); }); \
    } else {                                                                                 \
      member.template map<L>(params.length##k, program);                                     \
    }                                                                                        \
  }

template <typename Params>
CISOID_INLINE void row_group(const Params& params) {
  const RowMember<Params> member(params);
  CISOID_STEP(0)
  CISOID_STEP(1)
  CISOID_STEP(2)
  CISOID_STEP(3)
  CISOID_STEP(4)
  CISOID_STEP(5)
  CISOID_STEP(6)
  CISOID_STEP(7)
}

#undef CISOID_STEP

}  // namespace cisoid::kernels
