// The heads that turn one row into packed columns.
//
// This file has no include guard and opens no namespace; see points.inl.

// One square of a head, from column `first` on. It takes a twiddle for each row but the first.
template <typename D, bool Interleaved>
HWY_INLINE void head_square(const Port<D, Interleaved>& from, int64_t first, int64_t width,
                            const hn::TFromD<D>* twiddles, PointOf<D>* x) {
  CISOID_UNROLL
  for (int j = 0; j < lanes_of<D>; ++j) x[j] = from.load(first + j * width);
  power_of_two_butterfly<lanes_of<D>, false>(x);
  CISOID_UNROLL
  for (int k = 1; k < lanes_of<D>; ++k) {
    x[k] = twiddled<false>(x[k], load_packed(twiddles, k - 1, D()));
  }
  transpose(x);
}

template <typename D>
constexpr int square_twiddles = (lanes_of<D> - 1) * 2 * lanes_of<D>;

template <bool Interleaved, typename T>
HWY_NOINLINE void head_from(const Points<T>& from, int64_t width, const T* twiddles, T* packed,
                            Lines ahead) {
  const Port<Tag<T>, Interleaved> port(from);
  for (int64_t next = 0; next < width; next += lanes<T>, twiddles += square_twiddles<Tag<T>>) {
    const int64_t first = std::min(next, width - lanes<T>);
    Point<T> x[lanes<T>];
    fetch(ahead, lanes<T>);
    head_square(port, first, width, twiddles, x);
    CISOID_UNROLL
    for (int k = 0; k < lanes<T>; ++k) store_packed(x[k], packed, first + k);
  }
}

template <typename T>
void head(const Points<T>& from, int64_t width, const T* twiddles, T* packed, Lines ahead) {
  (from.is_interleaved ? head_from<true, T> : head_from<false, T>)(from, width, twiddles, packed,
                                                                   ahead);
}

template <int Rows, bool Interleaved, typename T>
void uneven_head_of(const Points<T>& from, int64_t width, const Complex<T>* roots,
                    const T* twiddles, T* packed) {
  constexpr int height = std::max(Rows, lanes<T>);
  const Port<Tag<T>, Interleaved> port(from);
  for (int64_t next = 0; next < width; next += lanes<T>, twiddles += (Rows - 1) * 2 * lanes<T>) {
    const int64_t first = std::min(next, width - lanes<T>);
    Point<T> x[height];
    CISOID_UNROLL
    for (int j = 0; j < Rows; ++j) x[j] = port.load(first + j * width);
    butterfly<Rows>(x, roots);
    CISOID_UNROLL
    for (int k = 1; k < height; ++k) {
      x[k] = k < Rows ? twiddled<false>(x[k], load_packed(twiddles, k - 1)) : x[0];
    }
    CISOID_UNROLL
    for (int band = 0; band * lanes<T> < Rows; ++band) {
      Point<T> square[lanes<T>];
      CISOID_UNROLL
      for (int k = 0; k < lanes<T>; ++k) square[k] = x[vector_start(band, height, lanes<T>) + k];
      transpose(square);
      CISOID_UNROLL
      for (int k = 0; k < lanes<T>; ++k) store_packed(square[k], packed, band * width + first + k);
    }
  }
}

template <int Rows, bool Interleaved, typename T>
constexpr decltype(&uneven_head_of<Rows, Interleaved, T>) uneven_head_if_any() {
  if constexpr (Rows > 1 && Rows % lanes<T> != 0 && 2 * Rows >= lanes<T>) {
    return uneven_head_of<Rows, Interleaved, T>;
  }
  return nullptr;
}

template <bool Interleaved, typename T, int... Rows>
constexpr auto uneven_heads(std::integer_sequence<int, Rows...> /*rows*/) {
  return std::array{uneven_head_if_any<Rows, Interleaved, T>()...};
}

template <typename T>
void uneven_head(int rows, const Points<T>& from, int64_t width, const Complex<T>* roots,
                 const T* twiddles, T* packed) {
  using AllRows = std::make_integer_sequence<int, most_head_rows + 1>;
  static constexpr std::array forms = {uneven_heads<false, T>(AllRows()),
                                       uneven_heads<true, T>(AllRows())};
  forms[from.is_interleaved][rows](from, width, roots, twiddles, packed);
}

// Each vector's spare lanes are overwritten by the next. At least half are used, so only the last
// vector would stick out.
template <typename T>
void squeeze(const T* packed, int64_t points, int used, const Points<T>& to) {
  with_port(to, [&](const auto& port) CISOID_LAMBDA {
    for (int64_t k = 0; k + 1 < points; ++k) port.store(load_packed(packed, k), k * used);
  });
  const T* const last = packed + (points - 1) * 2 * lanes<T>;
  const Points<T> end = to + (points - 1) * used;
  T* const im = end.is_interleaved ? end.re + 1 : end.im;
  const int step = end.is_interleaved ? 2 : 1;
  for (int lane = 0; lane < used; ++lane) {
    end.re[lane * step] = last[lane] * end.re_factor;
    im[lane * step] = last[lanes<T> + lane] * end.im_factor;
  }
}
