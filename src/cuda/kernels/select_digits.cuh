// Selection in long rows, a digit of the wanted key at a time, from the most significant.
//
// Each rank of each row is a search, with a histogram in global memory. Two launches find a digit.
// In the first, a block counts one stretch of the row in shared memory: the digits of the keys that
// match so far. In the second, a block for each search finds the digit at which the counts reach
// the rank, and clears them. The counts are integers, so the order of their additions is
// immaterial.
#pragma once

#include "cuda/kernels/select.cuh"

namespace cisoid::kernels {

struct Search {
  UInt64 prefix;  // The digits so far, of the key less the least key.
  Int64 rank;     // Among the keys that match it.
};

// What a stretch has beside the keys that match: the least key above them, and the greatest of all.
struct Beyond {
  Int64 next;
  Int64 top;
};

template <typename Params>
struct DigitSelection {
  using Index = typename Params::Index;
  using Key = KeyOf<typename Params::Value>;
  using Bits = Unsigned<Key>;
  static constexpr int threads = Params::threads;
  static constexpr int bins = 1 << Params::digit_bits;
  static constexpr int last = Params::rank - 1;
  static constexpr Key least_key = ~greatest_key<Key>;

  // Teams has the start of shared memory.
  template <typename T>
  static CISOID_INLINE T* shared() {
    return reinterpret_cast<T*>(shared_memory<Int64>() + 2 * threads / warp_size);
  }

  static CISOID_INLINE void count(const Params& params) {
    using L = Spread<Params::lanes, 1, threads>;
    auto row = static_cast<Index>(block_index());
    const Index which = take_remainder(row, params.rank_count);
    const Index split = take_remainder(row, params.splits);
    const Int64 search = Int64{row} * params.rank_count + which;
    const auto shift = static_cast<int>(params.shift);
    const Bits prefix = static_cast<Bits>(params.searches[search].prefix) >> shift;
    unsigned* const counts = shared<unsigned>();
    for (int bin = thread_index(); bin < bins; bin += threads) counts[bin] = 0;
    barrier();

    Lanes<Index, Params::rank> point;
    params.locate_row(row, point);
    const Index end = lesser((split + 1) * params.stretch, params.length);
    Key next = greatest_key<Key>;
    Key top = least_key;
    for (point[last] = split * params.stretch + thread_index(); point[last] < end;
         point[last] += threads * L::count) {
      const LanesWithin<Index> mask{0, end - point[last]};
      const auto values = params.load(L(), point, mask);
      CISOID_UNROLL
      for (int l = 0; l < L::count; ++l) {
        if (!mask(L::distance(l))) continue;
        const Key key = key_of(values[l]);
        const Bits digits = static_cast<Bits>(key ^ least_key) >> shift;
        if (digits - prefix < bins) {
          increment(counts + (digits - prefix));
        } else if (digits > prefix) {
          next = lesser(next, key);
        }
        top = greater(top, key);
      }
    }
    Teams<threads, 1> teams;
    const Beyond beyond{teams.least(next), teams.greatest(top)};
    if (thread_index() == 0) params.beyond[search * params.splits + split] = beyond;
    for (int bin = thread_index(); bin < bins; bin += threads) {
      if (counts[bin] != 0) add_atomically(params.histograms + search * bins + bin, counts[bin]);
    }
  }

  static CISOID_INLINE void start(const Params& params) {
    const Int64 search = block_index();
    for (int bin = thread_index(); bin < bins; bin += threads) {
      params.histograms[search * bins + bin] = 0;
    }
    if (thread_index() == 0)
      params.searches[search] = {0, params.ranks[search % params.rank_count]};
  }

  static CISOID_INLINE void pick(const Params& params) {
    using L = Spread<bins / threads, bins / threads, 1>;
    const Int64 number = block_index();
    const Search search = params.searches[number];
    UInt64* const own = params.histograms + number * bins + thread_index() * L::count;
    CISOID_VALUE(counts, Int64, static_cast<Int64>(own[l]));
    Int64 total = 0;
    CISOID_EACH_LANE(total += counts[l]; own[l] = 0);
    shared<Int64>()[thread_index()] = total;
    barrier();
    Int64 rank = search.rank;
    for (int before = 0; before < thread_index(); ++before) rank -= shared<Int64>()[before];

    Key lower = greatest_key<Key>;
    Key upper = greatest_key<Key>;
    CISOID_UNROLL
    for (int l = 0; l < L::count; ++l) {
      const UInt64 prefix =
          search.prefix | (static_cast<UInt64>(thread_index() * L::count + l) << params.shift);
      if (inside(rank, counts[l])) {
        params.searches[number] = {prefix, rank};
        lower = static_cast<Key>(prefix) ^ least_key;
      }
      if (inside(rank + 1, counts[l])) upper = static_cast<Key>(prefix) ^ least_key;
      rank -= counts[l];
    }
    if (params.shift != 0) return;

    Key top = least_key;
    for (Index split = thread_index(); split < params.splits; split += threads) {
      const Beyond beyond = params.beyond[number * params.splits + split];
      upper = lesser(upper, static_cast<Key>(beyond.next));
      top = greater(top, static_cast<Key>(beyond.top));
    }
    Teams<threads, 1> teams;
    lower = teams.least(lower);
    upper = teams.least(upper);
    top = teams.greatest(top);
    if (thread_index() != 0) return;
    auto row = static_cast<Index>(number);
    Lanes<Index, Params::rank> point;
    point[last] = take_remainder(row, params.rank_count);
    params.locate_row(row, point);
    store_selected(params, point, lower, upper, top);
  }
};

template <typename Params>
CISOID_INLINE void select_digits(const Params& params) {
  if (params.phase == Params::starting) return DigitSelection<Params>::start(params);
  if (params.phase == Params::counting) return DigitSelection<Params>::count(params);
  DigitSelection<Params>::pick(params);
}

}  // namespace cisoid::kernels
