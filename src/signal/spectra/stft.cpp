// The spectrum of each of a signal's segments.
#include <algorithm>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/spectra.hpp"
#include "cisoid/warning.hpp"
#include "core/check.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"
#include "signal/spectra/segments.hpp"

namespace cisoid {
namespace {

using signal::Segments;

TimeFrequency empty_result(const Array& x) {
  const auto none = [&] { return zeros_like(x, {.dtype = float64}); };
  return {none(), none(), none()};
}

void warn_of_two_sides(std::string_view function, const Array& x, bool return_onesided) {
  if (!return_onesided || !is_complex(x.dtype())) return;
  warn({fmt::format("{}: the input is complex, switching to return_onesided=False", function)});
}

// `values` is (..., segments, bins). It is turned by a view, since storing it in the result's order
// would scatter each transform's writes.
TimeFrequency arranged(const Segments& segments, const Array& values, int axis, double fs,
                       double first_centre) {
  const Array t = graph::formula([&] {
    const Array k = arange(values.shape()[values.ndim() - 2], {float64, values.device()});
    return (k * segments.hop() + first_centre) / fs;
  });
  return {segments.frequencies(), t, moveaxis(values, -1, axis)};
}

Array extended(const Array& rows, StftBoundary boundary, std::int64_t width) {
  std::vector<PadWidth> widths(rows.ndim(), {0, 0});
  widths.back() = {width, width};
  const auto by = [&](PadMode mode) { return pad(rows, widths, {mode}); };
  switch (boundary) {
    case StftBoundary::even: return by(PadMode::reflect);
    case StftBoundary::odd: return 2 * by(PadMode::edge) - by(PadMode::reflect);
    case StftBoundary::constant: return by(PadMode::edge);
    case StftBoundary::zeros: break;
  }
  return by(PadMode::constant);
}

}  // namespace

TimeFrequency spectrogram(const Array& x, const SpectrogramOptions& options) {
  constexpr std::string_view function = "spectrogram";
  const int axis = core::check_axis(function, x, options.axis);
  if (x.size() == 0) return empty_result(x);
  const WelchOptions common{
      options.fs,   options.window,  options.nperseg,         options.noverlap,
      options.nfft, options.detrend, options.return_onesided, options.scaling,
      axis};
  const Segments segments(
      {function, common, x.shape()[axis], signal::filter_type(x.dtype(), float32), 8}, x);
  warn_of_two_sides(function, x, options.return_onesided);

  const auto body = [](const Segments& segments, SpectrogramMode mode, const Array& rows) {
    const Array Z = segments.spectra(rows);
    switch (mode) {
      case SpectrogramMode::psd: return segments.folded(signal::squared_magnitude(Z));
      case SpectrogramMode::complex: return Z;
      case SpectrogramMode::magnitude: return abs(Z);
      default: break;
    }
    // At DC and Nyquist, rounding would otherwise choose between pi and -pi.
    const Array phase =
        angle(segments.is_onesided() ? where(segments.is_doubled(), Z, real(Z)) : Z);
    return mode == SpectrogramMode::phase ? unwrap(phase) : phase;
  };
  const Array values = segments.compute(body, options.mode, moveaxis(x, axis, -1));
  return arranged(segments, values, axis, options.fs, static_cast<double>(segments.nperseg()) / 2);
}

TimeFrequency stft(const Array& x, const StftOptions& options) {
  constexpr std::string_view function = "stft";
  const int axis = core::check_axis(function, x, options.axis);
  if (x.size() == 0) return empty_result(x);
  const Scaling scaling =
      options.scaling == StftScaling::psd ? Scaling::density : Scaling::spectrum;
  const WelchOptions common{
      options.fs,   options.window,  options.nperseg,         options.noverlap,
      options.nfft, options.detrend, options.return_onesided, scaling,
      axis};
  const Segments segments(
      {function, common, x.shape()[axis], signal::filter_type(x.dtype(), float32)}, x);
  warn_of_two_sides(function, x, options.return_onesided);

  struct Ends {
    std::optional<Choice<StftBoundary>> boundary;
    bool padded;
  };
  const auto body = [](const Segments& segments, const Ends& ends, const Array& signals) {
    const std::int64_t nperseg = segments.nperseg();
    Array rows = segments.samples(signals);
    if (ends.boundary) rows = extended(rows, *ends.boundary, nperseg / 2);
    if (ends.padded) {
      const std::int64_t length = rows.shape().back();
      const std::int64_t hop = segments.hop();
      const std::int64_t missing = (hop - (length - nperseg) % hop) % hop;
      rows = ops::extend(rows, rows.ndim() - 1, length + missing % nperseg);
    }
    return segments.spectra(rows);
  };
  const Array values =
      segments.compute(body, Ends{options.boundary, options.padded}, moveaxis(x, axis, -1));
  return arranged(segments, values, axis, options.fs,
                  options.boundary ? 0 : static_cast<double>(segments.nperseg()) / 2);
}

}  // namespace cisoid
