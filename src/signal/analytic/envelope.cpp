#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/hilbert.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/resample.hpp"
#include "core/check.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"

namespace cisoid {
namespace {

struct Band {
  std::int64_t start;
  std::int64_t stop;
};

Band check_band(const BinRange& bins, std::int64_t n) {
  const Band whole{-(n / 2), (n + 1) / 2};
  const Band band{bins.start.value_or(whole.start), bins.stop.value_or(whole.stop)};
  if (band.start < whole.start || band.start >= band.stop || band.stop > whole.stop) {
    core::fail("envelope", "bp_in is ({}, {}), but for {} samples it must rise within ({}, {})",
               band.start, band.stop, n, whole.start, whole.stop);
  }
  return band;
}

// The band moved to start at bin 0, which leaves its magnitude as it was, in n_out samples.
Array baseband(const Array& rows, Band band, std::int64_t n_out) {
  const std::int64_t n = rows.shape().back();
  const Array f =
      ops::positions(std::min(band.stop - band.start, n_out), rows.device()) + band.start;
  const Array spectrum = fft(rows, {.norm = Norm::forward});
  Array bins = band.start >= 0 ? slice(spectrum, {band.start, band.start + f.size()})
                               : ops::select(spectrum, where(f < 0, f + n, f), rows.ndim() - 1);
  if (!is_complex(rows.dtype())) bins = bins * where(2 * f == -n, 1, 1 + sign(f));
  return ifft(bins, {.n = n_out, .norm = Norm::forward});
}

Array residual_of(const Array& rows, Band band, Residual kept, std::int64_t n_out) {
  const std::int64_t n = rows.shape().back();
  const Array k = ops::positions(n, rows.device());
  Array f = where(2 * k < n, k, k - n);
  // A real signal's negative frequencies go with their mirror images. Nyquist has none.
  if (!is_complex(rows.dtype())) f = where(2 * k == n, f, abs(f));
  const Array is_kept = kept == Residual::all ? f < band.start || f >= band.stop : f < band.start;
  return resample(rows, n_out, {.axis = -1, .window = is_kept});
}

}  // namespace

Array envelope(const Array& z, const EnvelopeOptions& options) {
  const int axis = core::check_axis("envelope", z, options.axis);
  const std::int64_t n = core::check_length("envelope", "the length of z", z.shape()[axis]);
  const std::int64_t n_out = core::check_length("envelope", "n_out", options.n_out.value_or(n));
  const Band band = check_band(options.bp_in, n);

  return graph::formula([&] {
    const Array rows = moveaxis(z, axis, -1);
    const Array y = baseband(rows, band, n_out);
    const Array magnitude =
        moveaxis(options.squared ? square(real(y)) + square(imag(y)) : abs(y), -1, axis);
    if (!options.residual) return magnitude;
    return stack(
        {magnitude, moveaxis(residual_of(rows, band, *options.residual, n_out), -1, axis)});
  });
}

}  // namespace cisoid
