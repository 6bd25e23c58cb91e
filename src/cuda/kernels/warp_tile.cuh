// The samples that a block of one warp owns, in a kernel that runs along rows in one pass.
//
// A tile spans 32 / team_size rows, and each thread owns a chunk of neighbouring samples in one of
// them. Rows that are dense across have small teams, so that a warp still reads neighbouring
// addresses.
//
// Shared memory holds the samples, and then the outputs in their place. Each chunk is followed by a
// gap of 16 bytes, so that the threads' vectors lie in different banks.
//
// A tile waits only for earlier ones of its rows. Blocks take tiles by ticket, so those have
// already started, whatever order the card starts blocks in.
#pragma once

#include "cuda/kernels/look_back.cuh"

namespace cisoid::kernels {

template <int Count, typename Sample>
CISOID_INLINE Lanes<Sample, Count> read_samples(const Sample* slots) {
  return read<Count * sizeof(Sample)>(reinterpret_cast<const Lanes<Sample, Count>*>(slots));
}

template <typename Sample, int Count>
CISOID_INLINE void write_samples(Sample* slots, const Lanes<Sample, Count>& samples) {
  write<Count * sizeof(Sample)>(reinterpret_cast<Lanes<Sample, Count>*>(slots), samples);
}

template <typename Params>
class WarpTile {
 public:
  using Index = typename Params::Index;
  using Sample = typename Params::Sample;
  using Point = Lanes<Index, Params::rank + 1>;  // A filter's state has one more axis.

  CISOID_INLINE explicit WarpTile(const Params& params) : params_(params) {
    unsigned ticket = block_index();
    if (params.tiles > 1) {
      // The counter starts as all ones, like the nodes.
      if (thread_index() == 0) ticket = increment(&params.tree->tickets) + 1;
      ticket = shuffle(ticket, 0);
    }
    // With many rows, a tile's forerunners have then ended before it starts.
    number = static_cast<Index>(ticket);
    group_ = take_remainder(number, params.groups);

    // Teams past the last row repeat it, since they must take part in shuffles.
    const Index own_row = group_ * (warp_size / team) + thread_index() / team;
    is_spare = own_row >= params.rows;
    params.locate_row(is_spare ? params.rows - 1 : own_row, row);
    length_ = static_cast<int>(math::minimum<Index>(params.length - number * span, span));
  }

  CISOID_INLINE void load() const {
    using L = Spread<Params::load_lanes, Params::load_run, team * Params::load_run>;
    for_each_batch<L>([&](const auto& point, auto mask, Sample* slots) {
      const auto values = params_.load(L(), point, mask);
      constexpr int run = team == 1 ? vector : L::run;
      CISOID_UNROLL
      for (int l = 0; l < L::count; l += run) {
        Lanes<Sample, run> samples;
        CISOID_UNROLL
        for (int k = 0; k < run; ++k) samples[k] = math::cast<Sample>(values[l + k]);
        write_samples(slots + slot(L::distance(l)), samples);
      }
    });
  }

  CISOID_INLINE void store() const {
    using L = Spread<Params::store_lanes, Params::store_run, team * Params::store_run>;
    if (is_spare) return;
    for_each_batch<L>([&](const auto& point, auto mask, const Sample* slots) {
      Lanes<typename Params::Output, L::count> values;
      constexpr int run = team == 1 ? vector : L::run;
      CISOID_UNROLL
      for (int l = 0; l < L::count; l += run) {
        const auto samples = read_samples<run>(slots + slot(L::distance(l)));
        CISOID_UNROLL
        for (int k = 0; k < run; ++k)
          values[l + k] = math::cast<typename Params::Output>(samples[k]);
      }
      params_.store(L(), point, mask, values);
    });
  }

  CISOID_INLINE Sample* chunk() const {
    return shared_memory<Sample>() + slot(thread_index() * Params::chunk);
  }

  // From the start of the thread's chunk to the end of the tile. It may be negative.
  CISOID_INLINE int samples_left() const { return length_ - member * Params::chunk; }

  // As StateCarrier's.
  template <typename Law, typename State>
  CISOID_INLINE State state_before(Law law, const State& end, const State& initial) const {
    return StateCarrier<Params, Law>(params_, law, group_).state_before(end, initial, number);
  }

  Index number;  // Along the row.
  int member = thread_index() % team;
  bool is_spare;
  Point row = {};

 private:
  static constexpr int team = Params::team_size;
  static constexpr int span = team * Params::chunk;
  static constexpr int vector = 16 / sizeof(Sample);
  static constexpr int last = Params::rank - 1;

  // For numbers with no bits in common, the slot of their sum is the sum of their slots.
  static constexpr unsigned slot(unsigned sample) {
    return sample + sample / Params::chunk * vector;
  }

  // Calls visit(point, mask, slots) for the thread's lanes in each part of its team's samples.
  template <typename L>
  CISOID_INLINE void for_each_batch(auto visit) const {
    Point point = row;
    CISOID_UNROLL_BY(1)
    for (int first = 0; first < length_; first += L::count * team) {
      const int own = first + member * L::run;
      point[last] = number * span + own;
      Sample* const slots = shared_memory<Sample>() + slot(thread_index() / team * span + own);
      if (first + L::count * team <= length_) {
        visit(point, AllLanes(), slots);
      } else {
        visit(point, LanesWithin<int>{0, length_ - own}, slots);
      }
    }
  }

  const Params& params_;
  Index group_;
  int length_;
};

}  // namespace cisoid::kernels
