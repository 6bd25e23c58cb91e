// The real functions of src/math on vectors, for machines with a fused multiply-add. Each is within
// three epsilons in the lanes that it calls good.
//
// This file has no include guard and opens no namespace; it follows vector.inl.

template <typename T>
constexpr T by_precision(double in_single, double in_double) {
  return static_cast<T>(sizeof(T) == 4 ? in_single : in_double);
}

template <typename T>
using Limits = std::numeric_limits<T>;
template <typename T>
constexpr int fraction_bits = Limits<T>::digits - 1;
template <typename T>
constexpr int exponent_bias = Limits<T>::max_exponent - 1;
// Adding this to a small number rounds it, and leaves the integer in the sum's lowest bits.
template <typename T>
constexpr T rounder = by_precision<T>(0x1.8p23, 0x1.8p52);

template <typename T>
HWY_INLINE Mask<T> within(Vector<T> x, double low, double high) {
  return (x >= low) & (x <= high);
}

template <typename T>
HWY_INLINE Vector<T> sign_bit(Vector<T> x) {
  return x & -0.0;
}

template <typename T, std::size_t Terms>
HWY_INLINE Vector<T> polynomial(Vector<T> x, const double (&coefficients)[Terms]) {
  Vector<T> sum = coefficients[Terms - 1];
  CISOID_UNROLL
  for (std::size_t k = 2; k <= Terms; ++k) sum = fma(sum, x, coefficients[Terms - k]);
  return sum;
}

// The square root of zero, or of a finite number that is clear of the subnormals. AVX-512's own
// instruction takes three times as long as these steps of Newton's.
template <typename T>
HWY_INLINE Vector<T> root(Vector<T> x) {
#if HWY_TARGET == HWY_AVX3
  const Vector<T> positive = max(x, Limits<T>::min());
  Vector<T> inverse = 0;
  if constexpr (sizeof(T) == 4) {
    inverse = {{_mm512_rsqrt14_ps(positive.low.raw)}, {_mm512_rsqrt14_ps(positive.high.raw)}};
  } else {
    inverse = {{_mm512_rsqrt14_pd(positive.low.raw)}, {_mm512_rsqrt14_pd(positive.high.raw)}};
  }
  Vector<T> guess = x * inverse;
  Vector<T> half_inverse = inverse * 0.5;
  if constexpr (sizeof(T) == 8) {
    const Vector<T> error = fnma(guess, half_inverse, 0.5);
    guess = fma(guess, error, guess);
    half_inverse = fma(half_inverse, error, half_inverse);
  }
  return fma(fnma(guess, guess, x), half_inverse, guess);
#else
  return sqrt(x);
#endif
}

// Whether a sum of squares neither overflows nor nears the subnormals.
template <typename T>
HWY_INLINE Mask<T> is_safe_norm(Vector<T> norm) {
  return within(norm, Limits<T>::min() / Limits<T>::epsilon(), Limits<T>::max() / 2);
}

template <typename T>
HWY_INLINE Attempt<T> hypot(Vector<T> x, Vector<T> y) {
  const Vector<T> norm = fma(x, x, y * y);
  Mask<T> good = is_safe_norm(norm);
  if (HWY_UNLIKELY(!all(good))) good = good | ((x | y) == 0);
  return {root(norm), good};
}

// Exponentials

// 2^n, for a whole n that gives a normal number.
template <typename T>
HWY_INLINE Vector<T> two_to(Vector<T> n) {
  return (n + (rounder<T> + exponent_bias<T>)).template shifted<fraction_bits<T>>();
}

// x * 2^n, for x near 1 and a whole n of up to twice that size.
template <typename T>
HWY_INLINE Vector<T> scaled(Vector<T> x, Vector<T> n) {
#if HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(T) == 4) {
    return {{_mm512_scalef_ps(x.low.raw, n.low.raw)}, {_mm512_scalef_ps(x.high.raw, n.high.raw)}};
  } else {
    return {{_mm512_scalef_pd(x.low.raw, n.low.raw)}, {_mm512_scalef_pd(x.high.raw, n.high.raw)}};
  }
#else
  const Vector<T> half = floor(n * 0.5);
  return x * two_to(half) * two_to(n - half);
#endif
}

template <typename T>
HWY_INLINE Vector<T> nearest_octave(Vector<T> x) {
  return fma(x, std::numbers::log2e, rounder<T>) - rounder<T>;
}

// 2^exponent * (1 + fraction), where the last factor is from sqrt(1/2) to sqrt(2).
template <typename T>
struct Octaves {
  Vector<T> exponent;
  Vector<T> fraction;
};

template <typename T>
HWY_INLINE Octaves<T> exp_in_octaves(Vector<T> x) {
  using P = Polynomials<T>;
  const Vector<T> n = nearest_octave(x);
  const Vector<T> r = fnma(n, P::log_of_2[1], fnma(n, P::log_of_2[0], x));
  return {n, fma(r * r, polynomial(r, P::exp), r)};
}

// Up to here e^x, and twice that, is finite.
template <typename T>
constexpr T exp_limit = by_precision<T>(87, 708);

template <typename T>
HWY_INLINE Attempt<T> exp(Vector<T> x) {
  constexpr T saturated = by_precision<T>(104, 746);
  // A processor is slow to underflow, so those lanes compute something else.
  const Mask<T> vanishes = x < -saturated;
  const auto [n, fraction] = exp_in_octaves(where(vanishes, 0, min(x, saturated)));
  return {where(vanishes, 0, scaled(fraction + 1, n)), x == x};
}

// For x from -exp_limit to exp_limit. A zero loses its sign.
template <typename T>
HWY_INLINE Vector<T> bounded_expm1(Vector<T> x) {
  const auto [n, fraction] = exp_in_octaves(x);
  const Vector<T> scale = two_to(n);
  return fma(scale, fraction, scale - 1);
}

template <typename T>
HWY_INLINE Attempt<T> expm1(Vector<T> x) {
  return {copysign(bounded_expm1(max(x, -40)), x), x <= exp_limit<T>};
}

// A sine and a cosine, circular or hyperbolic.
template <typename T>
struct Pair {
  Vector<T> sine;
  Vector<T> cosine;
  Mask<T> good;
};

template <typename T>
HWY_INLINE Pair<T> sinh_and_cosh(Vector<T> x) {
  const Vector<T> rise = bounded_expm1(abs(x));
  const Vector<T> fall = rise / (rise + 1);  // 1 - e^-|x|
  return {((rise + fall) * 0.5) | sign_bit(x), fma(rise * 0.5, fall, 1), abs(x) <= exp_limit<T>};
}

template <typename T>
HWY_INLINE Attempt<T> sinh(Vector<T> x) {
  const Pair<T> pair = sinh_and_cosh(x);
  return {pair.sine, pair.good};
}

template <typename T>
HWY_INLINE Attempt<T> cosh(Vector<T> x) {
  const Pair<T> pair = sinh_and_cosh(x);
  return {pair.cosine, pair.good};
}

template <typename T>
HWY_INLINE Attempt<T> tanh(Vector<T> x) {
  const Vector<T> rise = bounded_expm1(min(abs(x + x), 40));
  return {(rise / (rise + 2)) | sign_bit(x), x == x};
}

// Logarithms

// For a positive normal number. Adding the gap from sqrt(1/2) up to 1 to its bits leaves the wanted
// exponent in the exponent's field.
template <typename T>
HWY_INLINE Octaves<T> in_octaves(Vector<T> x) {
  using Word = typename Vector<T>::Word;
  constexpr auto lowest = std::bit_cast<Word>(std::numbers::sqrt2_v<T> / 2);
  constexpr T unit_steps = by_precision<T>(0x1p23, 0x1p52);
  const Vector<T> moved = x.plus_bits(std::bit_cast<Word>(T{1}) - lowest);
  return {
      (moved.template shifted<-fraction_bits<T>>() | unit_steps) - (unit_steps + exponent_bias<T>),
      moved.and_bits((Word{1} << fraction_bits<T>)-1).plus_bits(lowest) - 1};
}

// log(1 + f) for the fraction of an Octaves. With s = f / (2 + f), 2 s is f - s f, which keeps the
// rounding of s out of the leading term.
template <typename T>
HWY_INLINE Vector<T> log_of_fraction(Vector<T> f) {
  const Vector<T> s = f / (f + 2);
  const Vector<T> square = s * s;
  return fnma(s, fnma(square, polynomial(square, Polynomials<T>::log), f), f);
}

template <int Base, typename T>
HWY_INLINE Vector<T> log_of(Octaves<T> x) {
  using P = Polynomials<T>;
  const Vector<T> rest = log_of_fraction(x.fraction);
  if constexpr (Base == 2) {
    return fma(rest, std::numbers::log2e, x.exponent);
  } else if constexpr (Base == 10) {
    return fma(x.exponent, P::log10_of_2[0],
               fma(rest, std::numbers::log10e, x.exponent * P::log10_of_2[1]));
  } else {
    return fma(x.exponent, P::log_of_2[0], fma(x.exponent, P::log_of_2[1], rest));
  }
}

inline constexpr int natural = 0;

template <int Base, typename T>
HWY_INLINE Attempt<T> logarithm(Vector<T> x) {
  const Vector<T> y = log_of<Base>(in_octaves(x));
  const Mask<T> good = within(x, Limits<T>::min(), Limits<T>::max());
  if (HWY_LIKELY(all(good))) return {y, good};
  return {where(x == 0, -Limits<T>::infinity(), where(x < 0, Limits<T>::quiet_NaN(), y)),
          good | (x <= 0)};
}

template <typename T>
HWY_INLINE Attempt<T> log(Vector<T> x) {
  return logarithm<natural>(x);
}
template <typename T>
HWY_INLINE Attempt<T> log2(Vector<T> x) {
  return logarithm<2>(x);
}
template <typename T>
HWY_INLINE Attempt<T> log10(Vector<T> x) {
  return logarithm<10>(x);
}

// The rounded sum 1 + x gives only the exponent. The fraction comes from x itself.
template <typename T>
HWY_INLINE Attempt<T> log1p(Vector<T> x) {
  const Vector<T> exponent = in_octaves(x + 1).exponent;
  const Vector<T> scale = two_to(-exponent);
  return {copysign(log_of<natural, T>({exponent, fma(x, scale, scale - 1)}), x),
          (x > -1) & (x <= Limits<T>::max() / 8)};
}

template <typename T>
HWY_INLINE Attempt<T> arcsinh(Vector<T> x) {
  const Vector<T> square = x * x;
  return {copysign(log1p(abs(x) + square / (root(square + 1) + 1)).value, x),
          square <= Limits<T>::max() / 2};
}

template <typename T>
HWY_INLINE Attempt<T> arccosh(Vector<T> x) {
  const Vector<T> excess = x - 1;
  return {log1p(excess + root(excess * (x + 1))).value, within(x, 1, by_precision<T>(1e18, 1e150))};
}

template <typename T>
HWY_INLINE Attempt<T> arctanh(Vector<T> x) {
  return {copysign(log1p(abs(x + x) / (1 - abs(x))).value * 0.5, x), abs(x) < 1};
}

// Powers

// A number as the sum of two, for more precision than one has.
template <typename T>
struct Extended {
  Vector<T> high;
  Vector<T> low;
};

// Both are exact, the sum if a is zero or at least as large as b.
template <typename T>
HWY_INLINE Extended<T> exact_sum(Vector<T> a, Vector<T> b) {
  const Vector<T> sum = a + b;
  return {sum, (a - sum) + b};
}

template <typename T>
HWY_INLINE Extended<T> exact_product(Vector<T> a, Vector<T> b) {
  const Vector<T> product = a * b;
  return {product, fms(a, b, product)};
}

// The logarithm to some ten more bits, which a power loses when it multiplies by the exponent.
template <typename T>
HWY_INLINE Extended<T> extended_log(Vector<T> x) {
  using P = Polynomials<T>;
  const auto [n, f] = in_octaves(x);
  const Vector<T> s = f / (f + 2);
  const Vector<T> twice = s + s;
  const Extended<T> square = exact_product(s, s);
  const Extended<T> cube = exact_product(square.high, s);
  const Extended<T> term = exact_product(cube.high, Vector<T>(P::two_thirds[0]));
  const Extended<T> leading = exact_sum(twice, term.high);
  const Extended<T> whole = exact_sum(n * P::log_of_2[0], leading.high);

  // The remainder of the division, over 2 + f and times the series' slope, which makes 1 / (1 + s).
  const Vector<T> of_division = fnma(s, f, f - twice) * fma(square.high - s, square.high + 1, 1);
  const Vector<T> of_term = fma(fma(square.low, s, cube.low), P::two_thirds[0], term.low);
  const Vector<T> small = fma(n, P::log_of_2[1], of_division + of_term) + (leading.low + whole.low);
  const Vector<T> tail = fma(square.high, polynomial(square.high, P::log_tail), P::two_thirds[1]);
  return {whole.high, fma(cube.high, tail, small)};
}

// Only the last sum rounds enough to matter, so a power that is a float comes out exactly.
template <typename T>
HWY_INLINE Attempt<T> power(Vector<T> x, Vector<T> y) {
  using P = Polynomials<T>;
  const Extended<T> log = extended_log(abs(x));
  const Extended<T> product = exact_product(y, log.high);
  const Vector<T> product_low = fma(y, log.low, product.low);
  const Vector<T> n = nearest_octave(product.high + product_low);
  const Extended<T> r =
      exact_sum(fnma(n, P::log_of_2[0], product.high), fnma(n, P::log_of_2[1], product_low));
  const Extended<T> linear = exact_sum(Vector<T>(1), r.high);
  const Vector<T> rest =
      fma(r.high * r.high, polynomial(r.high, P::exp), fma(r.low, linear.high, linear.low));
  Vector<T> value = scaled(linear.high + rest, n);
  Mask<T> good = within(abs(x), Limits<T>::min(), Limits<T>::max()) &
                 (abs(product.high) <= 1.9 * exp_limit<T>);
  if (HWY_LIKELY(all(x > 0))) return {value, good};

  const Mask<T> vanishes = (x == 0) & (y > 0);
  const Mask<T> is_whole = y == rint(y);
  const Mask<T> is_odd = is_whole & !(y * 0.5 == rint(y * 0.5));
  value = where(vanishes, 0, value) | where(is_odd, sign_bit(x), Vector<T>(0));
  return {where((x < 0) & !is_whole, Limits<T>::quiet_NaN(), value), good | vanishes};
}

// Trigonometry

// |x| = quarters * pi / 2 + r. The sine and cosine are r's, and `quarters` has the rounder added.
template <typename T>
struct Quadrant {
  Vector<T> quarters;
  Pair<T> rest;
};

// Three parts of pi / 2 leave r accurate even where x is the float nearest to a zero.
template <typename T>
HWY_INLINE Quadrant<T> in_quadrant(Vector<T> x) {
  using P = Polynomials<T>;
  const Vector<T> quarters = fma(abs(x), 2 / math::pi, rounder<T>);
  const Vector<T> n = quarters - rounder<T>;
  const Vector<T> r =
      fnma(n, P::half_pi[2], fnma(n, P::half_pi[1], fnma(n, P::half_pi[0], abs(x))));
  const Vector<T> square = r * r;
  return {quarters,
          {fma(r * square, polynomial(square, P::sin), r),
           fma(square, polynomial(square, P::cos), 1), abs(x) <= by_precision<T>(0x1p18, 0x1p40)}};
}

template <typename T>
HWY_INLINE Pair<T> sin_and_cos(Vector<T> x) {
  constexpr int to_sign = 8 * sizeof(T) - 2;
  const auto [quarters, rest] = in_quadrant(x);
  const Mask<T> is_odd = quarters.has_bit(0);
  return {
      where(is_odd, rest.cosine, rest.sine) ^ sign_bit(quarters.template shifted<to_sign>() ^ x),
      where(is_odd, rest.sine, rest.cosine) ^
          sign_bit(quarters.plus_bits(1).template shifted<to_sign>()),
      rest.good};
}

template <typename T>
HWY_INLINE Attempt<T> sin(Vector<T> x) {
  const Pair<T> pair = sin_and_cos(x);
  return {pair.sine, pair.good};
}

template <typename T>
HWY_INLINE Attempt<T> cos(Vector<T> x) {
  const Pair<T> pair = sin_and_cos(x);
  return {pair.cosine, pair.good};
}

template <typename T>
HWY_INLINE Attempt<T> tan(Vector<T> x) {
  const auto [quarters, rest] = in_quadrant(x);
  const Mask<T> is_odd = quarters.has_bit(0);
  const Vector<T> ratio =
      where(is_odd, rest.cosine, rest.sine) / where(is_odd, rest.sine, rest.cosine);
  return {ratio ^ sign_bit(quarters.template shifted<8 * sizeof(T) - 1>() ^ x), rest.good};
}

template <typename T>
HWY_INLINE Attempt<T> sinc(Vector<T> x) {
  const Vector<T> whole = rint(x);
  const Vector<T> sine = sin((x - whole) * math::pi).value;
  const Vector<T> ratio = where(whole * 0.5 == rint(whole * 0.5), sine, -sine) / (x * math::pi);
  return {where(x == 0, 1, where(x == whole, 0, ratio)), abs(x) <= Limits<T>::max()};
}

// The angle is folded into the first octant, and from the upper half of that turned back by pi / 4.
template <typename T>
HWY_INLINE Attempt<T> arctan2(Vector<T> y, Vector<T> x) {
  const Vector<T> small = min(abs(x), abs(y));
  const Vector<T> large = max(abs(x), abs(y));
  const Vector<T> sum = abs(x) + abs(y);
  const Mask<T> is_turned = small > large * (std::numbers::sqrt2 - 1);
  const Vector<T> t =
      where(is_turned, small - large, small) / where(is_turned, sum, where(sum == 0, 1, large));
  const Vector<T> square = t * t;
  Vector<T> angle = fma(t * square, polynomial(square, Polynomials<T>::arctan), t);
  angle = where(is_turned, angle + math::pi / 4, angle);
  angle = where(abs(y) > abs(x), math::pi / 2 - angle, angle);
  angle = where(x.has_bit(8 * sizeof(T) - 1), math::pi - angle, angle);
  Mask<T> good = within(sum, 4 * Limits<T>::min(), Limits<T>::max());
  if (HWY_UNLIKELY(!all(good))) good = good | (sum == 0);
  return {angle | sign_bit(y), good};
}

template <typename T>
HWY_INLINE Attempt<T> arctan(Vector<T> x) {
  return arctan2(x, Vector<T>(1));
}

// arcsin(|x|) where |x| is under 1/2, and elsewhere arccos(|x|) / 2.
template <typename T>
HWY_INLINE Vector<T> short_arc(Vector<T> x, Mask<T> is_small) {
  const Vector<T> square = where(is_small, x * x, fnma(abs(x), 0.5, 0.5));
  const Vector<T> t = where(is_small, abs(x), root(square));
  return fma(t * square, polynomial(square, Polynomials<T>::arcsin), t);
}

template <typename T>
HWY_INLINE Attempt<T> arcsin(Vector<T> x) {
  const Mask<T> is_small = abs(x) <= 0.5;
  const Vector<T> arc = short_arc(x, is_small);
  return {where(is_small, arc, fnma(arc, 2, math::pi / 2)) | sign_bit(x), abs(x) <= 1};
}

template <typename T>
HWY_INLINE Attempt<T> arccos(Vector<T> x) {
  const Mask<T> is_small = abs(x) <= 0.5;
  const Vector<T> arc = short_arc(x, is_small) | sign_bit(x);
  return {where(is_small, math::pi / 2 - arc, fma(arc, 2, where(x < 0, math::pi, Vector<T>(0)))),
          abs(x) <= 1};
}

// Division with a remainder

template <typename T>
struct Division {
  Vector<T> quotient;
  Vector<T> remainder;
  Mask<T> good;
};

// While the quotient is well under 2^digits, its rounding can only make its whole part one too
// high, and the fused multiply-add gives the exact rest.
template <typename T>
HWY_INLINE Division<T> divided(Vector<T> a, Vector<T> b) {
  const Vector<T> ratio = abs(a) / abs(b);
  const Vector<T> whole = floor(ratio);
  const Vector<T> guess = fnma(whole, abs(b), abs(a));
  const Vector<T> times = where(guess < 0, whole - 1, whole);
  const Vector<T> rest = where(guess < 0, guess + abs(b), guess);
  const Mask<T> steps_down = (a ^ b).has_bit(8 * sizeof(T) - 1) & (rest > 0);
  return {where(steps_down, times + 1, times) | sign_bit(a ^ b),
          copysign(where(steps_down, abs(b) - rest, rest), b),
          (ratio < 0.25 / Limits<T>::epsilon()) & (abs(b) <= Limits<T>::max())};
}

template <typename T>
HWY_INLINE Attempt<T> floor_divide(Vector<T> a, Vector<T> b) {
  const Division<T> division = divided(a, b);
  return {division.quotient, division.good};
}

template <typename T>
HWY_INLINE Attempt<T> remainder(Vector<T> a, Vector<T> b) {
  const Division<T> division = divided(a, b);
  return {division.remainder, division.good};
}
