// What a sort moves: Params::Item. That is a key. With positions it is a WideItem, or an Int64 with
// the key in its upper half.
#pragma once

#include "cuda/kernels/keys.cuh"

namespace cisoid::kernels {

struct alignas(16) WideItem {
  Int64 key;
  Int64 position;

  CISOID_INLINE bool operator<(const WideItem& other) const {
    return key < other.key || (key == other.key && position < other.position);
  }
};

// Past the end of the row are items that belong after all the others.
template <typename Params, typename L, typename Point>
CISOID_INLINE auto load_items(const Params& params, L /*spread*/, const Point& point) {
  using Item = typename Params::Item;
  using Key = KeyOf<typename Params::Value>;
  const auto first = point[Params::rank - 1];
  const LanesWithin<typename Params::Index> mask{0, params.length - first};
  const auto values = params.load(L(), point, mask);
  CISOID_VALUE(keys, Key, mask(d) ? key_of(values[l]) : greatest_key<Key>);
  if constexpr (!Params::gives_positions) {
    return keys;
  } else if constexpr (math::is_same<Item, WideItem>) {
    CISOID_VALUE(items, Item, {keys[l], first + d});
    return items;
  } else {
    CISOID_VALUE(items, Item, (Int64{keys[l]} << 32) | static_cast<unsigned>(first + d));
    return items;
  }
}

template <typename Params, typename L, typename Point, typename Item>
CISOID_INLINE void store_items(const Params& params, L /*spread*/, const Point& point,
                               const Lanes<Item, L::count>& items) {
  const auto result_of = [](Item item) {
    if constexpr (!Params::gives_positions) {
      return value_of<typename Params::Value>(item);
    } else if constexpr (math::is_same<Item, WideItem>) {
      return item.position;
    } else {
      return item & 0xffffffff;
    }
  };
  CISOID_VALUE(results, decltype(result_of(items[0])), result_of(items[l]));
  const LanesWithin<typename Params::Index> mask{0, params.length - point[Params::rank - 1]};
  params.store(L(), point, mask, results);
}

}  // namespace cisoid::kernels
