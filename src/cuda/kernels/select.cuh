// Selection in rows that fit in registers.
//
// A team owns a row, and each member holds `lanes` of its keys. The team bisects the range of the
// keys, counting those up to its middle, until a limit parts the wanted key from the next one. That
// takes about log2(n) steps, and never more than a key has bits. No key ever moves.
//
// A block is one warp, or else `spacing` teams. Members are `spacing` threads apart, which is above
// 1 where rows lie side by side in memory. Shared memory holds a number for each team in each warp,
// twice over, so that a step takes only one barrier.
#pragma once

#include "cuda/kernels/keys.cuh"

namespace cisoid::kernels {

template <int Size, int Spacing>
class Teams {
 public:
  // Gives every member the combination of all their values. Every thread of the block calls it.
  template <typename T, typename Combine>
  CISOID_INLINE T combined(T value, Combine combine) {
    CISOID_UNROLL
    for (int step = Spacing; step < lesser(span, warp_size); step *= 2) {
      value = combine(value, shuffle(value, lane_index() ^ step));
    }
    if constexpr (span > warp_size) {
      constexpr int warps = span / warp_size;
      turn_ ^= 1;
      T* const slots = reinterpret_cast<T*>(shared_memory<Int64>() + turn_ * warps * Spacing) +
                       thread_index() % Spacing * warps;
      if (thread_index() % warp_size < Spacing) slots[thread_index() / warp_size] = value;
      barrier();
      value = slots[0];
      CISOID_UNROLL
      for (int warp = 1; warp < warps; ++warp) value = combine(value, slots[warp]);
    }
    return value;
  }

  template <typename T>
  CISOID_INLINE T least(T value) {
    return combined(value, [](T a, T b) { return lesser(a, b); });
  }
  template <typename T>
  CISOID_INLINE T greatest(T value) {
    return combined(value, [](T a, T b) { return greater(a, b); });
  }
  CISOID_INLINE int sum(int value) {
    return combined(value, [](int a, int b) { return a + b; });
  }

  // Whether this team, or one that must keep in step with it, has a condition that all its members
  // agree on.
  static CISOID_INLINE bool any(bool condition) {
    int holds = condition ? 1 : 0;
    CISOID_UNROLL
    for (int step = 1; step < warp_size; step *= 2) {
      if (Size > 1 && (step < Spacing || step >= span))
        holds |= shuffle(holds, lane_index() ^ step);
    }
    return holds != 0;
  }

 private:
  static constexpr int span = Size * Spacing;
  int turn_ = 0;
};

// Stores a rank's key and the next, given the row's greatest.
template <typename Params, typename Point, typename Key>
CISOID_INLINE void store_selected(const Params& params, const Point& point, Key lower, Key upper,
                                  Key top) {
  using Value = typename Params::Value;
  upper = math::Float<Value> && top == greatest_key<Key> ? top : lesser(upper, top);
  params.store(OneLane(), point, AllLanes(), Lanes<Value, 1>{value_of<Value>(lower)},
               Lanes<Value, 1>{value_of<Value>(upper)});
}

template <typename Params>
CISOID_INLINE void select_in_registers(const Params& params) {
  using Index = typename Params::Index;
  using Key = KeyOf<typename Params::Value>;
  using L = Spread<Params::lanes, 1, Params::team>;
  constexpr int spacing = Params::spacing;
  constexpr int last = Params::rank - 1;
  constexpr Key least_key = ~greatest_key<Key>;

  const int member = thread_index() / spacing % Params::team;
  const Index row = static_cast<Index>(block_index()) * (Params::threads / Params::team) +
                    thread_index() / (spacing * Params::team) * spacing + thread_index() % spacing;
  Lanes<Index, Params::rank> point;
  params.locate_row(lesser(row, params.rows - 1), point);
  point[last] = member;
  const LanesWithin<Index> mask{0, params.length - member};
  const auto values = params.load(L(), point, mask);

  Teams<Params::team, spacing> teams;
  CISOID_VALUE(keys, Key, mask(d) ? key_of(values[l]) : greatest_key<Key>);
  Key bottom = greatest_key<Key>;
  Key top = least_key;
  CISOID_EACH_LANE(bottom = lesser(bottom, keys[l]); if (mask(d)) top = greater(top, keys[l]));
  bottom = teams.least(bottom);
  top = teams.greatest(top);

  for (point[last] = 0; point[last] < params.rank_count; ++point[last]) {
    // The wanted key is from low to high, and `reached` keys are at most high.
    const int needed = static_cast<int>(params.ranks[point[last]]) + 1;
    Key low = bottom;
    Key high = top;
    auto reached = static_cast<int>(params.length);
    while (teams.any(low < high && reached > needed)) {
      const Key middle = (low & high) + ((low ^ high) >> 1);
      int count = 0;
      CISOID_EACH_LANE(if (keys[l] <= middle)++ count);
      count = teams.sum(count);
      if (count < needed) {
        low = middle + 1;
      } else {
        high = middle;
        reached = count;
      }
    }
    Key lower = least_key;
    Key upper = greatest_key<Key>;
    CISOID_EACH_LANE(lower = keys[l] <= high ? greater(lower, keys[l]) : lower;
                     upper = keys[l] <= high ? upper : lesser(upper, keys[l]));
    lower = teams.greatest(lower);
    upper = teams.least(upper);
    if (member == 0 && row < params.rows) {
      store_selected(params, point, lower, reached > needed ? lower : upper, top);
    }
  }
}

}  // namespace cisoid::kernels
