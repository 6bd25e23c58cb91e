// The complex functions of src/math on vectors: the same identities, for moderate arguments.
//
// This file has no include guard and opens no namespace; it follows real_functions.inl. What
// several kernels call is kept out of line, to compile it once.

template <typename T>
using ComplexAttempt = Attempt<T, ComplexVector>;

template <typename T>
HWY_INLINE ComplexVector<T> times_i(ComplexVector<T> z) {
  return {-z.im, z.re};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> over_i(ComplexAttempt<T> z) {
  return {{z.value.im, -z.value.re}, z.good};
}

template <typename T>
HWY_INLINE Mask<T> is_finite(ComplexVector<T> z) {
  return abs(z.re) + abs(z.im) <= Limits<T>::max();
}

template <typename T>
HWY_INLINE Attempt<T> abs(ComplexVector<T> z) {
  return hypot(z.re, z.im);
}

template <typename T>
HWY_INLINE ComplexAttempt<T> sign(ComplexVector<T> z) {
  const auto [magnitude, good] = abs(z);
  return {where(magnitude == 0, ComplexVector<T>{0, 0},
                ComplexVector<T>{z.re / magnitude, z.im / magnitude}),
          good};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> divide(ComplexVector<T> a, ComplexVector<T> b) {
  const Mask<T> good = is_finite(a) & is_finite(b) & !((b.re | b.im) == 0);
  const Mask<T> is_steep = abs(b.re) < abs(b.im);
  a = where(is_steep, ComplexVector<T>{a.im, -a.re}, a);
  b = where(is_steep, ComplexVector<T>{b.im, -b.re}, b);
  const Vector<T> ratio = b.im / b.re;
  const Vector<T> divisor = b.re + b.im * ratio;
  return {{(a.re + a.im * ratio) / divisor, (a.im - a.re * ratio) / divisor}, good};
}

template <typename T>
HWY_NOINLINE ComplexAttempt<T> sqrt(ComplexVector<T> z) {
  const auto [magnitude, good] = abs(z);
  const Vector<T> large = root((magnitude + abs(z.re)) * 0.5);
  const Vector<T> small = abs(z.im) / where(large == 0, 1, large + large);
  return {{where(z.re >= 0, large, small), copysign(where(z.re >= 0, small, large), z.im)}, good};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> exp(ComplexVector<T> z) {
  const auto [sine, cosine, good] = sin_and_cos(z.im);
  const ComplexVector<T> phasor = {cosine, sine};
  if (all(z.re == 0)) return {phasor, good};
  return {phasor * exp(z.re).value, good & within(z.re, Limits<T>::lowest(), exp_limit<T>)};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> expm1(ComplexVector<T> z) {
  const auto [sine, cosine, good] = sin_and_cos(z.im);
  const auto [n, fraction] = exp_in_octaves(z.re);
  const Vector<T> scale = two_to(n);
  const Vector<T> versine = where(cosine > 0, sine * sine / (cosine + 1), 1 - cosine);
  return {{fms(copysign(fma(scale, fraction, scale - 1), z.re), cosine, versine),
           fma(scale, fraction, scale) * sine},
          good & (abs(z.re) <= exp_limit<T>)};
}

// `excess` is |z|^2 - 1, which has the digits that the norm itself has lost near the unit circle.
template <typename T>
HWY_NOINLINE ComplexAttempt<T> log_with(ComplexVector<T> z, Vector<T> excess) {
  const Vector<T> norm = fma(z.re, z.re, z.im * z.im);
  const auto [n, fraction] = in_octaves(norm);
  return {
      {log_of<natural, T>({n, where(n == 0, excess, fraction)}) * 0.5, arctan2(z.im, z.re).value},
      is_safe_norm(norm)};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> log(ComplexVector<T> z) {
  const Vector<T> large = max(abs(z.re), abs(z.im));
  const Vector<T> small = min(abs(z.re), abs(z.im));
  return log_with(z, fma(small, small, fms(large, large, 1)));
}

template <typename T>
HWY_INLINE ComplexAttempt<T> log2(ComplexVector<T> z) {
  const auto [value, good] = log(z);
  return {value * std::numbers::log2e, good};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> log10(ComplexVector<T> z) {
  const auto [value, good] = log(z);
  return {value * std::numbers::log10e, good};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> log1p(ComplexVector<T> z) {
  return log_with<T>({z.re + 1, z.im}, fma(z.re, z.re + 2, z.im * z.im));
}

template <typename T>
HWY_INLINE ComplexAttempt<T> power(ComplexVector<T> base, ComplexVector<T> exponent) {
  const Mask<T> multiplies =
      (exponent.im == 0) & (exponent.re == rint(exponent.re)) & (abs(exponent.re) < 100);
  const ComplexVector<T> one = {1, 0};
  ComplexAttempt<T> general = {one, multiplies};
  if (!all(multiplies)) {
    const ComplexAttempt<T> logarithm = log(base);
    general = exp(exponent * logarithm.value);
    general.good = general.good & logarithm.good;
  }
  if (!any(multiplies)) return general;

  ComplexVector<T> product = one;
  for (Vector<T> rest = where(multiplies, abs(exponent.re), 0); any(rest > 0);
       rest = floor(rest * 0.5)) {
    product = where((rest + rounder<T>).has_bit(0), product * base, product);
    base = base * base;
  }
  const Mask<T> inverts = multiplies & (exponent.re < 0);
  Mask<T> good = multiplies | general.good;
  if (any(inverts)) {
    const ComplexAttempt<T> inverse = divide(one, product);
    product = where(inverts, inverse.value, product);
    good = good & (inverse.good | !inverts);
  }
  return {where(multiplies, product, general.value), good};
}

// The factors of a complex sinh, cosh or tanh.
template <typename T>
struct Factors {
  Pair<T> hyperbolic;  // Of the real part.
  Pair<T> circular;    // Of the imaginary part.
};

template <typename T>
HWY_NOINLINE Factors<T> factors_of(ComplexVector<T> z) {
  return {sinh_and_cosh(z.re), sin_and_cos(z.im)};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> sinh(ComplexVector<T> z) {
  const auto [x, y] = factors_of(z);
  return {{x.sine * y.cosine, x.cosine * y.sine}, x.good & y.good};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> cosh(ComplexVector<T> z) {
  const auto [x, y] = factors_of(z);
  return {{x.cosine * y.cosine, x.sine * y.sine}, x.good & y.good};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> tanh(ComplexVector<T> z) {
  const auto [x, y] = factors_of(z);
  const Vector<T> divisor = fma(x.sine, x.sine, y.cosine * y.cosine);
  return {{x.sine * x.cosine / divisor, y.sine * y.cosine / divisor},
          (abs(z.re) <= exp_limit<T> / 2) & y.good};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> sin(ComplexVector<T> z) {
  return over_i(sinh(times_i(z)));
}
template <typename T>
HWY_INLINE ComplexAttempt<T> cos(ComplexVector<T> z) {
  return cosh(times_i(z));
}
template <typename T>
HWY_INLINE ComplexAttempt<T> tan(ComplexVector<T> z) {
  return over_i(tanh(times_i(z)));
}

template <typename T>
HWY_INLINE ComplexAttempt<T> sinc(ComplexVector<T> z) {
  const Vector<T> whole = rint(z.re);
  const auto [sine, good] = sin(ComplexVector<T>{z.re - whole, z.im} * math::pi);
  const ComplexAttempt<T> ratio =
      divide(sine * where(whole * 0.5 == rint(whole * 0.5), 1, Vector<T>(-1)), z * math::pi);
  return {ratio.value, good & ratio.good & !(z.im == 0)};
}

template <typename T>
HWY_INLINE Mask<T> is_near(ComplexVector<T> z) {
  return abs(z.re) + abs(z.im) <= 0x1p30;
}

template <typename T>
HWY_NOINLINE ComplexAttempt<T> angle_and_arcsinh(Vector<T> y, Vector<T> x, Vector<T> sine) {
  const Attempt<T> angle = arctan2(y, x);
  return {{angle.value, arcsinh(sine).value}, angle.good};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> arcsin(ComplexVector<T> z) {
  const auto [a, is_a_good] = sqrt(ComplexVector<T>{1 - z.re, -z.im});
  const auto [b, is_b_good] = sqrt(ComplexVector<T>{1 + z.re, z.im});
  const auto [value, good] =
      angle_and_arcsinh(z.re, a.re * b.re - a.im * b.im, a.re * b.im - a.im * b.re);
  return {value, good & is_a_good & is_b_good & is_near(z)};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> arccos(ComplexVector<T> z) {
  const auto [a, is_a_good] = sqrt(ComplexVector<T>{1 - z.re, -z.im});
  const auto [b, is_b_good] = sqrt(ComplexVector<T>{1 + z.re, z.im});
  const auto [value, good] = angle_and_arcsinh(a.re, b.re, b.re * a.im - b.im * a.re);
  return {{value.re + value.re, value.im}, good & is_a_good & is_b_good & is_near(z)};
}

template <typename T>
HWY_NOINLINE ComplexAttempt<T> arctan(ComplexVector<T> z) {
  const Vector<T> height = abs(z.im);
  const Vector<T> to_pole_squared = fma(z.re, z.re, (1 - height) * (1 - height));
  const Attempt<T> log = log1p(height * 4 / to_pole_squared);
  const Attempt<T> angle = arctan2(z.re + z.re, fnma(z.re, z.re, (1 - height) * (1 + height)));
  return {{angle.value * 0.5, copysign(log.value * 0.25, z.im)},
          log.good & angle.good & is_safe_norm(to_pole_squared) & is_near(z)};
}

template <typename T>
HWY_INLINE ComplexAttempt<T> arcsinh(ComplexVector<T> z) {
  return over_i(arcsin(times_i(z)));
}
template <typename T>
HWY_INLINE ComplexAttempt<T> arccosh(ComplexVector<T> z) {
  const auto [w, good] = arccos(z);
  return {{abs(w.im), copysign(w.re, z.im)}, good};
}
template <typename T>
HWY_INLINE ComplexAttempt<T> arctanh(ComplexVector<T> z) {
  return over_i(arctan(times_i(z)));
}
