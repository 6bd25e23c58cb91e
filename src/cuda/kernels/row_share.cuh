// Which points of a row each thread holds, and how programs run on them.
//
// A layout says where a thread's values lie. It has:
// - size, the number of values, and Value, their type;
// - for_each<Once>(share, visit), which calls visit(first, spread, point) for each set of values
//   that are a program's lanes. Threads may hold copies of a point; with Once, only one visits it;
// - to_fragment and from_fragment, to and from the points that a transform's stages take.
#pragma once

#include "cuda/kernels/stages.cuh"

// Declares name<K>(params), which gives the program called nameK as a function object.
#define CISOID_NUMBERED_PROGRAMS(name)                                  \
  template <int K, typename Params>                                     \
  struct Numbered_##name {                                              \
    CISOID_INLINE auto operator()(const auto&... arguments) const {     \
      if constexpr (K == 0) return params.name##0(arguments...);        \
      if constexpr (K == 1) return params.name##1(arguments...);        \
      if constexpr (K == 2) return params.name##2(arguments...);        \
      if constexpr (K == 3) return params.name##3(arguments...);        \
    }                                                                   \
    const Params& params;                                               \
  };                                                                    \
  template <int K, typename Params>                                     \
  CISOID_INLINE Numbered_##name<K, Params> name(const Params& params) { \
    return {params};                                                    \
  }

namespace cisoid::kernels {

template <typename... All>
struct Types {};

// One thread's part in a row.
template <typename Params>
struct RowShare {
  using Position = Lanes<typename Params::Index, Params::rank>;

  // Rows that are dense across, as a matrix's columns are, go to neighbouring threads.
  CISOID_INLINE RowShare() {
    const unsigned id = thread_index();
    row_in_block = Params::rows_per_block == 1 ? 0
                   : Params::interleaved       ? id % Params::rows_per_block
                                               : id / Params::row_threads;
    thread = Params::interleaved ? id / Params::rows_per_block : id % Params::row_threads;
  }

  CISOID_INLINE Position at(unsigned position) const {
    Position result = point;
    result[Params::rank - 1] = position;
    return result;
  }

  unsigned row_in_block;
  unsigned thread;
  Position point;
};

// The points of a fragment as they are, where the fast axis is Width long.
template <typename Params, typename F, int Width>
struct Points {
  using Value = Complex<typename Params::Real>;
  static constexpr int size = F::count * F::radix;

  template <bool Once>
  static CISOID_INLINE void for_each(const RowShare<Params>& share, auto visit) {
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      const unsigned j = F::number(share.thread, b);
      auto point = share.at(j / Width);
      if constexpr (Width > 1) point[Params::rank - 2] = j % Width;
      if (!Once || F::has(share.thread, b))
        visit(b * F::radix, Spread<F::radix, 1, F::in_row / Width>(), point);
    }
  }

  static CISOID_INLINE F to_fragment(const auto& /*share*/, const Lanes<Value, size>& values) {
    F x;
    CISOID_UNROLL
    for (int k = 0; k < size; ++k) x.butterflies[k / F::radix].lane[k % F::radix] = values.lane[k];
    return x;
  }

  static CISOID_INLINE Lanes<Value, size> from_fragment(const auto& /*share*/, const F& x) {
    Lanes<Value, size> values;
    CISOID_UNROLL
    for (int k = 0; k < size; ++k) values.lane[k] = x.butterflies[k / F::radix].lane[k % F::radix];
    return values;
  }
};

template <typename L, typename T, int Size>
CISOID_INLINE Lanes<T, L::count> lanes_of(const Lanes<T, Size>& values, int first, L /*spread*/) {
  CISOID_VALUE(lanes, T, values.lane[first + l]);
  return lanes;
}

template <typename L, typename T>
CISOID_INLINE Lanes<T, L::count> lanes_of(const T& shared_by_all, int /*first*/, L /*spread*/) {
  CISOID_VALUE(lanes, T, shared_by_all);
  return lanes;
}

// A program's results. Each input is a value for each point, or one for all.
template <typename Layout, typename T = typename Layout::Value>
CISOID_INLINE Lanes<T, Layout::size> evaluate(const auto& share, auto program,
                                              const auto&... inputs) {
  Lanes<T, Layout::size> values = {};
  Layout::template for_each<false>(share, [&]<typename L>(int first, L spread, const auto& point) {
    const auto some = program(spread, point, AllLanes(), lanes_of(inputs, first, spread)...);
    CISOID_EACH_LANE(values.lane[first + l] = math::cast<T>(some.lane[l]));
  });
  return values;
}

// Runs a program for its stores.
template <typename Layout>
CISOID_INLINE void run_stores(const auto& share, auto program, const auto&... inputs) {
  Layout::template for_each<true>(share, [&](int first, auto spread, const auto& point) {
    program(spread, point, AllLanes(), lanes_of(inputs, first, spread)...);
  });
}

}  // namespace cisoid::kernels
