#include "cisoid/hilbert.hpp"

#include <complex>

#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "signal/common/operands.hpp"

namespace cisoid {

Array hilbert(const Array& x, const HilbertOptions& options) {
  core::check_real("hilbert", x);
  const int axis = core::check_axis("hilbert", x, options.axis);
  const std::int64_t n = core::check_length("hilbert", "N", options.N.value_or(x.shape()[axis]));
  Shape shape = x.shape();
  shape[axis] = n;
  core::check_shape("hilbert", shape);

  const auto analytic = [](const signal::Span& span, const Array& input) {
    const Array x =
        signal::excerpt(signal::at_precision(input, core::inexact_type(input.dtype())), {span});
    // x + i H{x}, where H turns each bin by -i. That makes DC and Nyquist imaginary, so irfft drops
    // them. Its 1 / n rides along.
    const std::complex<double> turn(0, -1 / static_cast<double>(span.length));
    const Array bins = rfft(x, {.axis = span.axis}) * turn;
    return make_complex(x, irfft(bins, {span.length, span.axis, Norm::forward}));
  };
  return graph::prepared(analytic, signal::Span{axis, 0, n}, x);
}

}  // namespace cisoid
