// Load, recursive filter and store, in one pass over memory.
//
// A block owns a tile of warp_tile.cuh, and each thread goes through its chunk of that twice:
//
// 1. A table times the samples gives the state that they leave, from rest.
// 2. Once look_back.cuh has summed those into its true first state, it runs the recursion.
//
// The second time it takes a fresh state from the tables after every step of 16 or 32 samples.
// Otherwise the rounding of a pole near the circle would add up over the chunk.
#pragma once

#include "cuda/kernels/recurrence_forms.cuh"
#include "cuda/kernels/warp_tile.cuh"

namespace cisoid::kernels {

// How a filter's state moves on, for StateCarrier.
template <typename Params>
struct FilterLaw {
  using Form = typename Params::Form;
  using State = StateOf<Form>;
  using Value = typename Form::Value;

  static constexpr int step = Form::step;
  static constexpr bool forgets = true;

  CISOID_INLINE bool remembers(int power) const { return power < params.powers; }

  CISOID_INLINE void add_carried(State& sum, int power, const State& x) const {
    const int kept = remembers(power) ? power : params.powers;
    add_product<Form>(sum, params.table + Form::step + kept * Form::states, x);
  }

  // Zero, or NaN if the state is not finite.
  static CISOID_INLINE Value forgotten(const State& x) {
    constexpr math::RealOf<Value> zero = 0;
    Value zero_or_nan = {};
    CISOID_UNROLL
    for (int k = 0; k < Form::states; ++k)
      zero_or_nan = multiply_add(zero, rounded(x[k]), zero_or_nan);
    return zero_or_nan;
  }

  static CISOID_INLINE void spoil(State& x, Value zero_or_nan) {
    CISOID_UNROLL
    for (int k = 0; k < Form::states; ++k)
      x[k] = math::isnan(zero_or_nan) ? Form::carried(zero_or_nan) : x[k];
  }

  const Params& params;
};

template <typename Params>
class RecurrenceTile {
 public:
  using Sample = typename Params::Sample;
  using Form = typename Params::Form;
  using Value = typename Form::Value;
  using State = StateOf<Form>;

  CISOID_INLINE RecurrenceTile(const Params& params, const WarpTile<Params>& tile)
      : params_(params), tile_(tile), law_{params} {}

  CISOID_INLINE void filter() const {
    State initial = {};
    if constexpr (Params::has_initial_state) {
      if (tile_.number == 0 && tile_.member == 0) initial = initial_state();
    }
    Sample* const chunk = tile_.chunk();
    const int count = tile_.samples_left();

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
      law_.add_carried(next, 0, state);
      state = next;
    }

    state = tile_.state_before(law_, state, initial);
    CISOID_UNROLL_BY(1)
    for (int first = 0; first < math::minimum(count, Params::chunk); first += step) {
      if (first > 0) {
        law_.add_carried(ends[0], 0, state);
        state = ends[0];
        move_along();
      }
      recurse(state, chunk + first, count - first);
    }
  }

 private:
  using Point = typename WarpTile<Params>::Point;

  static constexpr int step = Form::step;
  static constexpr int steps = Params::chunk / step;
  static constexpr int vector = 16 / sizeof(Sample);
  static constexpr int last = Params::rank - 1;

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
      if (left <= step && tile_.number + 1 == params_.tiles) {
        CISOID_UNROLL_BY(1)
        for (int k = 0; k < left; ++k) advance(samples[k]);
        if (!tile_.is_spare) store_final_state(w);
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
    Point point = tile_.row;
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
  const WarpTile<Params>& tile_;
  FilterLaw<Params> law_;
};

template <typename Params>
CISOID_INLINE void recurrence(const Params& params) {
  const WarpTile<Params> tile(params);
  tile.load();
  barrier();
  RecurrenceTile<Params>(params, tile).filter();
  barrier();
  tile.store();
}

}  // namespace cisoid::kernels
