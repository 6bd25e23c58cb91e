// The passes of a column's transform, for each radix. No lane meets another.
//
// This file has no include guard and opens no namespace; see points.inl.

// odd_butterfly for a radix that is not known until run time. It takes two pairs of bins at once,
// which share their loads and hide each other's latency.
template <typename T>
HWY_NOINLINE void long_butterfly(Point<T>* x, int radix, const Complex<T>* roots) {
  const int pairs = radix / 2;
  Point<T> sums[largest_radix / 2 + 1];
  Point<T> differences[largest_radix / 2 + 1];
  const Point<T> first = x[0];
  Point<T> total = first;
  for (int j = 1; j <= pairs; ++j) {
    sums[j] = point_sum(x[j], x[radix - j]);
    differences[j] = point_difference(x[radix - j], x[j]);
    total = point_sum(total, sums[j]);
  }
  x[0] = total;
  for (int next = 1; next <= pairs; next += 2) {
    const int k = std::min(next, pairs - 1);
    Point<T> even[] = {first, first};
    Point<T> odd[] = {broadcast(Complex<T>{}), broadcast(Complex<T>{})};
    int turns[] = {0, 0};
    for (int j = 1; j <= pairs; ++j) {
      const Point<T> sum = sums[j];
      const Point<T> difference = differences[j];
      CISOID_UNROLL
      for (int i = 0; i < 2; ++i) {
        turns[i] += turns[i] + k + i < radix ? k + i : k + i - radix;
        const Point<T> w = broadcast(roots[turns[i]]);
        even[i] = {even[i].re + w.re * sum.re, even[i].im + w.re * sum.im};
        odd[i] = {odd[i].re + w.im * difference.re, odd[i].im + w.im * difference.im};
      }
    }
    CISOID_UNROLL
    for (int i = 0; i < 2; ++i) {
      quarter_butterfly<false>(even[i], odd[i]);
      x[k + i] = even[i];
      x[radix - k - i] = odd[i];
    }
  }
}

// Stores store(k, bin k) of the transform of load(0), load(1), ... Radix 0 stands for `radix`.
template <int Radix, typename T, typename Load, typename Store>
HWY_INLINE void through_butterfly(int radix, const Complex<T>* roots, const Load& load,
                                  const Store& store) {
  if constexpr (Radix == 0) {
    Point<T> x[largest_radix];
    x[0] = load(0);
    for (int j = 1; j < radix; ++j) x[j] = load(j);
    long_butterfly(x, radix, roots);
    for (int k = 0; k < radix; ++k) store(k, x[k]);
  } else {
    Point<T> x[Radix];
    CISOID_UNROLL
    for (int j = 0; j < Radix; ++j) x[j] = load(j);
    butterfly<Radix>(x, roots);
    CISOID_UNROLL
    for (int k = 0; k < Radix; ++k) store(k, x[k]);
  }
}

template <int Radix, typename T, typename Load>
HWY_INLINE void twiddled_groups(const Pass<T>& pass, T* packed, Lines& ahead, const Load& load) {
  const int radix = Radix == 0 ? pass.radix : Radix;
  const int64_t groups = pass.groups;
  const Complex<T>* const roots = pass.roots;
  const Complex<T>* twiddles = pass.twiddles;
  for (int64_t group = 0; group < groups; ++group, twiddles += radix - 1) {
    fetch(ahead, lines_fetched(radix));
    through_butterfly<Radix>(
        radix, roots, [&](int j) CISOID_LAMBDA { return load(group + j * groups); },
        [&](int k, const Point<T>& z) CISOID_LAMBDA {
          store_packed(k == 0 ? z : twiddled<false>(z, broadcast(twiddles[k - 1])), packed,
                       group + k * groups);
        });
  }
}

template <int Radix, bool Interleaved, typename T>
void first_pass(const Pass<T>& pass, const Points<T>& from, T* packed, Lines ahead) {
  const Port<Tag<T>, Interleaved> port(from);
  const int64_t pitch = from.pitch;
  twiddled_groups<Radix>(pass, packed, ahead,
                         [&](int64_t row) CISOID_LAMBDA { return port.load(row * pitch); });
}

template <int Radix, typename T>
void middle_pass(const Pass<T>& original, T* packed, Lines ahead) {
  const Pass<T> pass = original;  // Stores cannot change a copy.
  for (int64_t block = 0; block < pass.blocks; ++block) {
    twiddled_groups<Radix>(pass, packed, ahead,
                           [&](int64_t row) CISOID_LAMBDA { return load_packed(packed, row); });
    packed += pass.radix * pass.groups * 2 * lanes<T>;
  }
}

// It takes the blocks in the order of their bins, so that it writes in sequence.
template <int Radix, bool Interleaved, typename T>
void last_pass(const Pass<T>& original, const T* packed, const Points<T>& to, Lines ahead) {
  const Pass<T> pass = original;
  const Port<Tag<T>, Interleaved> port(to);
  const int radix = Radix == 0 ? pass.radix : Radix;
  const int64_t pitch = to.pitch;
  const int64_t step = pass.blocks * pitch;
  for (int64_t row = 0; row < pass.blocks; ++row) {
    fetch(ahead, lines_fetched(radix));
    const T* const block = packed + int64_t{pass.order[row]} * radix * 2 * lanes<T>;
    through_butterfly<Radix>(
        radix, pass.roots, [&](int j) CISOID_LAMBDA { return load_packed(block, j); },
        [&](int k, const Point<T>& z) CISOID_LAMBDA { port.store(z, row * pitch + k * step); });
  }
}

template <int Radix, typename T>
PassKernels<T> passes_of() {
  PassKernels<T> kernels = {{}, nullptr, {last_pass<Radix, false, T>, last_pass<Radix, true, T>}};
  if constexpr (Radix != 16) {
    kernels.first[0] = first_pass<Radix, false, T>;
    kernels.first[1] = first_pass<Radix, true, T>;
    kernels.middle = middle_pass<Radix, T>;
  }
  return kernels;
}

template <typename T>
PassKernels<T> passes(int radix) {
  switch (radix) {
    case 1: return passes_of<1, T>();
    case 2: return passes_of<2, T>();
    case 3: return passes_of<3, T>();
    case 4: return passes_of<4, T>();
    case 5: return passes_of<5, T>();
    case 6: return passes_of<6, T>();
    case 7: return passes_of<7, T>();
    case 8: return passes_of<8, T>();
    case 9: return passes_of<9, T>();
    case 10: return passes_of<10, T>();
    case 16: return passes_of<16, T>();
    default: return passes_of<0, T>();
  }
}
