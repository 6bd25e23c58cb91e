// The kernels that hold a short row whole.
//
// This file has no include guard and opens no namespace; see points.inl.

template <typename D, int Width>
void short_rows(const Points<hn::TFromD<D>>& source, const Points<hn::TFromD<D>>& sink,
                int64_t rows, const Complex<hn::TFromD<D>>* roots, const hn::TFromD<D>* twiddles) {
  Port<D, true> from(source);
  Port<D, true> to(sink);
  for (; rows > 0; --rows) {
    PointOf<D> x[Width];
    CISOID_UNROLL
    for (int next = 0; next < Width; next += lanes_of<D>) {
      const int first = std::min(next, Width - lanes_of<D>);
      head_square(from, first, Width, twiddles + next / lanes_of<D> * square_twiddles<D>,
                  x + first);
    }
    butterfly<Width>(x, roots);
    CISOID_UNROLL
    for (int k = 0; k < Width; ++k) to.store(x[k], k * lanes_of<D>);
    from.re += 2 * source.pitch;
    to.re += 2 * sink.pitch;
  }
}

#if HWY_TARGET != HWY_SCALAR
// A block of each row holds this many interleaved points.
template <typename T>
constexpr int block_of_points = block_lanes<T> / 2;

// A block of points, a row in each lane. The rows lie `pitch` points apart.
template <typename T>
HWY_INLINE void load_across(const Port<Tag<T>, true>& from, int at, int64_t pitch, Point<T>* x) {
  hn::Vec<Tag<T>> v[block_lanes<T>];
  CISOID_UNROLL
  for (int row = 0; row < block_lanes<T>; ++row) {
    v[row] = load_blocks(Tag<T>(), from.re + 2 * (at + row * pitch), 2 * block_lanes<T> * pitch);
  }
  transpose_blocks(Tag<T>(), v);
  CISOID_UNROLL
  for (int k = 0; k < block_of_points<T>; ++k) x[k] = {v[2 * k], v[2 * k + 1] * from.factors.im};
}

// The points lie `Step` apart in x.
template <int Step, typename T>
HWY_INLINE void store_across(const Point<T>* x, const Port<Tag<T>, true>& to, int at,
                             int64_t pitch) {
  hn::Vec<Tag<T>> v[block_lanes<T>];
  CISOID_UNROLL
  for (int k = 0; k < block_of_points<T>; ++k) {
    v[2 * k] = x[k * Step].re * to.factors.re;
    v[2 * k + 1] = x[k * Step].im * to.factors.im;
  }
  transpose_blocks(Tag<T>(), v);
  CISOID_UNROLL
  for (int row = 0; row < block_lanes<T>; ++row) {
    store_blocks(v[row], Tag<T>(), to.re + 2 * (at + row * pitch), 2 * block_lanes<T> * pitch);
  }
}

// The butterflies and twiddles of a head of four rows, with no transposition.
template <int Width, typename T>
HWY_INLINE void head_across(Point<T>* x, const T* twiddles) {
  using Four = hn::CappedTag<T, 4>;
  CISOID_UNROLL
  for (int c = 0; c < Width; ++c) {
    Point<T> column[] = {x[c], x[c + Width], x[c + 2 * Width], x[c + 3 * Width]};
    power_of_two_butterfly<4, false>(column);
    const T* twiddle = twiddles + c / 4 * square_twiddles<Four> + c - vector_start(c / 4, Width, 4);
    x[c] = column[0];
    CISOID_UNROLL
    for (int k = 1; k < 4; ++k, twiddle += 2 * lanes_of<Four>) {
      const Complex<T> factor = {twiddle[0], twiddle[lanes_of<Four>]};
      x[c + k * Width] = c == 0 ? column[k] : twiddled<false>(column[k], broadcast(factor));
    }
  }
}

// Each row of a tail that is shorter than a vector fills all the lanes.
template <int Width, typename T>
void short_rows_across(const Points<T>& source, const Points<T>& sink, int64_t rows,
                       const Complex<T>* roots, const T* twiddles) {
  constexpr int n = 4 * Width;
  Port<Tag<T>, true> from(source);
  Port<Tag<T>, true> to(sink);
  while (rows > 0) {
    const int64_t count = rows < lanes<T> ? 1 : lanes<T>;
    const int64_t from_pitch = count == 1 ? 0 : source.pitch;
    const int64_t to_pitch = count == 1 ? 0 : sink.pitch;
    Point<T> x[n];
    CISOID_UNROLL
    for (int i = 0; i < n; i += block_of_points<T>) load_across<T>(from, i, from_pitch, x + i);
    prefetch(from.re + 2 * lanes<T> * from_pitch, sizeof x);
    prefetch(to.re + 2 * lanes<T> * to_pitch, sizeof x);
    head_across<Width>(x, twiddles);
    CISOID_UNROLL
    for (int k = 0; k < 4; k += block_of_points<T>) {
      CISOID_UNROLL
      for (int j = k; j < k + block_of_points<T>; ++j) butterfly<Width>(x + j * Width, roots);
      CISOID_UNROLL
      for (int c = 0; c < Width; ++c)
        store_across<Width, T>(x + k * Width + c, to, 4 * c + k, to_pitch);
    }
    rows -= count;
    from.re += 2 * count * source.pitch;
    to.re += 2 * count * sink.pitch;
  }
}

template <int Width, typename T>
ShortKernel<T> four_lane_kernel() {
  ShortKernel<T> kernel = {4, short_rows<hn::CappedTag<T, 4>, Width>};
  // Wider rows spill too many registers.
  if constexpr (Width * sizeof(T) <= 48) kernel.across = short_rows_across<Width, T>;
  return kernel;
}
#endif

template <typename T>
ShortKernel<T> short_kernel([[maybe_unused]] int64_t n) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (lanes<T> >= 4) {
    switch (n) {
      case 16: return four_lane_kernel<4, T>();
      case 20: return four_lane_kernel<5, T>();
      case 24: return four_lane_kernel<6, T>();
      case 28: return four_lane_kernel<7, T>();
      case 32: return four_lane_kernel<8, T>();
      case 40: return four_lane_kernel<10, T>();
      default: break;
    }
    if (n == 16 * lanes<T>) return {lanes<T>, short_rows<Tag<T>, 16>};
    if (n == 8 * lanes<T>) return {lanes<T>, short_rows<Tag<T>, 8>};
  }
#endif
  return {};
}
