// Fourier transforms of any small length, in one thread's registers and in natural order.
#pragma once

#include "cuda/kernels/lanes.cuh"

namespace cisoid::kernels {

template <typename Real>
CISOID_INLINE Real splat(Real /*like*/, double value) {
  return static_cast<Real>(value);
}

#include "math/butterflies.inl"

// sin(2 pi numerator / denominator), for the compiler to evaluate.
constexpr double sine_of_turns(int numerator, int denominator) {
  const int eighths = 8 * numerator % (8 * denominator);
  const int quarter = (eighths + denominator) / (2 * denominator);
  const double angle = math::pi / 4 * (eighths - 2 * quarter * denominator) / denominator;
  const bool cosine = quarter % 2 == 1;
  double series = 1;
  for (int k = cosine ? 20 : 21; k > 1; k -= 2) series = 1 - series * angle * angle / (k * (k - 1));
  return (quarter % 4 < 2 ? 1 : -1) * (cosine ? series : series * angle);
}

// exp(-2 pi i k / Length) for each k.
template <typename Point, int Length>
struct Roots {
  constexpr Roots() {
    using Real = math::RealOf<Point>;
    for (int k = 0; k < Length; ++k) {
      at[k] = {static_cast<Real>(sine_of_turns(4 * k + Length, 4 * Length)),
               static_cast<Real>(-sine_of_turns(k, Length))};
    }
  }

  Point at[Length] = {};
};

constexpr int least_prime_factor(int n) {
  int factor = 2;
  while (n % factor != 0) ++factor;
  return factor;
}

// All of a length's least prime, or if it has no other, a part of that.
constexpr int first_factor(int length) {
  const int prime = least_prime_factor(length);
  int power = 1;
  while (length % (power * prime) == 0) power *= prime;
  return power < length ? power : prime == 2 ? 4 : prime;
}

template <bool Inverse, typename Point, int Length>
CISOID_INLINE void dft(Lanes<Point, Length>& x);

// Points k and Length - k meet the same cosines and opposite sines, which quarters the products.
template <bool Inverse, typename Point, int Length>
CISOID_INLINE void odd_prime_dft(Lanes<Point, Length>& x) {
  constexpr Roots<Point, Length> roots;
  constexpr int half = Length / 2;
  Lanes<Point, Length> folded = x;
  CISOID_UNROLL
  for (int j = 1; j <= half; ++j) {
    butterfly2(folded[j], folded[Length - j]);
    x[0] = x[0] + folded[j];
  }
  CISOID_UNROLL
  for (int k = 1; k <= half; ++k) {
    Point even = folded[0] + folded[1] * roots.at[k].re;
    Point odd = folded[Length - 1] * -roots.at[k].im;
    CISOID_UNROLL
    for (int j = 2; j <= half; ++j) {
      even = even + folded[j] * roots.at[j * k % Length].re;
      odd = odd - folded[Length - j] * roots.at[j * k % Length].im;
    }
    quarter_butterfly<Inverse>(even, odd);
    x[k] = even;
    x[Length - k] = odd;
  }
}

// How a transform of Rows * Columns points is made of theirs.
enum class Product {
  twiddled,  // Cooley and Tukey's method.
  coprime,   // Good and Thomas's, whose index maps leave no twiddles.
  matrix,    // A 2-D transform of the matrix. Like the first, it leaves the result transposed.
};

template <bool Inverse, int Rows, int Columns, Product Method, typename Point>
CISOID_INLINE void product_dft(Lanes<Point, Rows * Columns>& x) {
  constexpr int length = Rows * Columns;
  constexpr bool coprime = Method == Product::coprime;
  Lanes<Point, Columns> matrix[Rows];
  CISOID_UNROLL
  for (int c = 0; c < Columns; ++c) {
    Lanes<Point, Rows> column;
    CISOID_UNROLL
    for (int r = 0; r < Rows; ++r) column[r] = x[(r * Columns + c * (coprime ? Rows : 1)) % length];
    dft<Inverse>(column);
    CISOID_UNROLL
    for (int r = 0; r < Rows; ++r) {
      Point& z = matrix[r][c] = column[r];
      if constexpr (Method == Product::twiddled) {
        constexpr Roots<Point, length> roots;
        if (4 * r * c == length) {
          z = Inverse ? Point{-z.im, z.re} : Point{z.im, -z.re};
        } else if (r * c != 0) {
          z = twiddled<Inverse>(z, Point{roots.at[r * c].re, roots.at[r * c].im});
        }
      }
    }
  }
  CISOID_UNROLL
  for (int r = 0; r < Rows; ++r) dft<Inverse>(matrix[r]);
  CISOID_UNROLL
  for (int k = 0; k < length; ++k) x[k] = matrix[k % Rows][coprime ? k % Columns : k / Rows];
}

template <bool Inverse, typename Point, int Length>
CISOID_INLINE void dft(Lanes<Point, Length>& x) {
  if constexpr (16 % Length == 0) {
    power_of_two_butterfly<Length, Inverse>(x.lane);
  } else if constexpr (least_prime_factor(Length) == Length) {
    odd_prime_dft<Inverse>(x);
  } else {
    constexpr int rows = first_factor(Length);
    constexpr bool shares_a_prime = Length / rows % least_prime_factor(Length) == 0;
    product_dft<Inverse, rows, Length / rows,
                shares_a_prime ? Product::twiddled : Product::coprime>(x);
  }
}

}  // namespace cisoid::kernels
