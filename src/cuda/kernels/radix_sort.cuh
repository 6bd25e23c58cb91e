// A sort of long rows of 32-bit keys, a byte at a time from the least significant.
//
// Rows are padded to whole tiles, and a block owns a stretch of tiles. A digit takes three
// launches: each block counts its digits, a warp for each value of the digit sums those counts
// along the row, and each block moves its items to their places, a tile at a time. The first digit
// runs the load, and the last the store.
//
// A warp holds neighbouring items of a tile, and ranks those with equal digits by ballots, so their
// order is kept. The tile is put in order in shared memory first, so that its writes come in runs.
#pragma once

#include "cuda/kernels/sort_items.cuh"

namespace cisoid::kernels {

template <typename Params>
struct RadixSort {
  using Index = typename Params::Index;
  using Item = typename Params::Item;
  using Point = Lanes<Index, Params::rank>;
  using L = Spread<Params::lanes, 1, warp_size>;
  static constexpr int digit_bits = 8;
  static constexpr int bins = 1 << digit_bits;
  static constexpr int warps = Params::threads / warp_size;
  static constexpr int tile_items = Params::threads * L::count;
  static constexpr int last = Params::rank - 1;
  static_assert(Params::threads == bins);

  // After the tile, shared memory has a row of counts for each warp, and two more.
  static CISOID_INLINE int* shared_row(int row) {
    return reinterpret_cast<int*>(shared_memory<Item>() + tile_items) + row * bins;
  }

  // The counts of a row's stretches for one bin, and then their total.
  static CISOID_INLINE int* counts_of(const Params& params, Index row, int bin) {
    return params.counts + (Int64{row} * bins + bin) * (params.splits + 1);
  }

  static CISOID_INLINE int bin_of(const Params& params, Item item) {
    const unsigned key = static_cast<unsigned>(item >> (8 * sizeof(Item) - 32)) ^ 0x80000000;
    return static_cast<int>(key >> (digit_bits * params.digit)) & (bins - 1);
  }

  static CISOID_INLINE Lanes<Item, L::count> read_tile(const Params& params, Index row, Point point,
                                                       Index start) {
    point[last] = start + (thread_index() - lane_index()) * L::count + lane_index();
    if (params.from == nullptr) return load_items(params, L(), point);
    const Item* const from = params.from + Int64{row} * params.padded_length + point[last];
    CISOID_VALUE(items, Item, from[d]);
    return items;
  }

  static CISOID_INLINE int sum_through_lane(int value) {
    CISOID_UNROLL
    for (int reach = 1; reach < warp_size; reach *= 2) {
      const int earlier = shuffle(value, (lane_index() - reach) & (warp_size - 1));
      if (lane_index() >= reach) value += earlier;
    }
    return value;
  }

  // A barrier must come between two calls.
  static CISOID_INLINE int sum_before_thread(int value) {
    int sum = sum_through_lane(value);
    if (lane_index() == warp_size - 1) shared_row(warps + 1)[thread_index() / warp_size] = sum;
    barrier();
    for (int warp = 0; warp < thread_index() / warp_size; ++warp)
      sum += shared_row(warps + 1)[warp];
    return sum - value;
  }

  static CISOID_INLINE void count(const Params& params, Index row, const Point& point, Index split,
                                  Index end) {
    auto* const counts = reinterpret_cast<unsigned*>(shared_row(0));
    counts[thread_index()] = 0;
    barrier();
    for (Index start = split * params.stretch; start < end; start += tile_items) {
      const auto items = read_tile(params, row, point, start);
      CISOID_EACH_LANE(increment(counts + bin_of(params, items[l])));
    }
    barrier();
    counts_of(params, row, thread_index())[split] = static_cast<int>(counts[thread_index()]);
  }

  // Each count becomes the sum of those before it.
  static CISOID_INLINE void sum(const Params& params) {
    const auto number = static_cast<int>(block_index()) * warps + thread_index() / warp_size;
    int* const counts = counts_of(params, number / bins, number % bins);
    int total = 0;
    for (Index first = 0; first <= params.splits; first += warp_size) {
      const Index split = first + lane_index();
      const int own = split < params.splits ? counts[split] : 0;
      const int through = total + sum_through_lane(own);
      if (split <= params.splits) counts[split] = through - own;
      total = shuffle(through, warp_size - 1);
    }
  }

  // How many of the warp's items in this bin come before this one. It counts them all in `counts`.
  static CISOID_INLINE int rank_in_warp(int bin, int* counts) {
    unsigned peers = ~0U;
    CISOID_UNROLL
    for (int bit = 0; bit < digit_bits; ++bit) {
      const bool is_set = (bin >> bit & 1) != 0;
      peers &= ballot(is_set) ^ (is_set ? 0 : ~0U);
    }
    const int before = count_bits(peers & ((1U << lane_index()) - 1));
    const int earlier = before == 0 ? add_atomically(counts + bin, count_bits(peers)) : 0;
    return shuffle(earlier, count_bits(~peers & (peers - 1))) + before;
  }

  static CISOID_INLINE void move(const Params& params, Index row, Point point, Index split,
                                 Index end) {
    Item* const tile = shared_memory<Item>();
    int* const own_counts = shared_row(thread_index() / warp_size);
    int* const distances =
        shared_row(warps);  // From each bin's place in the tile to that in the row.
    const int* const sums = counts_of(params, row, thread_index());
    int place = sum_before_thread(sums[params.splits]) + sums[split];  // For this thread's bin.
    for (Index start = split * params.stretch; start < end; start += tile_items) {
      const auto items = read_tile(params, row, point, start);
      CISOID_UNROLL
      for (int warp = 0; warp < warps; ++warp) shared_row(warp)[thread_index()] = 0;
      barrier();
      CISOID_VALUE(ranks, int, rank_in_warp(bin_of(params, items[l]), own_counts));
      barrier();

      int total = 0;
      Lanes<int, warps> before;
      CISOID_UNROLL
      for (int warp = 0; warp < warps; ++warp) {
        before[warp] = total;
        total += shared_row(warp)[thread_index()];
      }
      const int first = sum_before_thread(total);
      CISOID_UNROLL
      for (int warp = 0; warp < warps; ++warp)
        shared_row(warp)[thread_index()] = first + before[warp];
      distances[thread_index()] = place - first;
      place += total;
      barrier();
      CISOID_EACH_LANE(tile[own_counts[bin_of(params, items[l])] + ranks[l]] = items[l]);
      barrier();

      CISOID_UNROLL_BY(4)
      for (int k = thread_index(); k < tile_items; k += Params::threads) {
        const Item item = tile[k];
        point[last] = distances[bin_of(params, item)] + k;
        if (params.to == nullptr) {
          store_items(params, OneLane(), point, Lanes<Item, 1>{item});
        } else {
          params.to[Int64{row} * params.padded_length + point[last]] = item;
        }
      }
    }
  }
};

template <typename Params>
CISOID_INLINE void radix_sort(const Params& params) {
  using Sort = RadixSort<Params>;
  if (params.phase == Params::summing) return Sort::sum(params);
  auto row = static_cast<typename Params::Index>(block_index());
  const auto split = take_remainder(row, params.splits);
  const auto end = lesser((split + 1) * params.stretch, params.padded_length);
  typename Sort::Point point;
  params.locate_row(row, point);
  if (params.phase == Params::counting) return Sort::count(params, row, point, split, end);
  Sort::move(params, row, point, split, end);
}

}  // namespace cisoid::kernels
