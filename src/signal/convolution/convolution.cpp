#include "cisoid/convolution.hpp"

#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/fft/products.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/convolve.hpp"
#include "signal/convolution/methods.hpp"
#include "signal/convolution/modes.hpp"

namespace cisoid {
namespace {

using ops::Second;
using signal::Span;

// Integers go through the exact linear convolution, with a period of `a` repeated to wrap round.
Array circular_integers(std::string_view function, const Array& a, const Array& b,
                        const std::vector<Span>& spans, Second second) {
  std::vector<PadWidth> widths(a.ndim(), {0, 0});
  Array taps = b;
  for (const Span& span : spans) {
    if (second == Second::conjugated) {
      widths[span.axis].after = span.length - 1;
      taps = flip(taps, span.axis);
    } else {
      widths[span.axis].before = span.length - 1;
    }
  }
  const Array repeated = spans.empty() ? a : pad(a, widths, {.mode = PadMode::wrap});
  return signal::convolve_spans(function, repeated, taps, spans);
}

Array circular(std::string_view function, Array a, Array b, const Axes& given_axes, Second second) {
  const Device device = core::common_device(function, a, b);
  const int ndim = std::max(a.ndim(), b.ndim());
  std::vector<int> axes = core::check_axes(function, ndim, given_axes);
  std::ranges::sort(axes);
  while (a.ndim() < ndim) a = expand_dims(a, 0);
  while (b.ndim() < ndim) b = expand_dims(b, 0);

  std::vector<Span> spans;
  std::vector<ops::Period> periods;
  for (const int axis : axes) {
    const std::int64_t n = a.shape()[axis];
    if (b.shape()[axis] != n) {
      core::fail(function, "shapes {} and {} differ on axis {}; pad the shorter, or set axes",
                 core::format_shape(a.shape()), core::format_shape(b.shape()), axis);
    }
    if (n == 1) continue;
    spans.push_back({axis, n - 1, n});
    periods.push_back({axis, n});
  }
  const Shape shape = signal::result_shape(function, a, b, spans);
  const DType dtype = signal::convolution_type(a.dtype(), b.dtype());

  return graph::formula([&] {
    if (core::element_count(shape) == 0) return graph::constant(0, dtype, shape, device);
    const Array x = a.to(device);
    const Array y = b.to(device);
    if (dtype == int64) return circular_integers(function, x, y, spans, second);
    return ops::multiply_spectra(signal::at_precision(x, dtype), signal::at_precision(y, dtype),
                                 periods, second);
  });
}

Array convolve_axes(std::string_view function, const Array& in1, const Array& in2,
                    const FftconvolveOptions& options) {
  signal::check_equal_dimensions(function, in1, in2);
  std::vector<int> axes = core::check_axes(function, in1.ndim(), options.axes);
  if (axes.empty() && options.axes.has_value()) {
    core::fail(function, "axes is empty; name at least one, or leave it out for all");
  }
  const DType dtype = result_type(core::inexact_type(in1.dtype()), core::inexact_type(in2.dtype()));
  if (in1.size() == 0 || in2.size() == 0) {
    return empty({0}, {dtype, core::common_device(function, in1, in2)});
  }

  std::ranges::sort(axes);
  std::vector<Span> spans;
  std::vector<int> summed;  // On the other axes one operand has one sample, and only scales.
  for (const int axis : axes) {
    spans.push_back(signal::mode_span(options.mode, axis, in1.shape()[axis], in2.shape()[axis]));
    if (in1.shape()[axis] > 1 && in2.shape()[axis] > 1) summed.push_back(axis);
  }
  if (options.mode == Mode::valid) signal::check_nested(function, in1, in2, summed);
  if (summed.empty() || (is_inexact(in1.dtype()) && is_inexact(in2.dtype()))) {
    return signal::convolve_spans(function, in1, in2, spans);
  }
  return graph::formula([&] {
    return signal::convolve_spans(function, signal::at_precision(in1, dtype),
                                  signal::at_precision(in2, dtype), spans);
  });
}

}  // namespace

Array convolve(const Array& in1, const Array& in2, const ConvolveOptions& options) {
  const std::vector<Span> spans = signal::check_linear("convolve", in1, in2, options.mode);
  return signal::convolve_spans("convolve", in1, in2, spans,
                                signal::resolve_auto(options.method, in1, in2, spans));
}

Array correlate(const Array& in1, const Array& in2, const ConvolveOptions& options) {
  const std::vector<Span> spans = signal::check_linear("correlate", in1, in2, options.mode);
  const Method method = signal::resolve_auto(options.method, in1, in2, spans);
  if (!is_complex(in2.dtype()))
    return signal::convolve_spans("correlate", in1, flip(in2), spans, method);
  const Device device = core::common_device("correlate", in1, in2);
  return graph::formula([&] {
    return signal::convolve_spans("correlate", in1, conj(flip(in2.to(device))), spans, method);
  });
}

Array fftconvolve(const Array& in1, const Array& in2, const FftconvolveOptions& options) {
  return convolve_axes("fftconvolve", in1, in2, options);
}

Array oaconvolve(const Array& in1, const Array& in2, const FftconvolveOptions& options) {
  return convolve_axes("oaconvolve", in1, in2, options);
}

Array correlation_lags(Count in1_len, Count in2_len, const LagsOptions& options) {
  core::check_length("correlation_lags", "in1_len", in1_len);
  core::check_length("correlation_lags", "in2_len", in2_len);
  const Span span = signal::mode_span(options.mode, 0, in1_len, in2_len);
  core::check_shape("correlation_lags", {span.length});
  const std::int64_t first = span.start - (in2_len - 1);
  return arange(first, first + span.length, {.device = options.device});
}

Array circular_convolve(const Array& in1, const Array& in2, const CircularOptions& options) {
  return circular("circular_convolve", in1, in2, options.axes, Second::as_is);
}

Array circular_correlate(const Array& in1, const Array& in2, const CircularOptions& options) {
  return circular("circular_correlate", in1, in2, options.axes, Second::conjugated);
}

}  // namespace cisoid
