// A merge sort of rows.
//
// A team sorts a tile of team * lanes items. Each member sorts its lanes in registers, and then the
// runs are merged in shared memory, two at a time: a member searches for where its part of the
// result starts in both runs, and merges from there. `lanes` is odd, so that neighbouring members'
// parts start in different banks.
//
// A longer row is padded to whole tiles, and its runs are merged in the same way between two arrays
// in global memory. Each round takes two launches: a thread for each tile does the search, and then
// a block for each tile the merge. The last round runs the store.
#pragma once

#include "cuda/kernels/sort_items.cuh"

namespace cisoid::kernels {

// How many of the first `count` items of two merged runs come from the first.
template <typename Item, typename Count>
CISOID_INLINE Count share_of_first(const Item* a, Count a_length, Count b_length, Count count) {
  const Item* const b = a + a_length;
  Count low = greater<Count>(count - b_length, 0);
  for (Count high = lesser(count, a_length); low < high;) {
    const Count middle = (low + high) >> 1;
    if (b[count - 1 - middle] < a[middle]) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

template <typename Params>
struct MergeSort {
  using Index = typename Params::Index;
  using Item = typename Params::Item;
  using L = Spread<Params::lanes, 1, Params::team>;
  using Items = Lanes<Item, L::count>;
  static constexpr int tile_items = Params::team * L::count;
  static constexpr int last = Params::rank - 1;

  // It may read one item past the second run, which follows the first.
  static CISOID_INLINE Items merged(const Item* runs, int a_length, int b_length, int start) {
    int a = share_of_first(runs, a_length, b_length, start);
    int b = a_length + start - a;
    Item from_a = runs[a];
    Item from_b = runs[b];
    Items items;
    CISOID_UNROLL
    for (int l = 0; l < L::count; ++l) {
      const bool takes_b = b < a_length + b_length && (a == a_length || from_b < from_a);
      items[l] = takes_b ? from_b : from_a;
      const Item next = runs[takes_b ? ++b : ++a];
      from_a = takes_b ? from_a : next;
      from_b = takes_b ? next : from_b;
    }
    return items;
  }

  static CISOID_INLINE void share(const Items& items) {
    barrier();
    CISOID_EACH_LANE(shared_memory<Item>()[thread_index() * L::count + l] = items[l]);
    barrier();
  }

  // Each member has a part of the tile, in order. Neighbours write neighbours.
  static CISOID_INLINE void emit(const Params& params, Items items, Index row, Index tile) {
    const int member = thread_index() % Params::team;
    share(items);
    if (row >= params.rows) return;
    CISOID_EACH_LANE(items[l] =
                         shared_memory<Item>()[(thread_index() - member) * L::count + member + d]);
    if (params.to != nullptr) {
      Item* const to = params.to + (Int64{row} * params.tiles + tile) * tile_items + member;
      CISOID_EACH_LANE(to[d] = items[l]);
      return;
    }
    Lanes<Index, Params::rank> point;
    params.locate_row(row, point);
    point[last] = tile * tile_items + member;
    store_items(params, L(), point, items);
  }

  static CISOID_INLINE void sort_tiles(const Params& params) {
    const int member = thread_index() % Params::team;
    Index row = static_cast<Index>(block_index()) * (Params::threads / Params::team) +
                thread_index() / Params::team;
    const Index tile = take_remainder(row, params.tiles);
    Lanes<Index, Params::rank> point;
    params.locate_row(lesser(row, params.rows - 1), point);
    point[last] = tile * tile_items + member;
    Items items = load_items(params, L(), point);

    CISOID_UNROLL
    for (int round = 0; round < L::count; ++round) {
      CISOID_UNROLL
      for (int l = round % 2; l + 1 < L::count; l += 2) {
        const Item least = lesser(items[l], items[l + 1]);
        items[l + 1] = greater(items[l], items[l + 1]);
        items[l] = least;
      }
    }
    CISOID_UNROLL_BY(1)
    for (int members = 1; members < Params::team; members *= 2) {
      share(items);
      const int place = thread_index() & (2 * members - 1);
      items = merged(shared_memory<Item>() + (thread_index() - place) * L::count,
                     members * L::count, members * L::count, place * L::count);
    }
    emit(params, items, row, tile);
  }

  // The two runs that are merged into a tile, counted over all rows, and where the tile starts in
  // their result.
  struct Pair {
    const Item* a;
    Int64 a_length;
    Int64 b_length;
    Int64 start;
  };

  static CISOID_INLINE Pair pair_of(const Params& params, Index number) {
    const Index tile = number % params.tiles;
    const Index place = tile & (2 * params.run_tiles - 1);
    const Index both = lesser(2 * params.run_tiles, params.tiles - (tile - place));
    const Index first = lesser(params.run_tiles, both);
    return {params.from + Int64{number - place} * tile_items, Int64{first} * tile_items,
            Int64{both - first} * tile_items, Int64{place} * tile_items};
  }

  static CISOID_INLINE void search(const Params& params) {
    const Index number = static_cast<Index>(block_index()) * Params::threads + thread_index();
    if (number >= params.rows * params.tiles) return;
    const Pair pair = pair_of(params, number);
    params.shares[number] = share_of_first(pair.a, pair.a_length, pair.b_length, pair.start);
  }

  static CISOID_INLINE void merge_tiles(const Params& params) {
    auto number = static_cast<Index>(block_index());
    const Pair pair = pair_of(params, number);
    const Int64 a_start = params.shares[number];
    const bool is_last = pair.start + tile_items == pair.a_length + pair.b_length;
    const auto from_a =
        static_cast<int>((is_last ? pair.a_length : params.shares[number + 1]) - a_start);
    const Int64 b_start = pair.a_length + pair.start - a_start - from_a;
    CISOID_VALUE(items, Item,
                 pair.a[(thread_index() + d < from_a ? a_start : b_start) + thread_index() + d]);
    CISOID_EACH_LANE(shared_memory<Item>()[thread_index() + d] = items[l]);
    barrier();
    items = merged(shared_memory<Item>(), from_a, tile_items - from_a, thread_index() * L::count);
    const Index tile = take_remainder(number, params.tiles);
    emit(params, items, number, tile);
  }
};

template <typename Params>
CISOID_INLINE void merge_sort(const Params& params) {
  if constexpr (Params::has_rounds) {
    if (params.phase == Params::searching) return MergeSort<Params>::search(params);
    if (params.phase == Params::merging) return MergeSort<Params>::merge_tiles(params);
  }
  MergeSort<Params>::sort_tiles(params);
}

}  // namespace cisoid::kernels
