// Spectra that are averaged over a signal's segments.
#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/quantiles.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/spectra.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "ops/axes.hpp"
#include "measure/inputs.hpp"
#include "signal/common/operands.hpp"
#include "signal/spectra/segments.hpp"

namespace cisoid {
namespace {

using signal::Segments;
using signal::squared_magnitude;

// The expected median of n exponential variables with a mean of 1, where an even n counts as one
// fewer: that of the middle one in order.
double median_bias(std::int64_t n) {
  const std::int64_t odd = n - 1 + n % 2;
  double bias = 0;
  for (std::int64_t k = odd; k > odd / 2; --k) bias += 1 / static_cast<double>(k);
  return bias;
}

// From (..., segments, bins) to (..., bins), in double precision.
Array averaged(const Array& products, Average average = Average::mean) {
  const DType wide = is_complex(products.dtype()) ? complex128 : float64;
  const std::int64_t count = products.shape()[products.ndim() - 2];
  if (count == 1) return astype(squeeze(products, -2), wide);
  if (average == Average::mean) return mean(products, {.axis = -2, .dtype = wide});
  const auto middle = [](const Array& part) { return median(part, {.axis = -2}); };
  const Array biased = wide == float64
                           ? middle(products)
                           : make_complex(middle(real(products)), middle(imag(products)));
  return astype(biased, wide) / median_bias(count);
}

Spectrum empty_spectrum(const Shape& shape, Device device) {
  return {zeros(shape, {float64, device}), zeros(shape, {float64, device})};
}

Spectrum power_spectrum(std::string_view function, const Array& x, const WelchOptions& options) {
  const int axis = core::check_axis(function, x, options.axis);
  if (x.size() == 0) return empty_spectrum(x.shape(), x.device());
  const DType dtype = signal::filter_type(x.dtype(), float32);
  const Segments segments(function, options, x, x.shape()[axis], dtype);

  const Array values = segments.compute(core::Key(std::string_view("welch")), x, [&] {
    const Array rows = moveaxis(x, axis, -1);
    const Array powers =
        segments.folded(options.average == Average::mean
                            ? segments.mean_powers(rows)
                            : averaged(squared_magnitude(segments.spectra(rows)), options.average));
    return astype(moveaxis(powers, -1, axis), core::real_type(dtype));
  });
  return {segments.frequencies(), values};
}

using Combine = std::function<Array(const Segments&, const Array& X, const Array& Y)>;

// A spectrum from those of two signals' segments. `combine` gives it in double precision.
Spectrum joint_spectrum(std::string_view function, const Array& x, const Array& y,
                        const WelchOptions& options, const Combine& combine) {
  core::check_same_device(function, x, y);
  const Array x_rows = moveaxis(x, core::check_axis(function, x, options.axis), -1);
  const Array y_rows = moveaxis(y, core::check_axis(function, y, options.axis), -1);
  const auto others = [](const Array& rows) {
    return Shape(rows.shape().begin(), rows.shape().end() - 1);
  };
  Shape shape = core::check_broadcast(function, others(x_rows), others(y_rows));
  const auto [shorter, longer] = std::minmax(x_rows.shape().back(), y_rows.shape().back());
  if (x.size() == 0 || y.size() == 0) {
    const int axis = core::check_axis(function, static_cast<int>(shape.size()) + 1, options.axis);
    shape.insert(shape.begin() + axis, shorter);
    return empty_spectrum(shape, x.device());
  }
  const DType dtype = signal::filter_type(x.dtype(), y.dtype());
  const Segments segments(function, options, x, longer, dtype);

  const Array values = segments.compute([&, length = longer] {
    const auto spectra = [&](const Array& rows) {
      return segments.spectra(ops::extend(rows, rows.ndim() - 1, length));
    };
    const Array X = spectra(x_rows);
    const Array joint = combine(segments, X, spectra(y_rows));
    return astype(moveaxis(joint, -1, options.axis),
                  is_complex(joint.dtype()) ? core::complex_type(dtype) : core::real_type(dtype));
  });
  return {segments.frequencies(), values};
}

}  // namespace

Spectrum welch(const Array& x, const WelchOptions& options) {
  return power_spectrum("welch", x, options);
}

Spectrum periodogram(const Array& x, const PeriodogramOptions& options) {
  const int axis = core::check_axis("periodogram", x, options.axis);
  if (options.nfft) core::check_length("periodogram", "nfft", *options.nfft);
  const Array used = x.size() == 0 ? x : slice(x, {0, options.nfft}, axis);
  return power_spectrum("periodogram", used,
                        {options.fs, options.window, used.shape()[axis], 0, options.nfft,
                         options.detrend, options.return_onesided, options.scaling, axis});
}

Spectrum csd(const Array& x, const Array& y, const WelchOptions& options) {
  const auto combine = [&](const Segments& segments, const Array& X, const Array& Y) {
    return segments.folded(averaged(conj(X) * Y, options.average));
  };
  return joint_spectrum("csd", x, y, options, combine);
}

Spectrum coherence(const Array& x, const Array& y, const CoherenceOptions& options) {
  const auto combine = [&](const Segments& segments, const Array& X, const Array& Y) {
    // A signal's own power leaves out the padding that matches it to a longer one.
    const auto power = [&](const Array& spectra, const Array& own) {
      const std::int64_t count =
          segments.count(own.shape()[core::check_axis("coherence", own, options.axis)]);
      const Slice whole{0, std::max<std::int64_t>(count, 1)};
      return averaged(squared_magnitude(slice(spectra, whole, -2)));
    };
    const Array cross = abs(averaged(conj(X) * Y));
    return cross / power(X, x) * (cross / power(Y, y));
  };
  return joint_spectrum("coherence", x, y,
                        {.fs = options.fs,
                         .window = options.window,
                         .nperseg = options.nperseg,
                         .noverlap = options.noverlap,
                         .nfft = options.nfft,
                         .detrend = options.detrend,
                         .axis = options.axis},
                        combine);
}

}  // namespace cisoid
