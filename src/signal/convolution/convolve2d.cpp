// Convolution and correlation of images, whose boundary is a padding of the first operand.
#include <algorithm>
#include <cmath>

#include "cisoid/convolution.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "ops/fft/products.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"
#include "signal/convolution/convolve.hpp"
#include "signal/convolution/methods.hpp"
#include "signal/convolution/modes.hpp"

namespace cisoid {
namespace {

using ops::Second;
using signal::Span;

// The fill value, as a number that the result's type holds.
Scalar check_fill(std::string_view function, const Scalar& fill, DType dtype) {
  if (is_complex(dtype) || !is_inexact(fill.dtype())) return fill;
  const double value = fill.value().real();
  const bool is_whole = value == std::rint(value) && std::abs(value) < 0x1p63;
  if (fill.value().imag() != 0 || (dtype == int64 && !is_whole)) {
    core::fail(function,
               "fillvalue is {}{:+}i, which a result of {} cannot hold; convert in1 with astype",
               value, fill.value().imag(), name(dtype));
  }
  return dtype == int64 ? Scalar(static_cast<std::int64_t>(value)) : Scalar(value);
}

// The image in a type that holds its fill value too.
Array widened(const Array& image, DType dtype) {
  return image.dtype() == dtype || (dtype == int64 && image.dtype() == uint64)
             ? image
             : astype(image, dtype);
}

// Pads the image as far as the spans' outputs reach, and moves the spans to match.
Array with_boundary(const Array& image, const Array& taps, std::vector<Span>& spans,
                    Boundary boundary, const Scalar& fill) {
  if (boundary == Boundary::fill && fill.value() == 0.0) return image;
  std::vector<PadWidth> widths;
  for (Span& span : spans) {
    const std::int64_t before = taps.shape()[span.axis] - 1 - span.start;
    widths.push_back({before, span.start + span.length - image.shape()[span.axis]});
    span.start += before;
  }
  if (boundary == Boundary::fill) {
    const DType dtype = signal::convolution_type(image.dtype(), taps.dtype());
    return pad(widened(image, dtype), widths, {.constant_values = fill});
  }
  const bool wraps = boundary == Boundary::wrap || boundary == Boundary::circular;
  return pad(image, widths, {.mode = wraps ? PadMode::wrap : PadMode::symmetric});
}

Array filter_image(std::string_view function, const Array& in1, const Array& in2,
                   const Convolve2dOptions& options, Second second) {
  if (in1.ndim() != 2 || in2.ndim() != 2) {
    core::fail(function, "in1 has shape {} and in2 has shape {}, but both must be 2-D",
               core::format_shape(in1.shape()), core::format_shape(in2.shape()));
  }
  std::vector<Span> spans = signal::check_linear(function, in1, in2, options.mode);
  if (second == Second::conjugated && options.mode == Mode::same) {
    for (Span& span : spans) span.start = in2.shape()[span.axis] / 2;
  }
  const Device device = core::common_device(function, in1, in2);
  const DType dtype = signal::convolution_type(in1.dtype(), in2.dtype());
  const Scalar fill =
      options.boundary == Boundary::fill ? check_fill(function, options.fillvalue, dtype) : 0;
  if (dtype == int64) ops::check_scalar(function, fill, in1.dtype() == uint64 ? uint64 : int64);

  // This is no formula, since each row of taps would compute the boundary again.
  Array taps = in2.to(device);
  if (second == Second::conjugated) taps = is_complex(taps.dtype()) ? conj(flip(taps)) : flip(taps);
  Array image = in1.to(device);
  if (options.mode != Mode::valid)
    image = with_boundary(image, taps, spans, options.boundary, fill);
  return signal::convolve_spans(function, image, taps, spans,
                                signal::resolve_auto(options.method, image, taps, spans));
}

}  // namespace

Array convolve2d(const Array& in1, const Array& in2, const Convolve2dOptions& options) {
  return filter_image("convolve2d", in1, in2, options, Second::as_is);
}

Array correlate2d(const Array& in1, const Array& in2, const Convolve2dOptions& options) {
  return filter_image("correlate2d", in1, in2, options, Second::conjugated);
}

}  // namespace cisoid
