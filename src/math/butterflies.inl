// Fourier transforms of 2, 4, 8 and 16 points held in registers, in natural order.
//
// This file has no include guard and opens no namespace, because the CPU back end must include it
// anew inside each Highway target's. Include math/numbers.hpp first. A point type P has members
// `re` and `im`, each a number or a vector with +, - and *, and the includer defines splat(like,
// value), which makes a constant of that part type.

template <typename P>
CISOID_INLINE P point_sum(const P& a, const P& b) {
  return {a.re + b.re, a.im + b.im};
}

template <typename P>
CISOID_INLINE P point_difference(const P& a, const P& b) {
  return {a.re - b.re, a.im - b.im};
}

// z * w, or for the inverse transform z * conj(w).
template <bool Inverse, typename P>
CISOID_INLINE P twiddled(const P& z, const P& w) {
  if constexpr (Inverse) {
    return {z.re * w.re + z.im * w.im, z.im * w.re - z.re * w.im};
  } else {
    return {z.re * w.re - z.im * w.im, z.im * w.re + z.re * w.im};
  }
}

// z * exp(-2 pi i Turn / 16), or its conjugate factor for the inverse; Turn is not a multiple of 4.
template <bool Inverse, int Turn, typename P>
CISOID_INLINE P turned(const P& z) {
  constexpr double cosines[16] = {
      1,  0.92387953251128675613,  0.70710678118654752440,  0.38268343236508977173,
      0,  -0.38268343236508977173, -0.70710678118654752440, -0.92387953251128675613,
      -1, -0.92387953251128675613, -0.70710678118654752440, -0.38268343236508977173,
      0,  0.38268343236508977173,  0.70710678118654752440,  0.92387953251128675613};
  constexpr double re = cosines[Turn];
  constexpr double im = cosines[(Turn + 4) % 16];
  return twiddled<Inverse>(z, P{splat(z.re, re), splat(z.re, im)});
}

// (a, b) becomes (a - i b, a + i b), or for the inverse (a + i b, a - i b).
template <bool Inverse, typename P>
CISOID_INLINE void quarter_butterfly(P& a, P& b) {
  const P minus = {a.re + b.im, a.im - b.re};
  const P plus = {a.re - b.im, a.im + b.re};
  a = Inverse ? plus : minus;
  b = Inverse ? minus : plus;
}

template <typename P>
CISOID_INLINE void butterfly2(P& a, P& b) {
  const P sum = point_sum(a, b);
  b = point_difference(a, b);
  a = sum;
}

// With QuarterTurn, c is first multiplied by -i, or by i for the inverse, which costs nothing here.
template <bool Inverse, bool QuarterTurn = false, typename P>
CISOID_INLINE void butterfly4(P& a, P& b, P& c, P& d) {
  if constexpr (QuarterTurn) {
    quarter_butterfly<Inverse>(a, c);
  } else {
    butterfly2(a, c);
  }
  butterfly2(b, d);
  butterfly2(a, b);
  quarter_butterfly<Inverse>(c, d);
  const P second = c;
  c = b;
  b = second;
}

// Transforms x[0], x[Stride], ... in place.
template <int Radix, bool Inverse, int Stride = 1, typename P>
CISOID_INLINE void power_of_two_butterfly(P* x) {
  static_assert(Radix == 1 || Radix == 2 || Radix == 4 || Radix == 8 || Radix == 16);
  P v[Radix];
  CISOID_UNROLL
  for (int k = 0; k < Radix; ++k) v[k] = x[k * Stride];

  // 8 and 16 points are a matrix of 4 rows: transform the columns, turn, transform the rows.
  constexpr int columns = Radix > 4 ? Radix / 4 : 1;
  if constexpr (Radix == 2) {
    butterfly2(v[0], v[1]);
  } else if constexpr (Radix >= 4) {
    CISOID_UNROLL
    for (int c = 0; c < columns; ++c) {
      butterfly4<Inverse>(v[c], v[c + columns], v[c + 2 * columns], v[c + 3 * columns]);
    }
  }
  if constexpr (Radix == 8) {
    v[3] = turned<Inverse, 2>(v[3]);
    v[7] = turned<Inverse, 6>(v[7]);
    butterfly2(v[0], v[1]);
    butterfly2(v[2], v[3]);
    quarter_butterfly<Inverse>(v[4], v[5]);
    butterfly2(v[6], v[7]);
  } else if constexpr (Radix == 16) {
    v[5] = turned<Inverse, 1>(v[5]);
    v[6] = turned<Inverse, 2>(v[6]);
    v[7] = turned<Inverse, 3>(v[7]);
    v[9] = turned<Inverse, 2>(v[9]);
    v[11] = turned<Inverse, 6>(v[11]);
    v[13] = turned<Inverse, 3>(v[13]);
    v[14] = turned<Inverse, 6>(v[14]);
    v[15] = turned<Inverse, 9>(v[15]);
    butterfly4<Inverse>(v[0], v[1], v[2], v[3]);
    butterfly4<Inverse>(v[4], v[5], v[6], v[7]);
    butterfly4<Inverse, true>(v[8], v[9], v[10], v[11]);
    butterfly4<Inverse>(v[12], v[13], v[14], v[15]);
  }

  constexpr int rows = Radix / columns;
  CISOID_UNROLL
  for (int k = 0; k < Radix; ++k) x[k * Stride] = v[k % rows * columns + k / rows];
}
