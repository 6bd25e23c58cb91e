// Running sums along rows, in one pass over memory.
//
// A block owns a tile of warp_tile.cuh. Each thread adds up its chunk, learns from look_back.cuh
// the sum of all before it, and goes through the chunk again from there.
//
// Most cards run double arithmetic at 1/64 of the rate. So within a chunk, single-precision sums
// are kept in two floats, unless they come near overflowing.
#pragma once

#include "cuda/kernels/warp_tile.cuh"
#include "math/reducers.hpp"

namespace cisoid::kernels {

template <typename T>
struct TwoFloatSum {
  T high;
  T low;

  static CISOID_INLINE TwoFloatSum of(math::Wide<T> x) {
    const T high = math::cast<T>(x);
    return {high, math::cast<T>(x - math::cast<math::Wide<T>>(high))};
  }

  CISOID_INLINE void push(T x, Int64 /*position*/) {
    const T sum = high + x;
    const T taken = sum - high;
    low = low + ((high - (sum - taken)) + (x - taken));
    high = sum;
  }

  CISOID_INLINE T first() const { return high + low; }
  CISOID_INLINE math::Wide<T> wide() const {
    return math::cast<math::Wide<T>>(high) + math::cast<math::Wide<T>>(low);
  }
};

// How a sum moves on, for StateCarrier: it stays as it is.
template <typename Sum>
struct SumLaw {
  using State = Sum;

  static constexpr int step = 1;
  static constexpr bool forgets = false;

  CISOID_INLINE bool remembers(int /*power*/) const { return true; }
  CISOID_INLINE void add_carried(Sum& sum, int /*power*/, const Sum& x) const { sum.merge(x); }
};

// An integer sum may be all ones, which no published word can be, so it travels in halves.
struct Halves {
  UInt64 low;
  UInt64 high;

  static CISOID_INLINE Halves of(UInt64 x) { return {x & 0xffffffff, x >> 32}; }
  CISOID_INLINE UInt64 whole() const { return high << 32 | low; }
  CISOID_INLINE void merge(const Halves& other) { *this = of(whole() + other.whole()); }
};

template <typename Params, typename Sum = typename Params::Sum>
CISOID_INLINE Sum sum_before(const WarpTile<Params>& tile, const Sum& own) {
  if constexpr (math::Integer<typename Params::Sample>) {
    const Halves before = tile.state_before(SumLaw<Halves>(), Halves::of(own.total), Halves());
    return {static_cast<decltype(own.total)>(before.whole()), 0};
  } else {
    return tile.state_before(SumLaw<Sum>(), own, Sum());
  }
}

// Calls visit(Sample&) on each of a thread's samples, and keeps what it leaves if Writes.
template <bool Writes, typename Params>
CISOID_INLINE void for_each_sample(const WarpTile<Params>& tile, auto visit) {
  constexpr int vector = 16 / sizeof(typename Params::Sample);
  const int count = math::minimum(tile.samples_left(), Params::chunk);
  CISOID_UNROLL_BY(4)
  for (int first = 0; first < count; first += vector) {
    auto samples = read_samples<vector>(tile.chunk() + first);
    CISOID_UNROLL
    for (int k = 0; k < vector; ++k) visit(samples[k]);
    if constexpr (Writes) write_samples(tile.chunk() + first, samples);
  }
}

template <typename Params, typename Sum>
CISOID_INLINE void run_sum(const WarpTile<Params>& tile, Sum sum) {
  for_each_sample<true>(tile, [&](auto& x) {
    sum.push(x, 0);
    x = math::cast<typename Params::Sample>(sum.first());
  });
}

template <typename T>
CISOID_INLINE float sum_of_magnitudes(T x) {
  if constexpr (math::ComplexFloat<T>) {
    return math::abs(x.re) + math::abs(x.im);
  } else {
    return math::abs(x);
  }
}

template <typename Params>
CISOID_INLINE void scan_chunk(const WarpTile<Params>& tile) {
  using Sample = typename Params::Sample;
  typename Params::Sum own = {};
  const auto add_up = [&] { for_each_sample<false>(tile, [&](Sample x) { own.push(x, 0); }); };
  if constexpr (math::is_same<math::RealOf<Sample>, float>) {
    constexpr float safe = 1e38F;
    TwoFloatSum<Sample> quick = {};
    float reach = 0;
    for_each_sample<false>(tile, [&](Sample x) {
      quick.push(x, 0);
      reach += sum_of_magnitudes(x);
    });
    if (reach < safe) {
      own.total = quick.wide();
    } else {
      add_up();
    }
    const auto before = sum_before(tile, own);
    quick = TwoFloatSum<Sample>::of(before.total);
    if (reach + sum_of_magnitudes(quick.high) < safe) return run_sum(tile, quick);
    run_sum(tile, before);
  } else {
    add_up();
    run_sum(tile, sum_before(tile, own));
  }
}

template <typename Params>
CISOID_INLINE void scan(const Params& params) {
  const WarpTile<Params> tile(params);
  tile.load();
  barrier();
  scan_chunk(tile);
  barrier();
  tile.store();
}

}  // namespace cisoid::kernels
