// Reductions inside a transform's kernel: along a row, before or after it, and over rows.
//
// A thread adds up at most 64 terms in their own precision, and scaled down so that they cannot
// overflow. The order is fixed, so the bits never vary.
#pragma once

#include "cuda/kernels/row_share.cuh"
#include "math/reducers.hpp"

namespace cisoid::kernels {

CISOID_NUMBERED_PROGRAMS(term)
CISOID_NUMBERED_PROGRAMS(is_term)
CISOID_NUMBERED_PROGRAMS(position)
CISOID_NUMBERED_PROGRAMS(store)

inline constexpr int headroom = 64;

template <typename T>
inline constexpr bool is_single = math::is_same<math::RealOf<T>, float>;

template <typename T>
CISOID_INLINE void add_scaled(T& sum, T term) {
  if constexpr (is_single<T>) term = term * (1.0F / headroom);
  sum = math::add(sum, term);
}

template <typename T>
CISOID_INLINE math::Wide<T> unscaled(T sum) {
  const auto wide = math::cast<math::Wide<T>>(sum);
  if constexpr (is_single<T>) return wide * double{headroom};
  return wide;
}

// Gives each of a row's threads the merge of all their values: by shuffles among the `row_lanes`
// that share a warp, and then through shared memory. Every thread of the block calls it.
template <typename Params, typename T>
CISOID_INLINE T merge_row(const RowShare<Params>& share, T value, auto merge) {
  constexpr int spacing = Params::interleaved ? Params::rows_per_block : 1;
  CISOID_UNROLL
  for (int distance = 1; distance < Params::row_lanes; distance *= 2)
    value = merge(value, shuffle(value, (thread_index() % warp_size) ^ (distance * spacing)));

  constexpr int parts = Params::row_threads / Params::row_lanes;
  if constexpr (parts > 1) {
    constexpr int groups = parts <= 16 ? parts : parts <= 128 ? 8 : 32;
    T* const slots = shared_memory<T>() + share.row_in_block;
    barrier();
    if (share.thread % Params::row_lanes == 0)
      slots[share.thread / Params::row_lanes * Params::rows_per_block] = value;
    barrier();
    if constexpr (groups < parts) {
      if (share.thread < groups) {
        T& mine = slots[share.thread * Params::rows_per_block];
        value = mine;
        for (int part = share.thread + groups; part < parts; part += groups)
          value = merge(value, slots[part * Params::rows_per_block]);
        mine = value;
      }
      barrier();
    }
    value = slots[0];
    CISOID_UNROLL
    for (int group = 1; group < groups; ++group)
      value = merge(value, slots[group * Params::rows_per_block]);
  }
  return value;
}

template <typename T>
CISOID_INLINE T zero_if_nan(T x) {
  if constexpr (math::ComplexFloat<T>) {
    return {zero_if_nan(x.re), zero_if_nan(x.im)};
  } else {
    return math::isnan(x) ? 0 : x;
  }
}

// The sum of a row's first `count` terms, which are all of them unless it is Padded. A second round
// sums their deviations from the first one's mean, so an offset costs no accuracy.
template <typename Layout, bool Padded, typename Params, typename T>
CISOID_INLINE math::Wide<T> sum_of_row(const RowShare<Params>& share,
                                       const Lanes<T, Layout::size>& terms,
                                       typename Params::Index count) {
  const auto weight = 1 / static_cast<math::RealOf<T>>(count);
  const auto mean = [&](auto function) {
    T sum = {};
    Layout::template for_each<true>(share, [&]<typename L>(int first, L, const auto& point) {
      CISOID_EACH_LANE(if (!Padded || point[Params::rank - 1] + d < count) sum =
                           sum + function(terms[first + l]) * weight);
    });
    return merge_row(share, sum, [](T a, T b) { return a + b; });
  };
  const T rough = mean([](T term) { return term; });
  // An infinite mean leaves NaN in the deviations.
  const T rest = zero_if_nan(mean([&](T term) { return term - rough; }));
  return (math::cast<math::Wide<T>>(rough) + math::cast<math::Wide<T>>(rest)) *
         static_cast<double>(count);
}

enum class Fold { sum, minimum, maximum };

template <Fold Kind, typename T, bool Located>
struct Folding {};

// What no value of T lies beyond.
template <typename T, bool Highest>
CISOID_INLINE T limit_of() {
  if constexpr (math::Float<T>) {
    T infinity;
    const math::If<sizeof(T) == 4, unsigned, UInt64> bits =
        sizeof(T) == 4 ? 0x7f800000UL : 0x7ffUL << 52;
    CISOID_COPY_BYTES(&infinity, &bits, sizeof infinity);
    return Highest ? infinity : -infinity;
  } else {
    constexpr auto highest =
        static_cast<T>(~UInt64{0} >> (64 - 8 * sizeof(T) + (math::Signed<T> ? 1 : 0)));
    return Highest ? highest : ~highest;
  }
}

// Reduces the terms of a row's results along it, and has the row's first thread store the outcome.
// An extreme's position is that of the first NaN, or else of the first term that equals it.
template <typename Layout, int K, typename Params, Fold Kind, typename T, bool Located,
          typename... Rest>
CISOID_INLINE void fold_row(const Params& params, const RowShare<Params>& share, bool is_stored,
                            Types<Folding<Kind, T, Located>, Rest...> /*foldings*/,
                            const auto&... results) {
  using Index = typename Params::Index;
  const auto terms = evaluate<Layout, T>(share, term<K>(params), results...);
  const auto for_each_term = [&](auto visit) {
    Layout::template for_each<true>(share, [&]<typename L>(int first, L spread, const auto& point) {
      const auto counts = is_term<K>(params)(spread, point, AllLanes());
      const auto positions = position<K>(params)(spread, point, AllLanes());
      CISOID_EACH_LANE(if (counts[l]) visit(terms[first + l], static_cast<Index>(positions[l])));
    });
  };
  const auto finish = [&](auto value, Int64 at) {
    const Spread<1, 1, 0> one;
    if (is_stored && share.thread == 0)
      store<K>(params)(one, share.at(0), AllLanes(), lanes_of(value, 0, one), lanes_of(at, 0, one));
  };

  if constexpr (Kind == Fold::sum) {
    T sum = {};
    for_each_term([&](T one, Index) { add_scaled(sum, one); });
    finish(merge_row(share, unscaled(sum), [](auto a, auto b) { return math::add(a, b); }), 0);
  } else {
    const auto better = [](T a, T b) {
      return Kind == Fold::maximum ? math::maximum(a, b) : math::minimum(a, b);
    };
    T best = limit_of<T, Kind == Fold::minimum>();
    for_each_term([&](T one, Index) { best = better(best, one); });
    best = merge_row(share, best, better);
    Index earliest = limit_of<Index, true>();
    if constexpr (Located) {
      for_each_term([&](T one, Index at) {
        if (one == best || math::isnan(one)) earliest = math::minimum(earliest, at);
      });
      earliest = merge_row(share, earliest, [](Index a, Index b) { return math::minimum(a, b); });
    }
    finish(best, earliest);
  }
  if constexpr (sizeof...(Rest) > 0)
    fold_row<Layout, K + 1>(params, share, is_stored, Types<Rest...>(), results...);
}

// The sums over rows of each point's terms, from number K on.
template <typename Layout, int K, typename Terms>
struct RowSums {
  CISOID_INLINE void add(const auto&... /*arguments*/) {}
  CISOID_INLINE void flush(const auto&... /*arguments*/) const {}
};

template <typename Layout, int K, typename T, typename... Rest>
struct RowSums<Layout, K, Types<T, Rest...>> {
  CISOID_INLINE void add(const auto& params, const auto& share, const auto&... results) {
    Layout::template for_each<true>(share, [&]<typename L>(int first, L spread, const auto& point) {
      const auto terms =
          term<K>(params)(spread, point, AllLanes(), lanes_of(results, first, spread)...);
      CISOID_EACH_LANE(add_scaled(sums.lane[first + l], terms.lane[l]));
    });
    rest.add(params, share, results...);
  }

  // Stores them in the wide type, on top of what is there if `adds`.
  CISOID_INLINE void flush(const auto& params, const auto& share, bool adds) const {
    Layout::template for_each<true>(share, [&]<typename L>(int first, L spread, const auto& point) {
      CISOID_VALUE(wide, math::Wide<T>, unscaled(sums.lane[first + l]));
      store<K>(params)(spread, point, AllLanes(), wide, lanes_of(adds, 0, spread));
    });
    rest.flush(params, share, adds);
  }

  Lanes<T, Layout::size> sums = {};
  RowSums<Layout, K + 1, Types<Rest...>> rest;
};

}  // namespace cisoid::kernels
