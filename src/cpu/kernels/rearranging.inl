// Copies at the ends of a transform.
//
// This file has no include guard and opens no namespace; see points.inl.

template <bool Back, typename T>
void transpose_rows(T* rows, int64_t pitch, int64_t count, T* vectors, int64_t step) {
#if HWY_TARGET != HWY_SCALAR
  const Tag<T> d;
  constexpr int side = block_lanes<T>;
  if (count >= side) {
    for (int64_t next = 0; next < count; next += side) {
      const int64_t first = std::min(next, count - side);
      hn::Vec<Tag<T>> v[side];
      CISOID_UNROLL
      for (int k = 0; k < side; ++k) {
        v[k] = Back ? hn::LoadU(d, vectors + (first + k) * step)
                    : load_blocks(d, rows + first + k * pitch, side * pitch);
      }
      transpose_blocks(d, v);
      CISOID_UNROLL
      for (int k = 0; k < side; ++k) {
        if constexpr (Back) store_blocks(v[k], d, rows + first + k * pitch, side * pitch);
        if constexpr (!Back) hn::StoreU(v[k], d, vectors + (first + k) * step);
      }
    }
    return;
  }
#endif
  for (int64_t i = 0; i < count; ++i) {
    for (int lane = 0; lane < lanes<T>; ++lane) {
      if constexpr (Back) rows[lane * pitch + i] = vectors[i * step + lane];
      if constexpr (!Back) vectors[i * step + lane] = rows[lane * pitch + i];
    }
  }
}

template <typename T>
void fold(const T* from, int64_t count, T odd_factor, T* to) {
  const Tag<T> d;
  const int64_t pairs = count / 2;
  for (int64_t next = 0; next < pairs && pairs >= lanes<T>; next += lanes<T>) {
    const int64_t i = std::min(next, pairs - lanes<T>);
    hn::Vec<Tag<T>> even;
    hn::Vec<Tag<T>> odd;
    hn::LoadInterleaved2(d, from + 2 * i, even, odd);
    hn::StoreU(even, d, to + i);
    hn::StoreU(hn::Reverse(d, odd) * hn::Set(d, odd_factor), d, to + count - lanes<T> - i);
  }
  for (int64_t i = 0; i < pairs && pairs < lanes<T>; ++i) {
    to[i] = from[2 * i];
    to[count - 1 - i] = from[2 * i + 1] * odd_factor;
  }
  if (count % 2 == 1) to[pairs] = from[count - 1];
}

void end_streaming() { hwy::FlushStream(); }
