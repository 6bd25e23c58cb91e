// Medians and percentiles, each as NumPy's function of the same name.
//
// Each returns a new array on x's device. A NaN among the values, or no values at all, gives NaN.
// Complex input throws DTypeError.
#pragma once

#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "cisoid/reduction.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// The middle value, or the mean of the middle two: float32 for float32, and otherwise float64.
///
///     median(array({4.0, 1.0, 2.0, 9.0}))  // 3
[[nodiscard]] Array median(const Array& x, const ReduceOptions& options = {});

/// What a percentile is where it falls between two values. The first nine are Hyndman and Fan's.
enum class PercentileMethod {
  inverted_cdf,
  averaged_inverted_cdf,
  closest_observation,
  interpolated_inverted_cdf,
  hazen,
  weibull,
  linear,
  median_unbiased,
  normal_unbiased,
  lower,
  higher,
  midpoint,
  nearest,
};

template <>
struct ChoiceNames<PercentileMethod> {
  static constexpr std::string_view argument = "method";
  static constexpr std::string_view names[] = {"inverted_cdf",
                                               "averaged_inverted_cdf",
                                               "closest_observation",
                                               "interpolated_inverted_cdf",
                                               "hazen",
                                               "weibull",
                                               "linear",
                                               "median_unbiased",
                                               "normal_unbiased",
                                               "lower",
                                               "higher",
                                               "midpoint",
                                               "nearest"};
};

struct PercentileOptions {
  Axes axis{};  ///< Default: all axes.
  Choice<PercentileMethod> method = PercentileMethod::linear;
  Flag keepdims = false;
};

/// The value that q percent of x lie below. It has median's type, or x's own with a method that
/// picks one of x's values. Throws std::invalid_argument unless q is from 0 to 100.
///
///     percentile(array({4.0, 1.0, 2.0, 9.0}), 25)  // 1.75
[[nodiscard]] Array percentile(const Array& x, double q, const PercentileOptions& options = {});

/// Several at once, along a new first axis.
[[nodiscard]] Array percentile(const Array& x, const std::vector<double>& q,
                               const PercentileOptions& options = {});

/// The same, with q from 0 to 1.
///
///     quantile(array({4.0, 1.0, 2.0, 9.0}), 0.25)  // 1.75
[[nodiscard]] Array quantile(const Array& x, double q, const PercentileOptions& options = {});
[[nodiscard]] Array quantile(const Array& x, const std::vector<double>& q,
                             const PercentileOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
