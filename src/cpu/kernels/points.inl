// Vectors of complex points: their loads and stores, butterflies and transposition.
//
// This file has no include guard and opens no namespace: it is included anew in each Highway
// target's namespace, after fft/kernels.hpp and blocks.inl.

using math::Complex;

#define CISOID_LAMBDA HWY_ATTR __attribute__((always_inline))

// At most 32 bytes, so that a packed point fills one cache line and short rows fill the lanes.
template <typename T>
using Tag = hn::CappedTag<T, 32 / sizeof(T)>;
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

// Points of a known form, with their factors in vectors.
template <typename D, bool Interleaved>
struct Port {
  using T = hn::TFromD<D>;

  HWY_INLINE explicit Port(const Points<T>& points)
      : re(points.re),
        im(points.im),
        factors{hn::Set(D(), points.re_factor), hn::Set(D(), points.im_factor)} {}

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
      hn::StoreInterleaved2(z.re * factors.re, z.im * factors.im, D(), re + 2 * at);
    } else {
      hn::StoreU(z.re * factors.re, D(), re + at);
      hn::StoreU(z.im * factors.im, D(), im + at);
    }
  }

  T* re;
  T* im;
  PointOf<D> factors;
};

// Points of any form, for the kernels that do too little arithmetic for a branch to matter.
template <typename T>
class AnyPort {
 public:
  HWY_INLINE explicit AnyPort(const Points<T>& points)
      : deinterleaved_(points), interleaved_(points), is_interleaved_(points.is_interleaved) {}

  [[nodiscard]] HWY_INLINE Point<T> load(int64_t at) const {
    if (deinterleaved_.im != nullptr) return deinterleaved_.load(at);
    if (is_interleaved_) return interleaved_.load(at);
    return {hn::LoadU(Tag<T>(), deinterleaved_.re + at), hn::Zero(Tag<T>())};
  }

  HWY_INLINE void store(const Point<T>& z, int64_t at) const {
    if (deinterleaved_.im != nullptr) return deinterleaved_.store(z, at);
    if (is_interleaved_) return interleaved_.store(z, at);
    hn::StoreU(z.re * deinterleaved_.factors.re, Tag<T>(), deinterleaved_.re + at);
  }

 private:
  Port<Tag<T>, false> deinterleaved_;
  Port<Tag<T>, true> interleaved_;
  bool is_interleaved_;
};

// Bins k and radix - k share their products with the sums and the differences of mirrored points.
// Radix is the same as `radix`, or 0 for one that is not known until run time.
template <int Radix, typename D, typename T>
HWY_INLINE void odd_butterfly(PointOf<D>* x, int radix, const Complex<T>* roots) {
  constexpr int most_pairs = (Radix == 0 ? largest_radix : Radix) / 2;
  const int pairs = Radix == 0 ? radix / 2 : most_pairs;
  PointOf<D> sums[most_pairs + 1];
  PointOf<D> differences[most_pairs + 1];
  const PointOf<D> first = x[0];
#pragma GCC unroll 4
  for (int j = 1; j <= pairs; ++j) {
    sums[j] = point_sum(x[j], x[radix - j]);
    differences[j] = point_difference(x[radix - j], x[j]);
    x[0] = point_sum(x[0], sums[j]);
  }
#pragma GCC unroll 4
  for (int k = 1; k <= pairs; ++k) {
    PointOf<D> w = broadcast(roots[k], D());
    PointOf<D> even = {first.re + w.re * sums[1].re, first.im + w.re * sums[1].im};
    PointOf<D> odd = {w.im * differences[1].re, w.im * differences[1].im};
    int turn = k;
#pragma GCC unroll 3
    for (int j = 2; j <= pairs; ++j) {
      turn += turn + k < radix ? k : k - radix;
      w = broadcast(roots[turn], D());
      even = {even.re + w.re * sums[j].re, even.im + w.re * sums[j].im};
      odd = {odd.re + w.im * differences[j].re, odd.im + w.im * differences[j].im};
    }
    quarter_butterfly<false>(even, odd);
    x[k] = even;
    x[radix - k] = odd;
  }
}

// A power of two, an odd number or twice one. `roots` are those of the odd part.
template <int Radix, typename D, typename T>
HWY_INLINE void butterfly(PointOf<D>* x, const Complex<T>* roots) {
  if constexpr ((Radix & (Radix - 1)) == 0) {
    power_of_two_butterfly<Radix, false>(x);
  } else if constexpr (Radix % 2 == 1) {
    odd_butterfly<Radix>(x, Radix, roots);
  } else {
    // The factors are coprime, so no twiddles come between them.
    constexpr int half = Radix / 2;
    PointOf<D> halves[2][half];
    CISOID_UNROLL
    for (int j = 0; j < half; ++j) {
      halves[0][j] = point_sum(x[2 * j], x[(2 * j + half) % Radix]);
      halves[1][j] = point_difference(x[2 * j], x[(2 * j + half) % Radix]);
    }
    odd_butterfly<half>(halves[0], half, roots);
    odd_butterfly<half>(halves[1], half, roots);
    CISOID_UNROLL
    for (int k = 0; k < Radix; ++k) x[k] = halves[k % 2][k % half];
  }
}

// Of as many points as there are lanes: first within each 16 bytes, then between them.
template <typename D>
HWY_INLINE void transpose(PointOf<D>* x, hn::Vec<D> PointOf<D>::* part) {
#if HWY_TARGET != HWY_SCALAR
  const D d;
  constexpr int count = lanes_of<D>;
  constexpr int side = block_lanes<hn::TFromD<D>>;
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
