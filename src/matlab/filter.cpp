#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/matlab.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "matlab/signals.hpp"
#include "signal/iir/zero_phase.hpp"

namespace cisoid::matlab {
namespace {

signal::Coefficients coefficients_of(std::string_view function, const Array& b, const Array& a) {
  return {function, check_vector(function, "b", b), check_vector(function, "a", a)};
}

}  // namespace

Filtered filter(const Array& b, const Array& a, const Array& x, const FilterOptions& options) {
  constexpr std::string_view function = "matlab::filter";
  const signal::Coefficients coefficients = coefficients_of(function, b, a);
  const Array samples = check_signal(function, "x", x);
  const std::int64_t dim = options.dim.value_or(time_axis(samples) + 1);
  if (dim < 1 || dim > samples.ndim()) {
    core::fail<AxisError>(function, "dim is {}, but x has shape {}; dim counts from 1", dim,
                          core::format_shape(samples.shape()));
  }
  const auto axis = static_cast<int>(dim - 1);

  // MATLAB's states run down columns, wherever time runs.
  Shape columns = swapaxes(samples, 0, axis).shape();
  columns[0] = coefficients.order();
  Array zi = options.zi.value_or(Array());
  if (zi.size() == 0) {
    zi = zeros({}, {bool_, x.device()});  // The narrowest type, which widens no result.
  } else if (zi.shape() != columns) {
    if (!is_vector(zi) || zi.size() != columns[0]) {
      core::fail(function, "zi has shape {}, but must be a vector of {}, or have shape {}",
                 core::format_shape(zi.shape()), columns[0], core::format_shape(columns));
    }
    zi = samples.ndim() == 1 ? ravel(zi) : reshape(zi, {-1, 1});
  }
  const auto [y, zf] = signal::filter_forwards(
      coefficients, samples, swapaxes(broadcast_to(zi, columns), 0, axis), {axis, options.dtype});
  return {y, swapaxes(zf, 0, axis)};
}

Array filtfilt(const Array& b, const Array& a, const Array& x, const FiltfiltOptions& options) {
  constexpr std::string_view function = "matlab::filtfilt";
  const signal::Coefficients coefficients = coefficients_of(function, b, a);
  const Array samples = check_signal(function, "x", x);
  const int axis = time_axis(samples);
  const std::int64_t pad = 3 * coefficients.order();
  if (samples.shape()[axis] <= pad) {
    core::fail(function, "x has {} samples, but needs more than {}, three times the filter's order",
               samples.shape()[axis], pad);
  }
  return signal::filter_both_ways(coefficients, samples,
                                  {.axis = axis, .padlen = pad, .dtype = options.dtype});
}

}  // namespace cisoid::matlab
