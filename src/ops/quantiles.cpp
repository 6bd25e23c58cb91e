#include "cisoid/quantiles.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/order.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "ops/orderable.hpp"

namespace cisoid {
namespace {

bool picks_a_value(PercentileMethod method) {
  using enum PercentileMethod;
  return method == inverted_cdf || method == closest_observation || method == lower ||
         method == higher || method == nearest;
}

// Where a share of n sorted values ends, counted from 0. It may lie outside them.
double position_of(double share, double n, PercentileMethod method) {
  const double spanning = (n - 1) * share;
  const auto with_offset = [&](double alpha) { return (n + 1 - 2 * alpha) * share + alpha - 1; };
  using enum PercentileMethod;
  switch (method) {
    case inverted_cdf: return std::ceil(n * share) - 1;
    case averaged_inverted_cdf: return (std::ceil(n * share) - 1 + std::floor(n * share)) / 2;
    case closest_observation: return std::rint(n * share) - 1;
    case interpolated_inverted_cdf: return n * share - 1;
    case hazen: return with_offset(0.5);
    case weibull: return with_offset(0);
    case linear: break;
    case median_unbiased: return with_offset(1.0 / 3);
    case normal_unbiased: return with_offset(3.0 / 8);
    case lower: return std::floor(spanning);
    case higher: return std::ceil(spanning);
    case midpoint: return (std::floor(spanning) + std::ceil(spanning)) / 2;
    case nearest: return std::rint(spanning);
  }
  return spanning;
}

// x with the reduced axes merged into one, after the others.
Array as_rows(const Array& x, const std::vector<int>& reduced, std::int64_t count) {
  std::vector<int> order;
  Shape shape;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (std::ranges::binary_search(reduced, axis)) continue;
    order.push_back(axis);
    shape.push_back(x.shape()[axis]);
  }
  order.insert(order.end(), reduced.begin(), reduced.end());
  shape.push_back(count);
  return reshape(transpose(x, order), shape);
}

// What backend::Select gives along the last axis, for any number of ranks.
std::pair<Array, Array> select_ranks(const Array& rows, const std::vector<std::int64_t>& ranks) {
  const int axis = rows.ndim() - 1;
  if (std::ssize(ranks) <= backend::Select::most_ranks) return graph::select(rows, axis, {ranks});
  const Array sorted = graph::sort(rows, axis, {});
  const Array places = array(ranks, {.device = rows.device()});
  const Array next = ops::select(sorted, minimum(places + 1, rows.shape().back() - 1), axis);
  const Array last = slice(sorted, {-1});
  return {ops::select(sorted, places, axis), where(isnan(last), last, next)};
}

// Weighting each end, unlike adding a part of their difference, cannot overflow.
Array interpolate(const Array& lower, const Array& upper, const Array& weight) {
  return where(weight == 0, lower, clip(lower * (1 - weight) + upper * weight, lower, upper));
}

struct Quantiles {
  std::string_view function;
  std::vector<double> q;
  double whole;  // The q of the greatest value.
  Shape shape;   // That of q: no axis, or one.
  PercentileOptions options;
};

Array quantiles(const Quantiles& wanted, const Array& x) {
  auto [function, q, whole, shape, options] = wanted;
  core::check_real(function, x);
  std::vector<int> reduced = core::check_axes(function, x.ndim(), options.axis);
  std::ranges::sort(reduced);
  std::int64_t count = 1;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const bool is_reduced = std::ranges::binary_search(reduced, axis);
    if (is_reduced) count *= x.shape()[axis];
    if (!is_reduced || options.keepdims) shape.push_back(is_reduced ? 1 : x.shape()[axis]);
  }
  core::check_shape(function, shape);
  for (const double part : q) {
    if (!(part >= 0 && part <= whole)) {
      core::fail(function, "q is {}, but must be from 0 to {}", part, whole);
    }
  }
  const bool picks = picks_a_value(options.method) && count > 0;
  const DType dtype = picks ? x.dtype() : core::inexact_type(x.dtype());
  if (x.size() == 0 || q.empty()) {
    return full(shape, std::numeric_limits<double>::quiet_NaN(), {dtype, x.device()});
  }

  const auto n = static_cast<double>(count);
  std::vector<std::int64_t> ranks;
  std::vector<double> weights;
  for (const double part : q) {
    const double place = std::clamp(position_of(part / whole, n, options.method), 0.0, n - 1);
    ranks.push_back(static_cast<std::int64_t>(place));
    weights.push_back(place - std::floor(place));
  }
  auto [lower, upper] = select_ranks(ops::orderable(as_rows(x, reduced, count)), ranks);
  lower = ops::from_orderable(lower, x.dtype());
  upper = ops::from_orderable(upper, x.dtype());

  Array result = lower;
  if (!picks) {
    const Array weight = q.size() == 1 ? full({1}, weights.front(), {.device = x.device()})
                                       : array(weights, {.device = x.device()});
    result = interpolate(astype(lower, float64), astype(upper, float64), weight);
  }
  if (is_inexact(x.dtype())) result = where(isnan(upper), upper, result);
  return reshape(moveaxis(ops::as_type(result, dtype), -1, 0), shape);
}

}  // namespace

Array median(const Array& x, const ReduceOptions& options) {
  return graph::prepared(
      quantiles,
      Quantiles{"median", {50}, 100, {}, {.axis = options.axis, .keepdims = options.keepdims}}, x);
}

Array percentile(const Array& x, double q, const PercentileOptions& options) {
  return graph::prepared(quantiles, Quantiles{"percentile", {q}, 100, {}, options}, x);
}

Array percentile(const Array& x, const std::vector<double>& q, const PercentileOptions& options) {
  return graph::prepared(quantiles, Quantiles{"percentile", q, 100, {std::ssize(q)}, options}, x);
}

Array quantile(const Array& x, double q, const PercentileOptions& options) {
  return graph::prepared(quantiles, Quantiles{"quantile", {q}, 1, {}, options}, x);
}

Array quantile(const Array& x, const std::vector<double>& q, const PercentileOptions& options) {
  return graph::prepared(quantiles, Quantiles{"quantile", q, 1, {std::ssize(q)}, options}, x);
}

}  // namespace cisoid
