// Selection by counting, since no back end sorts: the value at a rank is the largest that has no
// more than that many samples below it.
#include "ops/selection.hpp"

#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/dtypes.hpp"

namespace cisoid::ops {
namespace {

// More bits mean fewer passes, but more comparisons in each.
constexpr int digit_bits = 2;
// Up to this length, comparing every pair of samples costs less than the passes for the digits.
constexpr std::int64_t longest_compared_in_pairs = 128;

struct Limits {
  Scalar lowest;
  Scalar highest;
};

Limits limits_of(DType dtype) {
  return core::visit_dtype(dtype, []<typename T>(std::type_identity<T>) -> Limits {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if constexpr (std::is_integral_v<T>) {
      return {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
    } else {
      return {-infinity, infinity};
    }
  });
}

// An integer is its own key. A float's exponent and fraction fields spell abs(key), and it has the
// key's sign.
Array number_at(const Array& key, DType dtype) {
  if (is_integer(dtype)) return key;
  const int fraction_bits = dtype == float32 ? 23 : 52;
  const int bias = dtype == float32 ? 127 : 1023;
  const Array exponent = maximum(right_shift(abs(key), fraction_bits), 1);
  const Array significand = abs(key) - left_shift(exponent - 1, fraction_bits);
  return ldexp(astype(significand * sign(key), dtype), exponent - (bias + fraction_bits));
}

// How many of each row's samples are below each of its limits, which are on the last axis too.
Array count_below(const Array& rows, const Array& limits) {
  return sum(expand_dims(rows, -2) < expand_dims(limits, -1), {.axis = -1});
}

Array select_by_pairs(const Array& rows, const Array& ranks) {
  return max(where(count_below(rows, rows) <= ranks, rows, limits_of(rows.dtype()).lowest),
             {.axis = -1, .keepdims = true});
}

// Numbers are ordered as their keys are, so the wanted one is found digit by digit, from the most
// significant. That takes a fixed number of passes over the samples, and no copy of them.
Array select_by_digits(const Array& rows, const Array& ranks) {
  const DType dtype = rows.dtype();
  const int bits = 8 * itemsize(dtype);
  const ArrayOptions keys{is_integer(dtype) ? dtype : int64, rows.device()};
  const Array digits = arange(1, 1 << digit_bits, keys);
  Array key =
      full({1}, is_integer(dtype) ? limits_of(dtype).lowest : std::int64_t{-1} << (bits - 1), keys);
  for (int shift = bits - digit_bits; shift >= 0; shift -= digit_bits) {
    const Array trials = key + left_shift(digits, shift);
    // Joining stores the few limits, which would otherwise be decoded again for every sample.
    const Array limits = concatenate({number_at(trials, dtype)});
    key =
        max(where(count_below(rows, limits) <= ranks, trials, key), {.axis = -1, .keepdims = true});
  }
  return number_at(key, dtype);
}

}  // namespace

Neighbours select_ranks(const Array& rows, const Array& ranks) {
  const Array lower = rows.shape().back() <= longest_compared_in_pairs
                          ? select_by_pairs(rows, ranks)
                          : select_by_digits(rows, ranks);
  // A NaN is never `reached`, so it wins the minimum.
  const Array reached = rows <= lower;
  const Array next =
      min(where(reached, limits_of(rows.dtype()).highest, rows), {.axis = -1, .keepdims = true});
  const Array repeats = sum(reached, {.axis = -1, .keepdims = true}) > ranks + 1;
  return {lower, where(repeats && !isnan(next), lower, next)};
}

}  // namespace cisoid::ops
