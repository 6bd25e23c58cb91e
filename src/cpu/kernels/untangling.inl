// Between the transform of real samples taken two to a point, and the samples' own bins.
//
// This file has no include guard and opens no namespace; see points.inl.

// Points k and half - k. `ends` marks the lanes where k is 0: there the pairs' transform wraps
// round, and the samples' bins are real.
template <typename T>
HWY_INLINE void mend_ends(Point<T>& a, Point<T>& b, hn::Mask<Tag<T>> ends, bool back) {
  if (back) {
    a.im = hn::IfThenZeroElse(ends, a.im);
    b.im = hn::IfThenZeroElse(ends, b.im);
  } else {
    b = {hn::IfThenElse(ends, a.re, b.re), hn::IfThenElse(ends, a.im, b.im)};
  }
}

template <typename P>
HWY_INLINE void untangle(P& a, P& b, const P& twiddle) {
  const P even = {a.re + b.re, a.im - b.im};
  const P odd = twiddled<false>(P{a.re - b.re, a.im + b.im}, twiddle);
  a = point_sum(even, odd);
  b = {even.re - odd.re, odd.im - even.im};
}

template <bool FromInterleaved, bool ToInterleaved, typename T>
HWY_NOINLINE void untangle_row_as(const Points<T>& from, const Points<T>& to, int64_t half,
                                  Parts<T> twiddles, bool back) {
  const Tag<T> d;
  const Port<Tag<T>, FromInterleaved> in(from);
  const Port<Tag<T>, ToInterleaved> out(to);
  for (int64_t k = 0; 2 * k <= half; k += lanes<T>) {
    const int64_t mirror = half - k - (lanes<T> - 1);
    Point<T> a = in.load(k);
    Point<T> b = in.load(mirror);
    b = {hn::Reverse(d, b.re), hn::Reverse(d, b.im)};
    if (k == 0) mend_ends<T>(a, b, hn::FirstN(d, 1), back);
    untangle(a, b, {hn::LoadU(d, twiddles.re + k), hn::LoadU(d, twiddles.im + k)});
    out.store({hn::Reverse(d, b.re), hn::Reverse(d, b.im)}, mirror);
    out.store(a, k);
  }
}

// Where a vector is two interleaved points, moving them one by one reverses them. That spares the
// shuffles between a vector's halves, and no load straddles two recent stores.
template <typename T>
constexpr bool untangles_interleaved = lanes<T> == 4 && sizeof(T) == 8;

#if HWY_TARGET != HWY_SCALAR
template <typename T>
void untangle_interleaved(const Points<T>& from, const Points<T>& to, int64_t half,
                          Parts<T> twiddles, bool back) {
  const Tag<T> d;
  const hn::Half<Tag<T>> one;
  const auto parts = [&](T re, T im)
                         CISOID_LAMBDA { return hn::OddEven(hn::Set(d, im), hn::Set(d, re)); };
  const auto doubled = [&](const T* two) CISOID_LAMBDA {
    return hn::ConcatUpperLower(d, hn::Set(d, two[1]), hn::Set(d, two[0]));
  };
  const auto conjugating = parts(1, -1);
  const auto in_factors = parts(1, from.im_factor);
  const auto out_factors = parts(to.re_factor, to.im_factor);
  const T* const x = from.re;
  T* const y = to.re;
  for (int64_t k = 0; 2 * k <= half; k += 2) {
    const int64_t mirror = 2 * (half - k);
    auto a = hn::LoadU(d, x + 2 * k);
    auto b = hn::Combine(d, hn::LoadU(one, x + mirror - 2),
                         hn::LoadU(one, x + (k == 0 && !back ? 0 : mirror)));
    if (k == 0 && back) {
      const auto first_imaginary = hn::AndNot(hn::FirstN(d, 1), hn::FirstN(d, 2));
      a = hn::IfThenZeroElse(first_imaginary, a);
      b = hn::IfThenZeroElse(first_imaginary, b);
    }
    a *= in_factors;
    b *= in_factors * conjugating;
    const auto even = a + b;
    const auto odd = (a - b) * doubled(twiddles.re + k) -
                     hn::Shuffle01(a - b) * (doubled(twiddles.im + k) * conjugating);
    b = (even - odd) * (out_factors * conjugating);
    hn::StoreU(hn::LowerHalf(one, b), one, y + mirror);
    hn::StoreU(hn::UpperHalf(one, b), one, y + mirror - 2);
    hn::StoreU((even + odd) * out_factors, d, y + 2 * k);
  }
}
#endif

template <typename T>
void untangle_row(const Points<T>& from, const Points<T>& to, int64_t half, Parts<T> twiddles,
                  bool back) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (untangles_interleaved<T>) {
    if (from.is_interleaved && to.is_interleaved) {
      return untangle_interleaved(from, to, half, twiddles, back);
    }
  }
#endif
  static constexpr decltype(&untangle_row<T>) forms[2][2] = {
      {untangle_row_as<false, false, T>, untangle_row_as<false, true, T>},
      {untangle_row_as<true, false, T>, untangle_row_as<true, true, T>}};
  forms[from.is_interleaved][to.is_interleaved](from, to, half, twiddles, back);
}

template <typename T>
void untangle_column(const Points<T>& from, const Points<T>& to, int64_t half, Parts<T> twiddles,
                     bool back) {
  const int64_t from_pitch = from.pitch;
  const int64_t to_pitch = to.pitch;
  with_port(from, [&](const auto& in) CISOID_LAMBDA {
    with_port(to, [&](const auto& out) CISOID_LAMBDA {
      for (int64_t k = 0; 2 * k <= half; ++k) {
        Point<T> a = in.load(k * from_pitch);
        Point<T> b = in.load((half - k) * from_pitch);
        if (k == 0) mend_ends<T>(a, b, hn::FirstN(Tag<T>(), lanes<T>), back);
        untangle(a, b, broadcast(Complex<T>{twiddles.re[k], twiddles.im[k]}));
        out.store(b, (half - k) * to_pitch);
        out.store(a, k * to_pitch);
      }
    });
  });
}

template <typename T>
void mirror_row(const Points<T>& bins, int64_t n) {
  const Tag<T> d;
  const int64_t end = (n + 1) / 2;
  with_port(bins.unscaled(), [&](const auto& port) CISOID_LAMBDA {
    for (int64_t next = 1; next < end; next += lanes<T>) {
      const int64_t k = std::min(next, end - lanes<T>);
      const Point<T> z = port.load(k);
      port.store({hn::Reverse(d, z.re), hn::Neg(hn::Reverse(d, z.im))}, n - k - (lanes<T> - 1));
    }
  });
}

template <typename T>
void real_products(Parts<T> bins, Parts<T> weights, int64_t n, const Points<T>& to) {
  const hn::ScalableTag<T> d;
  constexpr int64_t step = hn::MaxLanes(d);
  const int64_t half = n / 2;
  T* const y = to.re;
  const bool is_streamed = to.is_streamed;
  const auto store = [&](auto re, auto im, int64_t k) CISOID_LAMBDA {
    const auto product = re * hn::LoadU(d, weights.re + k) - im * hn::LoadU(d, weights.im + k);
    is_streamed ? hn::Stream(product, d, y + k) : hn::StoreU(product, d, y + k);
  };
  for (int64_t next = 0; next < half; next += step) {
    const int64_t k = std::min(next, half - step);
    store(hn::LoadU(d, bins.re + k), hn::LoadU(d, bins.im + k), k);
    const auto images = [&](const T* part)
                            CISOID_LAMBDA { return hn::Reverse(d, hn::LoadU(d, part + k + 1)); };
    store(images(bins.re), hn::Neg(images(bins.im)), n - k - step);
  }
}
