#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/matlab.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "matlab/signals.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/convolve.hpp"

namespace cisoid::matlab {
namespace {

constexpr std::string_view xcorr_name = "matlab::xcorr";

// MATLAB's part of the full convolution of a with b along an axis.
signal::Span span_of(Mode shape, const Array& a, const Array& b, int axis) {
  const std::int64_t length = a.shape()[axis];
  const std::int64_t taps = b.shape()[axis];
  if (shape == Mode::same) return {axis, taps / 2, length};
  if (shape == Mode::valid) return {axis, taps - 1, std::max<std::int64_t>(length - taps + 1, 0)};
  return {axis, 0, std::max<std::int64_t>(length + taps - 1, 0)};
}

// MATLAB always sums directly. Here only a long filter does otherwise, as in `convolve`.
Array convolve_locally(std::string_view function, const Array& a, const Array& b,
                       const std::vector<signal::Span>& spans) {
  constexpr std::int64_t most_direct_taps = 1024;
  const Method method =
      std::min(a.size(), b.size()) <= most_direct_taps ? Method::direct : Method::automatic;
  return signal::convolve_spans(function, a, b, spans, signal::resolve_auto(method, a, b, spans));
}

Array convolve_axis(std::string_view function, const Array& a, const Array& b, Mode shape,
                    int axis) {
  return convolve_locally(function, a, b, {span_of(shape, a, b, axis)});
}

Array convolve_matrices(std::string_view function, const Array& a, const Array& b, Mode shape) {
  return convolve_locally(function, a, b, {span_of(shape, a, b, 0), span_of(shape, a, b, 1)});
}

Array check_matrix(std::string_view function, std::string_view argument, const Array& x) {
  const Array checked = check_signal(function, argument, x);
  return checked.ndim() == 1 ? expand_dims(checked, 0) : checked;
}

Array conjugated(const Array& x) { return is_complex(x.dtype()) ? conj(x) : x; }

// Each column over its norm, in a dtype's precision. Dividing by the peak first keeps the squares
// in range.
Array unit_columns(const Array& x, DType dtype) {
  const Array wide = signal::at_precision(x, float64);
  const Array bounded = wide / max(abs(wide), {.axis = 0, .keepdims = true});
  const Array norm = sqrt(sum(square(abs(bounded)), {.axis = 0, .keepdims = true}));
  return signal::at_precision(bounded / norm, dtype);
}

// Along the first axis of x and y, which broadcast on the others. `arrange` gives r its last shape.
Correlation correlate_columns(const Array& x, const Array& y, const XcorrOptions& options,
                              const std::function<Array(const Array&)>& arrange) {
  const std::int64_t x_length = x.shape()[0];
  const std::int64_t y_length = y.shape()[0];
  if (x_length == 0 || y_length == 0) core::fail(xcorr_name, "a signal is empty");
  const Scaling scaling = options.scaleopt;
  if (scaling != Scaling::none && x_length != y_length) {
    core::fail(xcorr_name, "scaleopt '{}' needs equal lengths, not {} and {}; pad the shorter",
               options.scaleopt.name(), x_length, y_length);
  }
  const std::int64_t n = std::max(x_length, y_length);
  const std::int64_t maxlag = options.maxlag.value_or(n - 1);
  if (maxlag < 0 || maxlag >= core::max_elements / 2) {
    core::fail(xcorr_name, "maxlag is {}, but must be at least 0 and under 2^57", maxlag);
  }

  const std::vector<Array> results = graph::formulas([&] {
    const DType scaled_type = core::inexact_type(signal::convolution_type(x.dtype(), y.dtype()));
    const auto prepared = [&](const Array& columns) {
      if (scaling == Scaling::none) return columns;
      const bool by_norms = scaling == Scaling::normalized || scaling == Scaling::coeff;
      return by_norms ? unit_columns(columns, scaled_type)
                      : signal::at_precision(columns, scaled_type);
    };
    Array r = signal::convolve_spans(xcorr_name, prepared(x), conjugated(flip(prepared(y), 0)),
                                     {{0, y_length - 1 - maxlag, 2 * maxlag + 1}});
    const Array lags = arange(-maxlag, maxlag + 1, {.device = r.device()});
    if (scaling == Scaling::biased) r = r / n;
    if (scaling == Scaling::unbiased) {
      Shape column(r.ndim(), 1);
      column[0] = lags.size();
      r = r / reshape(maximum(n - abs(lags), 1), column);
    }
    return std::vector<Array>{arrange(r), lags};
  });
  return {results[0], results[1]};
}

}  // namespace

Array conv(const Array& u, const Array& v, const ConvOptions& options) {
  constexpr std::string_view function = "matlab::conv";
  const Array first = check_vector(function, "u", u);
  const Array second = check_vector(function, "v", v);
  return oriented_like(convolve_axis(function, first, second, options.shape, 0), u);
}

Array conv2(const Array& A, const Array& B, const ConvOptions& options) {
  constexpr std::string_view function = "matlab::conv2";
  const Array first = check_matrix(function, "A", A);
  return convolve_matrices(function, first, check_matrix(function, "B", B), options.shape);
}

Array conv2(const Array& u, const Array& v, const Array& A, const ConvOptions& options) {
  constexpr std::string_view function = "matlab::conv2";
  const Array column = expand_dims(check_vector(function, "u", u), 1);
  const Array row = expand_dims(check_vector(function, "v", v), 0);
  const Array image = check_matrix(function, "A", A);
  const bool exact = !is_inexact(u.dtype()) && !is_inexact(v.dtype()) && !is_inexact(A.dtype());
  const DType dtype = signal::filter_type(A.dtype(), signal::filter_type(u.dtype(), v.dtype()));
  return graph::formula([&] {
    // The first pass works at the precision of all three.
    const Array taps = exact ? column : signal::at_precision(column, dtype);
    return convolve_axis(function, convolve_axis(function, image, taps, options.shape, 0), row,
                         options.shape, 1);
  });
}

Array xcorr2(const Array& A, const Array& B) {
  constexpr std::string_view function = "matlab::xcorr2";
  const Array first = check_matrix(function, "A", A);
  const Array second = check_matrix(function, "B", B);
  return graph::formula(
      [&] { return convolve_matrices(function, first, conjugated(flip(second)), Mode::full); });
}

Array xcorr2(const Array& A) { return xcorr2(A, A); }

Correlation xcorr(const Array& x, const Array& y, const XcorrOptions& options) {
  const Array first = check_vector(xcorr_name, "x, when y is given,", x);
  return correlate_columns(first, check_vector(xcorr_name, "y", y), options,
                           [&](const Array& r) { return oriented_like(r, x); });
}

Correlation xcorr(const Array& x, const XcorrOptions& options) {
  if (is_vector(x)) return xcorr(x, x, options);
  const Array columns = check_signal(xcorr_name, "x", x);
  return correlate_columns(
      expand_dims(columns, 2), expand_dims(columns, 1), options,
      [](const Array& r) { return reshape(r, {r.shape()[0], r.shape()[1] * r.shape()[2]}); });
}

}  // namespace cisoid::matlab
