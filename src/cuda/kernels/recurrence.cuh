// Load, recursive filter and store, in one pass over memory.
//
// A block is one warp. It owns a tile of 32 / team_size rows, and each thread owns a chunk of
// neighbouring samples in one of them. Rows that are dense across have small teams, so that a warp
// still reads neighbouring addresses. A thread goes through its chunk twice:
//
// 1. A table times the samples gives the state that they leave, from rest.
// 2. Once recurrence_carry.cuh has summed those into its true first state, it runs the recursion.
//
// The second time it takes a fresh state from the tables after every step of 16 or 32 samples.
// Otherwise the rounding of a pole near the circle would add up over the chunk.
//
// Shared memory holds the samples, and then the outputs in their place. Each chunk is followed by a
// gap of 16 bytes, so that the threads' vectors lie in different banks.
//
// A tile waits only for earlier ones of its rows. Blocks take tiles by ticket, so those have
// already started, whatever order the card starts blocks in.
#pragma once

#include "cuda/kernels/recurrence_carry.cuh"

namespace cisoid::kernels {

template <typename Params>
class RecurrenceTile {
 public:
  using Index = typename Params::Index;
  using Sample = typename Params::Sample;
  using Form = typename Params::Form;
  using Value = typename Form::Value;
  using State = StateOf<Form>;

  CISOID_INLINE RecurrenceTile(const Params& params, Index group, Index tile)
      : params_(params), carrier_(params, group), tile_(tile), member_(thread_index() % team) {
    // Teams past the last row repeat it, since they must take part in shuffles.
    const Index row = group * (warp_size / team) + thread_index() / team;
    is_spare_ = row >= params.rows;
    params.locate_row(is_spare_ ? params.rows - 1 : row, point_);
    length_ = static_cast<int>(math::minimum<Index>(params.length - tile * span, span));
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

  CISOID_INLINE void filter() const {
    State initial = {};
    if constexpr (Params::has_initial_state) {
      if (tile_ == 0 && member_ == 0) initial = initial_state();
    }
    Sample* const chunk = shared_memory<Sample>() + slot(thread_index() * Params::chunk);
    const int count = length_ - member_ * Params::chunk;

    // What each step leaves from rest. They move along, since registers cannot be indexed.
    State ends[steps] = {};
    const auto move_along = [&] {
      CISOID_UNROLL
      for (int k = 1; k < steps; ++k) ends[k - 1] = ends[k];
    };
    State state = initial;
    CISOID_UNROLL_BY(1)
    for (int first = 0; first < Params::chunk; first += step) {
      move_along();
      if (first + step > count) continue;
      State next = ends[steps - 1] = state_from_rest(chunk + first);
      carrier_.add_carried(next, 0, state);
      state = next;
    }

    state = carrier_.state_before(state, initial, tile_);
    CISOID_UNROLL_BY(1)
    for (int first = 0; first < math::minimum(count, Params::chunk); first += step) {
      if (first > 0) {
        carrier_.add_carried(ends[0], 0, state);
        state = ends[0];
        move_along();
      }
      recurse(state, chunk + first, count - first);
    }
  }

  CISOID_INLINE void store() const {
    using L = Spread<Params::store_lanes, Params::store_run, team * Params::store_run>;
    if (is_spare_) return;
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

 private:
  using Point = Lanes<Index, Params::rank + 1>;  // A state has one more axis.

  static constexpr int team = Params::team_size;
  static constexpr int span = team * Params::chunk;
  static constexpr int step = Form::step;
  static constexpr int steps = Params::chunk / step;
  static constexpr int vector = 16 / sizeof(Sample);
  static constexpr int last = Params::rank - 1;

  // For numbers with no bits in common, the slot of their sum is the sum of their slots.
  static constexpr unsigned slot(unsigned sample) {
    return sample + sample / Params::chunk * vector;
  }

  template <int Count>
  static CISOID_INLINE Lanes<Sample, Count> read_samples(const Sample* slots) {
    return read<Count * sizeof(Sample)>(reinterpret_cast<const Lanes<Sample, Count>*>(slots));
  }

  template <int Count>
  static CISOID_INLINE void write_samples(Sample* slots, const Lanes<Sample, Count>& samples) {
    write<Count * sizeof(Sample)>(reinterpret_cast<Lanes<Sample, Count>*>(slots), samples);
  }

  // Calls visit(point, mask, slots) for the thread's lanes in each part of its team's samples.
  template <typename L>
  CISOID_INLINE void for_each_batch(auto visit) const {
    Point point = point_;
    CISOID_UNROLL_BY(1)
    for (int first = 0; first < length_; first += L::count * team) {
      const int own = first + member_ * L::run;
      point[last] = tile_ * span + own;
      Sample* const slots = shared_memory<Sample>() + slot(thread_index() / team * span + own);
      if (first + L::count * team <= length_) {
        visit(point, AllLanes(), slots);
      } else {
        visit(point, LanesWithin<int>{0, length_ - own}, slots);
      }
    }
  }

  CISOID_INLINE State state_from_rest(const Sample* samples) const {
    const auto* impulse = params_.form.impulse_states(params_.table);
    State state = {};
    CISOID_UNROLL_BY(Form::is_unrolled ? step : 1)
    for (int first = 0; first < step; first += vector) {
      const auto u = read_samples<vector>(samples + first);
      CISOID_UNROLL
      for (int k = 0; k < vector; ++k) {
        add_column<Form>(state, impulse[step - 1 - first - k],
                         Form::carried(math::cast<Value>(u[k])), 0);
      }
    }
    return state;
  }

  // Replaces a step of samples by their outputs. The tile has `left` samples from there on.
  CISOID_INLINE void recurse(const State& state, Sample* samples, int left) const {
    typename Form::Running w;
    CISOID_UNROLL
    for (int k = 0; k < Form::states; ++k) w[k] = rounded(state[k]);
    const auto advance = [&](Sample& u) {
      u = math::cast<Sample>(params_.form.advance(w, math::cast<Value>(u)));
    };

    if constexpr (Params::has_final_state) {
      if (left <= step && tile_ + 1 == params_.tiles) {
        CISOID_UNROLL_BY(1)
        for (int k = 0; k < left; ++k) advance(samples[k]);
        if (!is_spare_) store_final_state(w);
        return;
      }
    }
    CISOID_UNROLL_BY(Params::unrolled_samples / vector)
    for (int first = 0; first < step; first += vector) {
      auto u = read_samples<vector>(samples + first);
      CISOID_UNROLL
      for (int k = 0; k < vector; ++k) advance(u[k]);
      write_samples(samples + first, u);
    }
  }

  CISOID_INLINE Point point_of_section(int section) const {
    Point point = point_;
    point[last] = params_.first_section + section;
    return point;
  }

  CISOID_INLINE State initial_state() const {
    using L = Spread<Form::order, 1, 1>;
    State state = {};
    CISOID_UNROLL
    for (int k = 0; k < Form::sections; ++k) {
      const auto w = params_.form.template change_basis<false>(
          k, params_.initial_state(L(), point_of_section(k), AllLanes()));
      CISOID_EACH_LANE(state[k * Form::order + l] = Form::carried(math::cast<Value>(w[l])));
    }
    return state;
  }

  CISOID_INLINE void store_final_state(const typename Form::Running& w) const {
    using L = Spread<Form::order, 1, 1>;
    CISOID_UNROLL
    for (int k = 0; k < Form::sections; ++k) {
      CISOID_VALUE(own, WideOf<Value>, math::cast<WideOf<Value>>(w[k * Form::order + l]));
      params_.final_state(L(), point_of_section(k), AllLanes(),
                          params_.form.template change_basis<true>(k, own));
    }
  }

  const Params& params_;
  StateCarrier<Params> carrier_;
  Index tile_;
  int member_;
  int length_;  // Of the tile.
  bool is_spare_;
  Point point_ = {};
};

template <typename Params>
CISOID_INLINE void recurrence(const Params& params) {
  unsigned ticket = block_index();
  if (params.tiles > 1) {
    // The counter starts as all ones, like the nodes.
    if (thread_index() == 0) ticket = increment(&params.tree->tickets) + 1;
    ticket = shuffle(ticket, 0);
  }
  // With many rows, a tile's forerunners have then ended before it starts.
  auto number = static_cast<typename Params::Index>(ticket);
  const auto group = take_remainder(number, params.groups);

  const RecurrenceTile<Params> tile(params, group, number);
  tile.load();
  barrier();
  tile.filter();
  barrier();
  tile.store();
}

}  // namespace cisoid::kernels
