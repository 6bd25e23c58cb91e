// The accumulators of backend::Reduction, for operands of type T.
//
// Each starts from identity(). push() takes an element and its position, and settle() must follow
// every settle_every pushes and the last one. merge() takes a settled accumulator. first() and
// second() are the results. Only rounding depends on the order of pushes and merges.
#pragma once

#include "math/functions.hpp"
#include "math/numbers.hpp"

namespace cisoid::math {

inline constexpr int settle_every = 4;

template <typename T>
using Wide = If<ComplexFloat<T>, Complex<double>,
                If<Float<T>, double, If<Signed<T> || is_same<T, bool>, Int64, UInt64>>>;

// Single precision accumulates in double. Double keeps each addition's rounding error too, unless
// the sum is naive.
template <typename T, bool Naive = false>
struct Sum {
  static constexpr bool compensated = is_same<RealOf<T>, double> && !Naive;

  Wide<T> total;
  Wide<T> error;

  static CISOID_INLINE Sum identity() { return {}; }

  CISOID_INLINE void push(T x, Int64 /*position*/) { accumulate(cast<Wide<T>>(x)); }
  CISOID_INLINE void settle() {}

  CISOID_INLINE void merge(const Sum& other) {
    accumulate(other.total);
    if constexpr (compensated) error = error + other.error;
  }

  [[nodiscard]] CISOID_INLINE Wide<T> first() const {
    if constexpr (!compensated) {
      return total;
    } else if constexpr (ComplexFloat<T>) {
      return {corrected(total.re, error.re), corrected(total.im, error.im)};
    } else {
      return corrected(total, error);
    }
  }
  [[nodiscard]] CISOID_INLINE Int64 second() const { return 0; }

 private:
  CISOID_INLINE void accumulate(Wide<T> x) {
    const Wide<T> sum = add(total, x);
    if constexpr (compensated) {
      const Wide<T> taken = sum - total;
      error = error + ((total - (sum - taken)) + (x - taken));
    }
    total = sum;
  }

  // An infinite sum leaves NaN in its error.
  static CISOID_INLINE double corrected(double sum, double lost) {
    return isnan(lost) ? sum : sum + lost;
  }
};

// The product as mantissa * 2^exponent. Four single-precision factors cannot leave the range of a
// double, so those are rescaled only in settle().
template <typename T>
struct Product {
  Wide<T> mantissa;
  Int64 exponent;

  static CISOID_INLINE Product identity() { return {cast<Wide<T>>(1), 0}; }

  CISOID_INLINE void push(T x, Int64 /*position*/) {
    Product factor = {cast<Wide<T>>(x), 0};
    if constexpr (is_same<RealOf<T>, double>) factor.settle();
    mantissa = multiply(mantissa, factor.mantissa);
    exponent += factor.exponent;
  }

  CISOID_INLINE void settle() {
    if constexpr (!Integer<T>) {
      int biased = biased_exponent();
      if (biased == 0 || biased > 2044) {  // No normal double would bring these to [0.5, 1).
        if (!is_regular()) return;
        scale(biased == 0 ? -64 : 64);
        biased = biased_exponent();
      }
      scale(biased - 1022);
    }
  }

  CISOID_INLINE void merge(const Product& other) {
    mantissa = multiply(mantissa, other.mantissa);
    exponent += other.exponent;
    settle();
  }

  [[nodiscard]] CISOID_INLINE Wide<T> first() const { return mantissa; }
  [[nodiscard]] CISOID_INLINE Int64 second() const {
    if constexpr (Integer<T>) {
      return 0;
    } else {
      return is_regular() ? exponent : 0;
    }
  }

 private:
  static CISOID_INLINE int biased_exponent(double x) {
    UInt64 bits = 0;
    CISOID_COPY_BYTES(&bits, &x, sizeof x);
    return static_cast<int>(bits >> 52) & 0x7ff;
  }

  [[nodiscard]] CISOID_INLINE int biased_exponent() const {
    if constexpr (ComplexFloat<T>) {
      return maximum(biased_exponent(mantissa.re), biased_exponent(mantissa.im));
    } else {
      return biased_exponent(mantissa);
    }
  }

  // Finite and not zero.
  [[nodiscard]] CISOID_INLINE bool is_regular() const {
    return biased_exponent() != 0x7ff && cast<bool>(mantissa);
  }

  // Moves a factor 2^shift from the mantissa to the exponent.
  CISOID_INLINE void scale(int shift) {
    const UInt64 bits = static_cast<UInt64>(1023 - shift) << 52;
    double factor = 0;
    CISOID_COPY_BYTES(&factor, &bits, sizeof bits);
    mantissa = mantissa * factor;
    exponent += shift;
  }
};

// The first NaN wins, or else the first of the extreme values.
template <typename T, bool Greatest>
struct Extreme {
  T value;
  Int64 position;  // Negative before the first push.

  static CISOID_INLINE Extreme identity() { return {T{}, -1}; }

  CISOID_INLINE void push(T x, Int64 at) {
    if (position < 0 || beats(x, value) || (at < position && !beats(value, x))) {
      value = x;
      position = at;
    }
  }
  CISOID_INLINE void settle() {}

  CISOID_INLINE void merge(const Extreme& other) {
    if (other.position >= 0) push(other.value, other.position);
  }

  [[nodiscard]] CISOID_INLINE T first() const { return value; }
  [[nodiscard]] CISOID_INLINE Int64 second() const { return position; }

 private:
  static CISOID_INLINE bool beats(T a, T b) {
    return (Greatest ? less(b, a) : less(a, b)) || (isnan(a) && !isnan(b));
  }
};

template <typename T>
using Minimum = Extreme<T, false>;
template <typename T>
using Maximum = Extreme<T, true>;

}  // namespace cisoid::math
