// A rank filter with a small footprint, by the network of backend/rank_network.hpp.
//
// A block loads a tile into shared memory, as keys. Each thread runs the network for one group of
// outputs, in registers. The results go back through the tile, so that neighbouring threads store
// neighbours. The tile has a backend::PhasedLayout, whose pitch keeps a warp's 32 neighbours on a
// line in different banks too.
#pragma once

#include "cuda/kernels/keys.cuh"

namespace cisoid::kernels {

template <int... Lengths>
struct FixedShape {
  static constexpr int size = (Lengths * ...);

  static constexpr int length(int axis) {
    constexpr int lengths[] = {Lengths...};
    return lengths[axis];
  }

  // The coordinates of an element, in row-major order.
  static CISOID_INLINE Lanes<int, sizeof...(Lengths)> place(unsigned element) {
    Lanes<int, sizeof...(Lengths)> result;
    CISOID_UNROLL
    for (int axis = sizeof...(Lengths) - 1; axis > 0; --axis) {
      result[axis] = static_cast<int>(element % length(axis));
      element /= length(axis);
    }
    result[0] = static_cast<int>(element);
    return result;
  }
};

template <typename Params>
CISOID_INLINE int slot_of(const Lanes<int, Params::rank>& place) {
  constexpr int last = Params::rank - 1;
  constexpr unsigned phases = Params::Group::length(last);
  int line = 0;
  CISOID_UNROLL
  for (int axis = 0; axis < last; ++axis) line = line * Params::Extent::length(axis) + place[axis];
  const auto along = static_cast<unsigned>(place[last]);
  return static_cast<int>((line * phases + along % phases) * Params::pitch + along / phases);
}

template <typename Params>
CISOID_INLINE void rank_network(const Params& params) {
  using Value = typename Params::Value;
  using Point = Lanes<typename Params::Index, Params::rank>;
  using Group = typename Params::Group;
  using Extent = typename Params::Extent;
  using Outputs = typename Params::Outputs;
  auto* const tile = shared_memory<KeyOf<Value>>();
  Point corner;
  params.locate_tile(block_index(), corner);
  const auto point_at = [&](const Lanes<int, Params::rank>& place) {
    Point point;
    CISOID_UNROLL
    for (int axis = 0; axis < Params::rank; ++axis) {
      point[axis] = corner[axis] * Outputs::length(axis) + place[axis];
    }
    return point;
  };

  // Several loads are in flight at once. Those past the end repeat the last point's.
  using L = Spread<Params::loads, 1, Params::threads>;
  for (int first = thread_index(); first < Extent::size; first += L::count * Params::threads) {
    CISOID_VALUE(
        values, Value,
        params.load(OneLane(), point_at(Extent::place(lesser(first + d, Extent::size - 1))),
                    AllLanes())[0]);
    CISOID_EACH_LANE(if (first + d < Extent::size) {
      tile[slot_of<Params>(Extent::place(first + d))] = key_of(values[l]);
    });
  }
  barrier();

  auto start = Params::Groups::place(thread_index());
  CISOID_UNROLL
  for (int axis = 0; axis < Params::rank; ++axis) start[axis] *= Group::length(axis);
  auto* const own = tile + slot_of<Params>(start);
  const auto results = params.network(own);
  barrier();
  CISOID_UNROLL
  for (int k = 0; k < Group::size; ++k) own[slot_of<Params>(Group::place(k))] = results[k];
  barrier();

  CISOID_UNROLL_BY(8)
  for (int k = 0; k < Group::size; ++k) {
    const auto place = Outputs::place(thread_index() + k * Params::threads);
    params.store(OneLane(), point_at(place), AllLanes(),
                 Lanes<Value, 1>{value_of<Value>(tile[slot_of<Params>(place)])});
  }
}

}  // namespace cisoid::kernels
