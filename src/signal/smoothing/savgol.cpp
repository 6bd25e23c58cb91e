#include <algorithm>
#include <cmath>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/smoothing.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "signal/common/designed.hpp"
#include "signal/common/operands.hpp"
#include "signal/resampling/extension.hpp"
#include "signal/resampling/polyphase.hpp"
#include "signal/smoothing/polynomial_fit.hpp"

namespace cisoid {
namespace {

using signal::PolynomialFit;

constexpr std::string_view filter_name = "savgol_filter";

struct Design {
  std::int64_t length;
  std::int64_t order;
  std::int64_t deriv;
  double delta;

  [[nodiscard]] double middle() const { return static_cast<double>(length - 1) / 2; }
};

void check_design(std::string_view function, const Design& design) {
  const auto [length, order, deriv, delta] = design;
  core::check_length(function, "window_length", length);
  if (order < 0 || order >= length) {
    core::fail(function, "polyorder is {}, but must be from 0 to window_length - 1, which is {}",
               order, length - 1);
  }
  constexpr std::int64_t most_work = 1 << 28;
  if (length > most_work / (order + 1) / (order + 1)) {
    core::fail(function,
               "window_length is {} and polyorder {}, but window_length * (polyorder + 1)^2 must "
               "be at most 2^28",
               length, order);
  }
  if (deriv < 0) core::fail(function, "deriv is {}, but must not be negative", deriv);
  if (deriv > 0 && (delta == 0 || !std::isfinite(delta))) {
    core::fail(function, "delta is {}, but must be finite and not 0", delta);
  }
}

std::vector<double> taps_of(const Design& design, double position, SavgolUse use) {
  std::vector<double> taps =
      PolynomialFit(design.length, design.order).weights(position, design.deriv, design.delta);
  if (use == SavgolUse::conv) std::ranges::reverse(taps);
  return taps;
}

// A row for each point of a window but its middle one.
std::vector<double> edge_derivatives(const Design& design) {
  const PolynomialFit fit(design.length, design.order);
  std::vector<double> rows;
  for (std::int64_t k = 0; k < design.length; ++k) {
    if (2 * k == design.length - 1) continue;
    const auto row = fit.derivatives(static_cast<double>(k), design.deriv, design.delta);
    rows.insert(rows.end(), row.begin(), row.end());
  }
  return rows;
}

// The outputs within half a window of either end, from the polynomial of the window there, with
// zeros between them. Going by its coefficients keeps the work linear in the window's length.
Array edge_outputs(const Array& x, int axis, const Design& design) {
  const Array basis =
      signal::cached_taps(core::Key(std::string_view("savgol basis"), design), float64, x.device(),
                          [&] { return PolynomialFit(design.length, design.order).basis(); });
  const Array derivatives =
      signal::cached_taps(core::Key(std::string_view("savgol edges"), design), float64, x.device(),
                          [&] { return edge_derivatives(design); });
  const std::int64_t n = x.shape()[axis];
  const std::int64_t half = design.length / 2;
  const auto times = [](const Array& matrix, const Array& vectors) {
    return sum(expand_dims(vectors, -2) * matrix, {.axis = -1});
  };
  const auto at_end = [&](int end) {
    const std::int64_t start = end * (n - design.length);
    const Array window = moveaxis(slice(x, {start, start + design.length}, axis), axis, -1);
    const Array coefficients =
        times(reshape(basis, {-1, design.length}), signal::at_precision(window, float64));
    const Array outputs = times(reshape(derivatives, {2, half, -1})[end], coefficients);
    return signal::excerpt(moveaxis(ops::as_type(outputs, x.dtype()), -1, axis),
                           {{axis, -end * (n - half), n}});
  };
  return at_end(0) + at_end(1);
}

struct Filter {
  Design design;
  int axis;
  SavgolMode mode;
  Scalar cval;
};

Array filtered(const Filter& filter, const Array& samples) {
  const Design& design = filter.design;
  const int axis = filter.axis;
  const Array x = ops::as_type(samples, core::inexact_type(samples.dtype()));
  const std::int64_t n = x.shape()[axis];
  const std::int64_t half = design.length / 2;
  const Array taps =
      signal::cached_taps(core::Key(filter_name, design), core::real_type(x.dtype()), x.device(),
                          [&] { return taps_of(design, design.middle(), SavgolUse::conv); });
  if (filter.mode != SavgolMode::interp) {
    constexpr Extension extensions[] = {Extension::reflect, Extension::constant, Extension::edge,
                                        Extension::wrap};
    return signal::filter_extended(filter_name, x, taps, axis, {1, 1, half, n},
                                   {extensions[static_cast<int>(filter.mode)], filter.cval});
  }
  // The edges come first, so that the filter's stores can take them in.
  const Array edges = half == 0 ? x : edge_outputs(x, axis, design);
  const Array inner = signal::polyphase_filter(filter_name, x, taps, axis, {1, 1, half, n});
  const Array is_inner =
      signal::excerpt(graph::constant(true, bool_, {n - 2 * half}, x.device()), {{0, -half, n}});
  return where(ops::along(is_inner, axis, x.ndim()), inner, edges);
}

}  // namespace

Array savgol_coeffs(Count window_length, Count polyorder, const SavgolCoeffsOptions& options) {
  constexpr std::string_view function = "savgol_coeffs";
  const Design design{window_length, polyorder, options.deriv, options.delta};
  check_design(function, design);
  const double position = options.pos.value_or(design.middle());
  if (!(position >= 0 && position < static_cast<double>(design.length))) {
    core::fail(function, "pos is {}, but must be at least 0 and less than window_length, {}",
               position, design.length);
  }
  return signal::designed_array(function, options.dtype, options.device,
                                [&] { return taps_of(design, position, options.use); });
}

Array savgol_filter(const Array& x, Count window_length, Count polyorder,
                    const SavgolFilterOptions& options) {
  const Design design{window_length, polyorder, options.deriv, options.delta};
  check_design(filter_name, design);
  const int axis = core::check_axis(filter_name, x, options.axis);
  if (options.mode == SavgolMode::interp && design.length > x.shape()[axis]) {
    core::fail(filter_name,
               "window_length is {}, but mode interp needs it within the signal's {} samples; "
               "shorten it, or use another mode",
               design.length, x.shape()[axis]);
  }
  if (x.size() == 0) return astype(x, core::inexact_type(x.dtype()));
  return graph::prepared([](const Filter& filter, const Array& x) { return filtered(filter, x); },
                         Filter{design, axis, options.mode, options.cval}, x);
}

}  // namespace cisoid
