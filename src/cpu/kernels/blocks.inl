// Transposition by way of a vector's 16-byte blocks, which needs no shuffle between them.
//
// This file has no include guard and opens no namespace; see points.inl.

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
constexpr int block_lanes = 16 / sizeof(T);

#if HWY_TARGET != HWY_SCALAR
// The blocks lie `step` numbers apart.
template <typename D, typename T>
HWY_INLINE hn::Vec<D> load_blocks(D d, const T* from, int64_t step) {
  if constexpr (hn::MaxLanes(D()) == block_lanes<T>) {
    return hn::LoadU(d, from);
  } else {
    const hn::Half<D> half;
    constexpr int64_t blocks = hn::MaxLanes(half) / block_lanes<T>;
    return hn::Combine(d, load_blocks(half, from + blocks * step, step),
                       load_blocks(half, from, step));
  }
}

template <typename D, typename T>
HWY_INLINE void store_blocks(hn::Vec<D> v, D d, T* to, int64_t step) {
  if constexpr (hn::MaxLanes(D()) == block_lanes<T>) {
    hn::StoreU(v, d, to);
  } else {
    const hn::Half<D> half;
    constexpr int64_t blocks = hn::MaxLanes(half) / block_lanes<T>;
    store_blocks(hn::LowerHalf(half, v), half, to, step);
    store_blocks(hn::UpperHalf(half, v), half, to + blocks * step, step);
  }
}

// Of as many vectors as a block has lanes.
template <typename D>
HWY_INLINE void transpose_blocks(D d, hn::Vec<D>* v) {
  constexpr int side = block_lanes<hn::TFromD<D>>;
  CISOID_UNROLL
  for (int round = 1; round < side; round *= 2) {
    hn::Vec<D> mixed[side];
    CISOID_UNROLL
    for (int k = 0; k < side / 2; ++k) {
      mixed[2 * k] = hn::InterleaveLower(d, v[k], v[k + side / 2]);
      mixed[2 * k + 1] = hn::InterleaveUpper(d, v[k], v[k + side / 2]);
    }
    CISOID_UNROLL
    for (int k = 0; k < side; ++k) v[k] = mixed[k];
  }
}
#endif
