#include "cisoid/hilbert.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/nodes.hpp"
#include "graph/run/recipe.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"
#include "signal/common/pairs.hpp"
#include "signal/common/tables.hpp"

namespace cisoid {
namespace {

// Keep DC and Nyquist, double the positive frequencies, drop the negative ones. The inverse
// transform's 1 / n rides along.
Array analytic_by_mask(const Array& x, int axis) {
  const std::int64_t n = x.shape()[axis];
  const Array k = ops::along(ops::positions(n, x.device()), axis, x.ndim());
  const Array once = full({}, 1.0 / static_cast<double>(n), {x.dtype(), x.device()});
  const Array gain =
      where(k > n / 2, 0, where(k == 0 || k == (n % 2 == 0 ? n / 2 : 0), once, once + once));
  return ifft(fft(x, {.axis = axis}) * gain, {.axis = axis, .norm = Norm::forward});
}

// Turning every bin by a quarter makes DC and Nyquist imaginary, so that irfft drops them.
Array analytic_by_real_transforms(const Array& x, int axis) {
  const std::int64_t n = x.shape()[axis];
  const std::complex<double> turn(0, -1 / static_cast<double>(n));
  return make_complex(x, irfft(rfft(x, {.axis = axis}) * turn, {n, axis, Norm::forward}));
}

// exp(i phase) by Taylor's series, which is several times as quick as cos and sin: those must
// first reduce any angle.
Array phasor_within_a_quarter_turn(const Array& phase) {
  const int degree = phase.dtype() == float32 ? 14 : 22;
  const Array square = phase * phase;
  const auto series = [&](int highest) {
    const auto term = [](int power) { return (power % 4 < 2 ? 1 : -1) / std::tgamma(power + 1); };
    Array sum = square * term(highest) + term(highest - 2);
    for (int power = highest - 4; power >= 0; power -= 2) sum = sum * square + term(power);
    return sum;
  };
  return make_complex(series(degree), series(degree - 1) * phase);
}

// The spectrum of the odd taps of a Hilbert filter of length 2 m, over m.
Array odd_taps_spectrum(std::int64_t m, DType dtype, Device device) {
  const auto formula = [&](DType real_type, Device where_to) {
    const Array k = ops::positions(m, where_to);
    const double scale = 1 / static_cast<double>(m);
    const Array phase = astype(2 * k - m, real_type) * (std::numbers::pi / 2 * scale);
    return where(k == 0, 0, phasor_within_a_quarter_turn(phase) * scale);
  };
  // Reading a longer table would cost more than computing it in the kernel.
  if (m > 1 << 20) return formula(dtype, device);
  return signal::cached_table(core::Key(std::string_view("hilbert"), m), dtype, device, [&] {
    return astype(formula(float64, Device::cpu()), core::complex_type(dtype)).to(device);
  });
}

// At an even length the Hilbert filter's even taps are zero. So the odd samples give the even
// outputs and the even samples the odd ones, through one real filter. They go through it together,
// as the parts of a complex signal of half the length.
Array analytic_by_pairs(const Array& x, int axis) {
  const std::int64_t m = x.shape()[axis] / 2;
  const Array odd = signal::alternate(x, axis, 1);
  const Array before =
      signal::excerpt(odd, {{axis, -1, m}}) + signal::excerpt(odd, {{axis, m - 1, m}});
  const Array pairs = make_complex(before, signal::alternate(x, axis, 0));
  const Array filter = ops::along(odd_taps_spectrum(m, x.dtype(), x.device()), axis, x.ndim());
  const Array filtered =
      ifft(fft(pairs, {.axis = axis}) * filter, {.axis = axis, .norm = Norm::forward});
  return make_complex(x, signal::interleaved_parts(filtered, axis));
}

}  // namespace

Array hilbert(const Array& x, const HilbertOptions& options) {
  core::check_real("hilbert", x);
  const int axis = core::check_axis("hilbert", x, options.axis);
  const std::int64_t n = core::check_length("hilbert", "N", options.N.value_or(x.shape()[axis]));
  Shape shape = x.shape();
  shape[axis] = n;
  core::check_shape("hilbert", shape);

  return graph::formula_traced_once(core::Key(std::string_view("hilbert"), axis, n), x, [&] {
    const Array samples =
        signal::excerpt(signal::at_precision(x, core::inexact_type(x.dtype())), {{axis, 0, n}});
    if (graph::transforms_real(x.device(), samples.dtype(), n)) {
      return analytic_by_real_transforms(samples, axis);
    }
    return n % 2 == 0 ? analytic_by_pairs(samples, axis) : analytic_by_mask(samples, axis);
  });
}

}  // namespace cisoid
