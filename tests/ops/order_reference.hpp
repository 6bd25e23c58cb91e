// Sorting, selection and rank filters by their definitions, on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/quantiles.hpp"
#include "cisoid/rank_filters.hpp"
#include "cisoid/sorting.hpp"
#include "support/support.hpp"

namespace cisoid::test {

inline bool comes_before(double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

inline testing::AssertionResult are_same(const std::vector<double>& got,
                                         const std::vector<double>& expected) {
  const auto [ours, theirs] = std::ranges::mismatch(
      got, expected, [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
  if (ours == got.end() && theirs == expected.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "they differ at element " << ours - got.begin();
}

// The elements with an axis last.
inline std::vector<double> rows_of(const Array& x, int axis) {
  return moveaxis(x.to(Device::cpu()), axis, -1).to_vector<double>();
}

struct SortedRows {
  SortedRows(const Array& x, int axis) : n(x.shape()[axis]) {
    const std::vector<double> all = rows_of(x, axis);
    std::vector<std::int64_t> order(n);
    for (auto row = all.begin(); row != all.end(); row += n) {
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, comes_before, [&](std::int64_t k) { return row[k]; });
      for (const std::int64_t k : order) {
        values.push_back(row[k]);
        positions.push_back(static_cast<double>(k));
      }
    }
  }

  std::int64_t n;
  std::vector<double> values;
  std::vector<double> positions;
};

inline void expect_sorts(const Array& x, int axis) {
  const Array result = sort(x, {.axis = axis});
  EXPECT_EQ(result.dtype(), x.dtype());
  EXPECT_TRUE(are_same(rows_of(result, axis), SortedRows(x, axis).values));
}

inline void expect_argsorts(const Array& x, int axis) {
  EXPECT_TRUE(are_same(rows_of(argsort(x, {.axis = axis}), axis), SortedRows(x, axis).positions));
}

inline void expect_partitions(const Array& x, int axis, std::int64_t k) {
  const SortedRows sorted(x, axis);
  std::vector<double> got = rows_of(partition(x, k, {.axis = axis}), axis);
  for (auto row = got.begin(); row != got.end(); row += sorted.n) {
    std::sort(row, row + k, comes_before);
    std::sort(row + k + 1, row + sorted.n, comes_before);
  }
  EXPECT_TRUE(are_same(got, sorted.values));
}

// The midpoint method shows both the value at a rank and the next.
inline void expect_selects(const Array& x, int axis) {
  const SortedRows sorted(x, axis);
  const std::vector<double> q = {0.5, 0, 1, 0.83};
  std::vector<double> expected;
  for (const double share : q) {
    const double place = share * static_cast<double>(sorted.n - 1);
    for (auto row = sorted.values.begin(); row != sorted.values.end(); row += sorted.n) {
      const double middle =
          std::midpoint(row[std::lround(std::floor(place))], row[std::lround(std::ceil(place))]);
      const double rounded = x.dtype() == float32 ? static_cast<float>(middle) : middle;
      expected.push_back(std::isnan(row[sorted.n - 1]) ? NAN : rounded);
    }
  }
  EXPECT_TRUE(
      are_same(quantile(x, q, {.axis = axis, .method = "midpoint"}).to_vector<double>(), expected));
}

// `domain` is bool, and on the CPU.
inline void expect_filters(const Array& x, const Array& domain, std::int64_t rank) {
  std::vector<PadWidth> widths;
  for (const std::int64_t length : domain.shape()) widths.push_back({length / 2, length / 2});
  const auto windows =
      sliding_window_view(pad(x.to(Device::cpu()), widths), domain.shape()).to_vector<double>();
  const auto marks = domain.to_vector<double>();
  std::vector<double> expected;
  for (auto window = windows.begin(); window != windows.end(); window += domain.size()) {
    std::vector<double> samples;
    for (std::int64_t k = 0; k < domain.size(); ++k) {
      if (marks[k] != 0) samples.push_back(window[k]);
    }
    std::ranges::nth_element(samples, samples.begin() + rank, comes_before);
    expected.push_back(samples[rank]);
  }
  const Array result = order_filter(x, domain, rank);
  EXPECT_EQ(result.dtype(), x.dtype());
  EXPECT_TRUE(are_same(result.to_vector<double>(), expected));
}

inline Array box(const Shape& shape) { return ones(shape, {bool_, Device::cpu()}); }

// Noise that starts with a NaN of each sign, an infinity and both zeros.
inline Array awkward_noise(const Shape& shape, DType dtype, Device device) {
  Values values = values_of(noise(shape, dtype, Device::cpu()));
  std::ranges::copy(Values{NAN, 0.0, -INFINITY, -0.0, -NAN, 0.0}, values.begin());
  return make(values, dtype, device, shape);
}

}  // namespace cisoid::test
