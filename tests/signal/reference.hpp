// The definitions of the signal functions, as direct sums in long double.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <numeric>
#include <vector>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test::reference {

using Row = std::vector<Exact>;

inline std::int64_t count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

// An array on the host, in row-major order.
struct Grid {
  Shape shape;
  Row values;

  explicit Grid(const Shape& lengths) : shape(lengths), values(count(lengths)) {}
  Grid(const Array& x) : shape(x.shape()) {
    const Values narrow = values_of(x);
    values.assign(narrow.begin(), narrow.end());
  }
};

// Every element's coordinates, one after another.
inline Shape coordinates(const Shape& shape) {
  Shape all(count(shape) * shape.size());
  for (std::int64_t flat = count(shape), next = std::ssize(all); flat-- > 0;) {
    std::int64_t rest = flat;
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
      all[--next] = rest % shape[axis];
    }
  }
  return all;
}

// Adds each product a[i] * b[j] to the output at place(axis, i, j), unless that is outside it.
template <typename Place>
Grid sum_products(const Grid& a, const Grid& b, const Shape& shape, const Place& place) {
  Grid y(shape);
  const std::size_t ndim = shape.size();
  const Shape a_at = coordinates(a.shape);
  const Shape b_at = coordinates(b.shape);
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    for (std::size_t j = 0; j < b.values.size(); ++j) {
      std::int64_t flat = 0;
      for (std::size_t axis = 0; axis < ndim && flat >= 0; ++axis) {
        const std::int64_t k = place(axis, a_at[i * ndim + axis], b_at[j * ndim + axis]);
        flat = k < 0 || k >= shape[axis] ? -1 : flat * shape[axis] + k;
      }
      if (flat >= 0) y.values[flat] += a.values[i] * b.values[j];
    }
  }
  return y;
}

inline Grid conjugated(Grid x) {
  for (Exact& value : x.values) value = std::conj(value);
  return x;
}

// Each mode is the middle of mode `full`, rounded towards its start.
inline Grid convolve(const Grid& a, const Grid& b, Mode mode = Mode::full) {
  Shape shape;
  Shape skipped;
  for (std::size_t axis = 0; axis < a.shape.size(); ++axis) {
    const std::int64_t full = a.shape[axis] + b.shape[axis] - 1;
    const std::int64_t valid = std::abs(a.shape[axis] - b.shape[axis]) + 1;
    shape.push_back(mode == Mode::full ? full : mode == Mode::same ? a.shape[axis] : valid);
    skipped.push_back((full - shape.back()) / 2);
  }
  return sum_products(a, b, shape,
                      [&](auto axis, auto i, auto j) { return i + j - skipped[axis]; });
}

inline Grid correlate(const Grid& a, Grid b, Mode mode = Mode::full) {
  std::ranges::reverse(b.values);
  return convolve(a, conjugated(b), mode);
}

// For operands of one shape. The sign is 1 to convolve and -1 to correlate.
inline Grid circular(const Grid& a, const Grid& b, int sign, const std::vector<int>& axes) {
  return sum_products(a, sign < 0 ? conjugated(b) : b, a.shape, [&](auto axis, auto i, auto j) {
    if (std::ranges::count(axes, static_cast<int>(axis)) == 0) return i == j ? i : -1;
    return (i + sign * j + a.shape[axis]) % a.shape[axis];
  });
}

// Applies a function to each row along an axis, counted from the front.
inline Grid map_rows(const Grid& x, int axis, const std::function<Row(const Row&)>& function) {
  const std::int64_t n = x.shape[axis];
  const std::int64_t inner = count(Shape(x.shape.begin() + axis + 1, x.shape.end()));
  Grid y(Shape{0});
  y.shape = x.shape;
  for (std::int64_t row = 0; row < count(x.shape) / n; ++row) {
    const auto at = [&](std::int64_t k, std::int64_t length) {
      return (row / inner * length + k) * inner + row % inner;
    };
    Row samples(n);
    for (std::int64_t k = 0; k < n; ++k) samples[k] = x.values[at(k, n)];
    const Row result = function(samples);
    const std::int64_t length = y.shape[axis] = std::ssize(result);
    y.values.resize(count(y.shape));
    for (std::int64_t k = 0; k < length; ++k) y.values[at(k, length)] = result[k];
  }
  return y;
}

// exp(2 pi i turns / n).
inline Exact phasor(std::int64_t turns, std::int64_t n) {
  return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * (turns % n) / n);
}

inline Row dft(const Row& x) {
  const std::int64_t n = std::ssize(x);
  Row spectrum(n);
  for (std::int64_t k = 0; k < n; ++k) {
    for (std::int64_t t = 0; t < n; ++t) spectrum[k] += x[t] * phasor(-k * t, n);
  }
  return spectrum;
}

inline void expect_matches(const Array& got, const Grid& expected, DType dtype) {
  EXPECT_EQ(got.dtype(), dtype);
  EXPECT_EQ(got.shape(), expected.shape);
  EXPECT_LE(relative_l2_error(got, expected.values), is_inexact(dtype) ? epsilon(dtype) : 0.0);
}

// The accuracy that is promised for any filter, even where its few outputs nearly cancel.
inline void expect_filtered(const Array& got, const Grid& expected, const Array& x,
                            const Array& h) {
  ASSERT_EQ(got.shape(), expected.shape);
  long double x_energy = 0;
  long double h_sum = 0;
  long double error = 0;
  for (const Exact& value : Grid(x).values) x_energy += std::norm(value);
  for (const Exact& value : Grid(h).values) h_sum += std::abs(value);
  const Grid y(got);
  for (std::size_t k = 0; k < y.values.size(); ++k) {
    error += std::norm(y.values[k] - expected.values[k]);
  }
  const double tolerance = is_inexact(got.dtype()) ? epsilon(got.dtype()) : 0.0;
  EXPECT_LE(std::sqrt(error), tolerance * std::sqrt(x_energy) * h_sum);
}

}  // namespace cisoid::test::reference
