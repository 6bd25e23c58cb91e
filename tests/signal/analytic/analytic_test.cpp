// hilbert2 and envelope.
#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using reference::Grid;
using reference::Row;

// The signal whose bin f, from -n / 2 up, is x's times gain(f), at `count` points of its period.
Row weighted(const Row& x, std::int64_t count, const std::function<int(std::int64_t)>& gain) {
  const std::int64_t n = std::ssize(x);
  const Row spectrum = reference::dft(x);
  Row y(count);
  for (std::int64_t f = -(n / 2); 2 * f < n; ++f) {
    const Exact bin = spectrum[(f + n) % n] * (static_cast<long double>(gain(f)) / n);
    for (std::int64_t t = 0; t < count; ++t) y[t] += bin * reference::phasor(f * t, count);
  }
  return y;
}

int analytic_gain(std::int64_t f, std::int64_t n) {
  return f > 0 ? 2 : f == 0 || 2 * f == -n ? 1 : 0;
}

CISOID_DEVICE_SUITE(Hilbert2);

TEST_P(Hilbert2, IsTheAnalyticSignalAlongBothAxes) {
  Draws draws(3);
  for (const auto& [dtype, lengths] :
       {std::pair(float32, Shape{4, 7}), {float64, {5, 8}}, {int16, {1, 6}}}) {
    const Array x = draws.view({6, 2, 6}, dtype, device());
    Grid expected = x;
    for (const auto& [axis, n] : {std::pair(2, lengths[0]), {0, lengths[1]}}) {
      expected = reference::map_rows(expected, axis, [n = n](Row row) {
        row.resize(n);
        return weighted(row, n, [&](std::int64_t f) { return analytic_gain(f, n); });
      });
    }
    expect_matches(hilbert2(x, {lengths, {-1, 0}}), expected,
                   dtype == float32 ? complex64 : complex128);
  }
}

TEST_P(Hilbert2, KeepsNyquistAndTakesAVectorAsARow) {
  const Array signs = make({1, -1, 1, -1}, float64, device());
  const Array stripes = broadcast_to(expand_dims(signs, 1), {4, 4});
  expect_matches(hilbert2(stripes), stripes, complex128);
  expect_matches(hilbert2(signs), expand_dims(signs, 0), complex128);
}

TEST_P(Hilbert2, RefusesBadArguments) {
  const Array x = noise({3, 4}, float64, device());
  EXPECT_ERROR(hilbert2(astype(x, complex64)), DTypeError, "hilbert2: the input is complex64");
  EXPECT_ERROR(hilbert2(x, {.N = 0}), std::invalid_argument, "N is 0");
  EXPECT_ERROR(hilbert2(x, {.N = {1, 2, 3}}), std::invalid_argument, "one length or two");
  EXPECT_ERROR(hilbert2(x, {.axes = 0}), std::invalid_argument, "must be two");
  EXPECT_ERROR(hilbert2(x, {.axes = {1, -1}}), std::invalid_argument, "repeat axis 1");
}

CISOID_DEVICE_SUITE(Envelope);

TEST_P(Envelope, SplitsASignalAtItsBand) {
  Draws draws(4);
  for (const DType dtype : {float64, complex64}) {
    for (const auto& [n, start, stop] : {std::tuple(9, 2, 4), {8, 0, 3}, {8, -4, 2}, {9, -3, 0}}) {
      SCOPED_TRACE(testing::Message() << dtype << ' ' << n << ' ' << start << ' ' << stop);
      const Array z = draws.view({n, 2}, dtype, device());
      const bool is_real = !is_complex(dtype);
      const auto part = [&](std::int64_t count, const std::function<int(std::int64_t)>& gain) {
        return reference::map_rows(z, 0,
                                   [&](const Row& row) { return weighted(row, count, gain); });
      };
      const auto in_band = [&, start = start, stop = stop](std::int64_t f) {
        return f >= start && f < stop;
      };
      const auto twin = [&, n = n](std::int64_t f) {
        return is_real && 2 * f != -n ? std::abs(f) : f;
      };

      Grid magnitude = part(11, [&, n = n](auto f) {
        return !in_band(f) ? 0 : is_real ? analytic_gain(f, n) : 1;
      });
      for (Exact& value : magnitude.values) value = std::abs(value);
      expect_matches(envelope(z, {{start, stop}, 11, false, std::nullopt, 0}), magnitude,
                     is_real ? float64 : float32);

      expect_matches(envelope(z, {.bp_in = {start, stop}, .residual = "all", .axis = 0})[1],
                     part(n, [&](auto f) { return !in_band(twin(f)); }), dtype);
      expect_matches(envelope(z, {.bp_in = {start, stop}, .axis = 0})[1],
                     part(n, [&, start = start](auto f) { return twin(f) < start; }), dtype);
    }
  }
}

TEST_P(Envelope, GivesAToneItsAmplitudeAndItsOffset) {
  const Array x = make({5, 3, 1, 3}, int16, device());
  expect_values(envelope(x), {2, 2, 2, 2, 3, 3, 3, 3});
  expect_values(envelope(x, {.n_out = 3, .squared = true}), {4, 4, 4, 3, 3, 3});
}

TEST_P(Envelope, RefusesBadArguments) {
  const Array x = noise({4}, float64, device());
  EXPECT_ERROR(envelope(x, {{-3, 1}}), std::invalid_argument,
               "bp_in is (-3, 1), but for 4 samples");
  EXPECT_ERROR(envelope(x, {{1, 1}}), std::invalid_argument, "must rise within (-2, 2)");
  EXPECT_ERROR(envelope(x, {.n_out = 0}), std::invalid_argument, "n_out is 0");
  EXPECT_ERROR(envelope(x[Slice{4}]), std::invalid_argument, "the length of z is 0");
}

}  // namespace
}  // namespace cisoid::test
