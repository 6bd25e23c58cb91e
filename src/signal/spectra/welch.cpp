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
  const Segments segments(
      {function, options, x.shape()[axis], signal::filter_type(x.dtype(), float32)}, x);

  const auto body = [](const Segments& segments, int axis, const Array& x) {
    const Array rows = moveaxis(x, axis, -1);
    const Average average = segments.options().average;
    const Array powers = segments.folded(
        average == Average::mean ? segments.mean_powers(rows)
                                 : averaged(squared_magnitude(segments.spectra(rows)), average));
    return astype(moveaxis(powers, -1, axis), core::real_type(segments.dtype()));
  };
  return {segments.frequencies(), segments.compute(body, axis, x)};
}

enum class Joint { cross_spectrum, coherence };

// From two signals' rows, in double precision.
Array joined(const Segments& segments, Joint joint, const Array& x, const Array& y) {
  const std::int64_t length = std::max(x.shape().back(), y.shape().back());
  const Array X = segments.spectra(ops::extend(x, x.ndim() - 1, length));
  const Array Y = segments.spectra(ops::extend(y, y.ndim() - 1, length));
  const Array cross = averaged(conj(X) * Y, segments.options().average);
  if (joint == Joint::cross_spectrum) return segments.folded(cross);
  // A signal's own power leaves out the padding that matches it to a longer one.
  const auto power = [&](const Array& spectra, const Array& own) {
    const Slice whole{0, std::max<std::int64_t>(segments.count(own.shape().back()), 1)};
    return averaged(squared_magnitude(slice(spectra, whole, -2)));
  };
  const Array magnitude = abs(cross);
  return magnitude / power(X, x) * (magnitude / power(Y, y));
}

Spectrum joint_spectrum(std::string_view function, Joint joint, const Array& x, const Array& y,
                        const WelchOptions& options) {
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
  const Segments segments({function, options, longer, signal::filter_type(x.dtype(), y.dtype())},
                          x);

  const auto body = [](const Segments& segments, Joint joint, const Array& x, const Array& y) {
    const Array values = moveaxis(joined(segments, joint, x, y), -1, segments.options().axis);
    return copy(signal::at_precision(values, segments.dtype()));
  };
  return {segments.frequencies(), segments.compute(body, joint, x_rows, y_rows)};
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
  return joint_spectrum("csd", Joint::cross_spectrum, x, y, options);
}

Spectrum coherence(const Array& x, const Array& y, const CoherenceOptions& options) {
  return joint_spectrum("coherence", Joint::coherence, x, y,
                        {.fs = options.fs,
                         .window = options.window,
                         .nperseg = options.nperseg,
                         .noverlap = options.noverlap,
                         .nfft = options.nfft,
                         .detrend = options.detrend,
                         .axis = options.axis});
}

}  // namespace cisoid
