#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/smoothing.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"

namespace cisoid {
namespace {

struct Fit {
  int axis;
  DetrendType type;
  Shape bounds;  // Of the pieces, ascending from 0 to the length.
};

// In single precision, the trend's rounding errors could be larger than what lies on it.
Array without_trend(const Array& x, int axis, DetrendType type) {
  const DType dtype = core::inexact_type(x.dtype());
  const Array wide = signal::at_precision(x, float64);
  const auto n = static_cast<double>(x.shape()[axis]);
  const Array level =
      sum(ops::as_type(x, dtype), {.axis = axis, .dtype = wide.dtype(), .keepdims = true}) / n;
  if (type == DetrendType::constant || n == 1) {
    if (!core::is_single(dtype)) return wide - level;
    // Taking the level off in two parts is as accurate as widening each sample, and quicker.
    const Array most = astype(level, dtype);
    return x - most - astype(level - most, dtype);
  }

  // Time from the middle is orthogonal to a constant, so the slope needs no level.
  const Array times = astype(ops::positions(x.shape()[axis], x.device()), float64) - (n - 1) / 2;
  constexpr std::int64_t rows_worth_storing = 8;
  const bool is_shared = x.size() / times.size() >= rows_worth_storing;
  const Array t = ops::along(is_shared ? graph::stored(times) : times, axis, x.ndim());
  const Array slope = sum(wide * t, {.axis = axis, .keepdims = true}) / (n * (n * n - 1) / 12);
  return ops::as_type(wide - level - slope * t, dtype);
}

Array piece_by_piece(const Fit& fit, const Array& x) {
  const auto& [axis, type, bounds] = fit;
  if (bounds.size() == 2) return without_trend(x, axis, type);
  std::vector<Array> runs;
  // Neighbouring pieces of one length are fitted together, on an axis of their own.
  for (auto first = bounds.begin(); first + 1 != bounds.end();) {
    const std::int64_t length = first[1] - first[0];
    auto last = first + 1;
    while (last + 1 != bounds.end() && last[1] - last[0] == length) ++last;
    const Array run = slice(x, {*first, *last}, axis);
    Shape split = run.shape();
    split[axis] = length;
    split.insert(split.begin() + axis, last - first);
    runs.push_back(reshape(without_trend(reshape(run, split), axis + 1, type), run.shape()));
    first = last;
  }
  return runs.size() == 1 ? runs.front() : concatenate(runs, {.axis = axis});
}

}  // namespace

Array detrend(const Array& data, const DetrendOptions& options) {
  const int axis = core::check_axis("detrend", data, options.axis);
  const std::int64_t n = data.shape()[axis];
  Shape bounds = {0, n};
  if (options.type == DetrendType::linear && options.bp.has_value()) {
    for (const std::int64_t point : options.bp.value()) {
      if (point < 0 || point > n) {
        core::fail("detrend", "a break point is {}, but must be from 0 to the length, {}", point,
                   n);
      }
      bounds.push_back(point);
    }
    std::ranges::sort(bounds);
    bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
  }
  if (data.size() == 0) return astype(data, core::inexact_type(data.dtype()));
  return graph::prepared([](const Fit& fit, const Array& x) { return piece_by_piece(fit, x); },
                         Fit{axis, options.type, std::move(bounds)}, data);
}

}  // namespace cisoid
