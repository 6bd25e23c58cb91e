// Vectors of complex points: their loads and stores, butterflies and transposition.
//
// This file has no include guard and opens no namespace: it is included anew in each Highway
// target's namespace, after fft/kernels.hpp and blocks.inl.

using math::Complex;

#define CISOID_LAMBDA HWY_ATTR __attribute__((always_inline))

// Sixteen floats gain a tenth at best on rows in the cache, and lose as much on columns, since a
// square of them spills from the registers. Eight doubles take a quarter less time than four.
template <typename T>
using Tag = hn::CappedTag<T, 8>;
template <typename D>
constexpr int lanes_of = hn::MaxLanes(D());
template <typename T>
constexpr int lanes = lanes_of<Tag<T>>;

template <typename V>
HWY_INLINE V splat(V /*like*/, double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

#include "math/butterflies.inl"

// It copies member by member. g++ copies a trivial struct of vectors through memory, in small
// pieces.
template <typename D>
struct PointOf {
  HWY_INLINE PointOf() {}
  HWY_INLINE PointOf(hn::Vec<D> real, hn::Vec<D> imaginary) : re(real), im(imaginary) {}
  HWY_INLINE PointOf(const PointOf& other) : re(other.re), im(other.im) {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): that does no harm.
  HWY_INLINE PointOf& operator=(const PointOf& other) {
    re = other.re;
    im = other.im;
    return *this;
  }

  hn::Vec<D> re;
  hn::Vec<D> im;
};
template <typename T>
using Point = PointOf<Tag<T>>;

template <typename T, typename D = Tag<T>>
HWY_INLINE PointOf<D> load_packed(const T* packed, int64_t at, D d = {}) {
  const T* const point = packed + at * 2 * lanes_of<D>;
  return {hn::Load(d, point), hn::Load(d, point + lanes_of<D>)};
}

template <typename T>
HWY_INLINE void store_packed(const Point<T>& z, T* packed, int64_t at) {
  T* const point = packed + at * 2 * lanes<T>;
  hn::Store(z.re, Tag<T>(), point);
  hn::Store(z.im, Tag<T>(), point + lanes<T>);
}

template <typename T, typename D = Tag<T>>
HWY_INLINE PointOf<D> broadcast(const Complex<T>& z, D d = {}) {
  return {hn::Set(d, z.re), hn::Set(d, z.im)};
}

template <typename D, typename T>
HWY_INLINE void store_interleaved(const PointOf<D>& z, T* to, [[maybe_unused]] bool is_streamed) {
  const D d;
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  constexpr int count = lanes_of<D>;
  if constexpr (sizeof z.re > 16) {
    hn::Vec<D> halves[2];
    if constexpr (sizeof z.re == 32) {
      const auto lower = hn::InterleaveLower(d, z.re, z.im);
      const auto upper = hn::InterleaveUpper(d, z.re, z.im);
      halves[0] = hn::ConcatLowerLower(d, upper, lower);
      halves[1] = hn::ConcatUpperUpper(d, upper, lower);
    } else {
#if HWY_TARGET == HWY_AVX3
      // Highway would take three shuffles for each.
      halves[0].raw =
          _mm512_permutex2var_pd(z.re.raw, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), z.im.raw);
      halves[1].raw =
          _mm512_permutex2var_pd(z.re.raw, _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15), z.im.raw);
#endif
    }
    if (is_streamed) {
      hn::Stream(halves[0], d, to);
      hn::Stream(halves[1], d, to + count);
    } else {
      hn::StoreU(halves[0], d, to);
      hn::StoreU(halves[1], d, to + count);
    }
    return;
  }
#endif
  hn::StoreInterleaved2(z.re, z.im, d, to);
}

// Points of a known form, with their factors in vectors.
template <typename D, bool Interleaved>
struct Port {
  using T = hn::TFromD<D>;

  HWY_INLINE explicit Port(const Points<T>& points)
      : re(points.re),
        im(points.im),
        factors{hn::Set(D(), points.re_factor), hn::Set(D(), points.im_factor)},
        is_streamed(points.is_streamed) {}

  [[nodiscard]] HWY_INLINE PointOf<D> load(int64_t at) const {
    PointOf<D> z;
    if constexpr (Interleaved) {
      hn::LoadInterleaved2(D(), re + 2 * at, z.re, z.im);
    } else {
      z = {hn::LoadU(D(), re + at), hn::LoadU(D(), im + at)};
    }
    return {z.re, z.im * factors.im};
  }

  HWY_INLINE void store(const PointOf<D>& z, int64_t at) const {
    if constexpr (Interleaved) {
      store_interleaved<D>({z.re * factors.re, z.im * factors.im}, re + 2 * at, is_streamed);
    } else {
      hn::StoreU(z.re * factors.re, D(), re + at);
      hn::StoreU(z.im * factors.im, D(), im + at);
    }
  }

  T* re;
  T* im;
  PointOf<D> factors;
  bool is_streamed;
};

template <typename T>
struct RealPort {
  HWY_INLINE explicit RealPort(const Points<T>& points)
      : numbers(points.re), factor(hn::Set(Tag<T>(), points.re_factor)) {}

  [[nodiscard]] HWY_INLINE Point<T> load(int64_t at) const {
    return {hn::LoadU(Tag<T>(), numbers + at), hn::Zero(Tag<T>())};
  }
  HWY_INLINE void store(const Point<T>& z, int64_t at) const {
    hn::StoreU(z.re * factor, Tag<T>(), numbers + at);
  }

  T* numbers;
  hn::Vec<Tag<T>> factor;
};

// Calls visit(the port of the points' own form).
template <typename T, typename Visit>
HWY_INLINE void with_port(const Points<T>& points, const Visit& visit) {
  if (points.is_interleaved) return visit(Port<Tag<T>, true>(points));
  visit(Port<Tag<T>, false>(points));
}

// The same for points that may be real.
template <typename T, typename Visit>
HWY_INLINE void with_any_port(const Points<T>& points, const Visit& visit) {
  if (!points.is_interleaved && points.im == nullptr) return visit(RealPort<T>(points));
  with_port(points, visit);
}

// Bins k and radix - k share their products with the sums and the differences of mirrored points.
template <int Radix, typename D, typename T>
HWY_INLINE void odd_butterfly(PointOf<D>* x, const Complex<T>* roots) {
  constexpr int pairs = Radix / 2;
  PointOf<D> sums[pairs + 1];
  PointOf<D> differences[pairs + 1];
  const PointOf<D> first = x[0];
#pragma GCC unroll 4
  for (int j = 1; j <= pairs; ++j) {
    sums[j] = point_sum(x[j], x[Radix - j]);
    differences[j] = point_difference(x[Radix - j], x[j]);
    x[0] = point_sum(x[0], sums[j]);
  }
#pragma GCC unroll 4
  for (int k = 1; k <= pairs; ++k) {
    PointOf<D> w = broadcast(roots[k], D());
    PointOf<D> even = {first.re + w.re * sums[1].re, first.im + w.re * sums[1].im};
    PointOf<D> odd = {w.im * differences[1].re, w.im * differences[1].im};
#pragma GCC unroll 3
    for (int j = 2; j <= pairs; ++j) {
      w = broadcast(roots[j * k % Radix], D());
      even = {even.re + w.re * sums[j].re, even.im + w.re * sums[j].im};
      odd = {odd.re + w.im * differences[j].re, odd.im + w.im * differences[j].im};
    }
    quarter_butterfly<false>(even, odd);
    x[k] = even;
    x[Radix - k] = odd;
  }
}

// A power of two, an odd number or twice one. `roots` are those of the odd part.
template <int Radix, typename D, typename T>
HWY_INLINE void butterfly(PointOf<D>* x, const Complex<T>* roots) {
  if constexpr ((Radix & (Radix - 1)) == 0) {
    power_of_two_butterfly<Radix, false>(x);
  } else if constexpr (Radix % 2 == 1) {
    odd_butterfly<Radix>(x, roots);
  } else {
    // The factors are coprime, so no twiddles come between them.
    constexpr int half = Radix / 2;
    PointOf<D> halves[2][half];
    CISOID_UNROLL
    for (int j = 0; j < half; ++j) {
      halves[0][j] = point_sum(x[2 * j], x[(2 * j + half) % Radix]);
      halves[1][j] = point_difference(x[2 * j], x[(2 * j + half) % Radix]);
    }
    odd_butterfly<half>(halves[0], roots);
    odd_butterfly<half>(halves[1], roots);
    CISOID_UNROLL
    for (int k = 0; k < Radix; ++k) x[k] = halves[k % 2][k % half];
  }
}

HWY_INLINE void fetch(Lines& ahead, int lines) {
  if (ahead.next == nullptr) return;
#pragma GCC unroll 8
  for (int line = 0; line < lines; ++line, ahead.next += ahead.step)
    __builtin_prefetch(ahead.next, 0, 2);
}

// Of as many points as there are lanes: first within each 16 bytes, then between them.
template <typename D>
HWY_INLINE void transpose(PointOf<D>* x, hn::Vec<D> PointOf<D>::* part) {
#if HWY_TARGET != HWY_SCALAR
  const D d;
  constexpr int count = lanes_of<D>;
  constexpr int side = block_lanes<hn::TFromD<D>>;
  if constexpr (count > 2 * side) {
    // Each round moves one bit of a lane's number to its vector's.
    CISOID_UNROLL
    for (int round = 1; round < count; round *= 2) {
      hn::Vec<D> mixed[count];
      CISOID_UNROLL
      for (int k = 0; k < count / 2; ++k) {
        mixed[k] = hn::ConcatEven(d, x[2 * k + 1].*part, x[2 * k].*part);
        mixed[k + count / 2] = hn::ConcatOdd(d, x[2 * k + 1].*part, x[2 * k].*part);
      }
      CISOID_UNROLL
      for (int k = 0; k < count; ++k) x[k].*part = mixed[k];
    }
    return;
  }
  CISOID_UNROLL
  for (int first = 0; first < count; first += side) {
    hn::Vec<D> v[side];
    CISOID_UNROLL
    for (int k = 0; k < side; ++k) v[k] = x[first + k].*part;
    transpose_blocks(d, v);
    CISOID_UNROLL
    for (int k = 0; k < side; ++k) x[first + k].*part = v[k];
  }
  if constexpr (count > side) {
    CISOID_UNROLL
    for (int k = 0; k < side; ++k) {
      const hn::Vec<D> lower = hn::ConcatLowerLower(d, x[k + side].*part, x[k].*part);
      x[k + side].*part = hn::ConcatUpperUpper(d, x[k + side].*part, x[k].*part);
      x[k].*part = lower;
    }
  }
#else
  (void)x;
  (void)part;
#endif
}

template <typename D>
HWY_INLINE void transpose(PointOf<D>* x) {
  transpose(x, &PointOf<D>::re);
  transpose(x, &PointOf<D>::im);
}
