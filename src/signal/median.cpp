// Selection by counting, since no back end sorts. Floating-point numbers are ordered as their bit
// patterns are, so the wanted one is found digit by digit, from the most significant: a digit is
// the largest that leaves few enough samples below it. That takes a fixed number of passes over the
// samples, and no copy of them.
#include "signal/median.hpp"

#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"

namespace cisoid::signal {
namespace {

// More bits mean fewer passes, but more comparisons in each.
constexpr int digit_bits = 2;

// The number whose exponent and fraction fields spell abs(key), with key's sign.
Array number_at(const Array& key, DType dtype) {
  const int fraction_bits = dtype == float32 ? 23 : 52;
  const int bias = dtype == float32 ? 127 : 1023;
  const Array exponent = maximum(right_shift(abs(key), fraction_bits), 1);
  const Array significand = abs(key) - left_shift(exponent - 1, fraction_bits);
  return ldexp(astype(significand * sign(key), dtype), exponent - (bias + fraction_bits));
}

// The value that would be at `rank` if each row, on the last axis, were sorted.
Array select_rank(const Array& rows, std::int64_t rank) {
  const int bits = 8 * itemsize(rows.dtype());
  const Array digits = expand_dims(arange(1, 1 << digit_bits, {int64, rows.device()}), -1);
  const Array samples = expand_dims(rows, -2);
  Shape one_for_each_row = samples.shape();
  one_for_each_row.back() = 1;
  Array key = full(one_for_each_row, std::int64_t{-1} << (bits - 1), {int64, rows.device()});
  for (int shift = bits - digit_bits; shift >= 0; shift -= digit_bits) {
    const Array trials = key + left_shift(digits, shift);
    // Joining stores the few limits, which would otherwise be decoded again for every sample.
    const Array limits = concatenate({number_at(trials, rows.dtype())});
    const Array below = sum(samples < limits, {.axis = -1, .keepdims = true});
    key = max(where(below <= rank, trials, key), {.axis = -2, .keepdims = true});
  }
  return number_at(squeeze(key, -1), rows.dtype());
}

}  // namespace

Array median(const Array& x, int axis) {
  const Array rows = moveaxis(x, axis, -1);
  const std::int64_t n = rows.shape().back();
  const Array lower = select_rank(rows, (n - 1) / 2);
  // A NaN is never `reached`, so it wins the minimum.
  const Array reached = rows <= lower;
  const Array next = min(where(reached, std::numeric_limits<double>::infinity(), rows),
                         {.axis = -1, .keepdims = true});
  const Array is_middle = sum(reached, {.axis = -1, .keepdims = true}) > n / 2 && !isnan(next);
  return moveaxis(where(is_middle, lower, lower / 2 + next / 2), -1, axis);
}

}  // namespace cisoid::signal
