// Griffin and Lim's least-squares inverse: each segment is windowed again, the segments are added
// up, and each sample is divided by the sum of the squared windows over it.
#include <algorithm>
#include <exception>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/spectra.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "design/windows.hpp"
#include "graph/trace/formula.hpp"
#include "signal/common/operands.hpp"
#include "signal/spectra/overlap_add.hpp"
#include "signal/spectra/segments.hpp"

namespace cisoid {
namespace {

// A sample whose squared windows sum to no more than this is lost. The figure is SciPy's.
constexpr double least_coverage = 1e-10;

Array coverage(const Array& window, std::int64_t count, std::int64_t hop) {
  return signal::overlap_add_copies("istft", square(window), count, hop);
}

void check_invertible(const signal::Taper& taper, std::int64_t count, std::int64_t hop,
                      std::int64_t margin, const IstftOptions& options) {
  const auto is_covered = [&] {
    const Array window = taper.values();
    // Between the ends, the sums repeat. A gap of one sample shows as well as a longer one.
    const std::int64_t step = std::min(hop, window.size() + 1);
    const std::int64_t enough = std::min(count, core::ceil_div(window.size(), step) + 1);
    const Slice kept{margin, window.size() + (enough - 1) * step - margin};
    return all(signal::joined(coverage(window, enough, step), kept) > least_coverage);
  };
  const std::string message = fmt::format(
      "istft: NOLA condition failed, STFT may not be invertible: the windows are all zero at some "
      "samples; use more overlap{} or another window",
      options.boundary ? "" : ", a boundary");

  const Array* given = std::get_if<Array>(&options.window);
  if (given != nullptr && core::is_traced(*given)) {
    graph::require(is_covered(), std::make_exception_ptr(std::invalid_argument(message)));
    return;
  }
  {
    const graph::Untraced untraced;
    if (graph::formula(is_covered).item<bool>()) return;
  }
  if (!options.warn) throw std::invalid_argument(message);
  options.warn(message);
}

}  // namespace

TimeSeries istft(const Array& Zxx, const IstftOptions& options) {
  constexpr std::string_view function = "istft";
  if (Zxx.ndim() < 2 || Zxx.size() == 0) {
    core::fail(function, "Zxx has shape {}, but must have frequencies and times, and not be empty",
               core::format_shape(Zxx.shape()));
  }
  const int time_axis = core::check_axis(function, Zxx, options.time_axis);
  const int freq_axis = core::check_axis(function, Zxx, options.freq_axis);
  if (time_axis == freq_axis) {
    core::fail(function, "time_axis and freq_axis are both axis {}, but must differ", time_axis);
  }
  design::check_positive(function, "fs", options.fs);
  const std::int64_t count = Zxx.shape()[time_axis];
  const std::int64_t bins = Zxx.shape()[freq_axis];
  if (options.input_onesided && bins == 1 && options.nperseg != 1 &&
      !(options.nperseg && options.nfft)) {
    core::fail(function, "Zxx has one frequency, which implies no length; give nperseg and nfft");
  }
  const std::int64_t implied = options.input_onesided ? 2 * (bins - 1) : bins;
  const std::int64_t nperseg =
      core::check_length(function, "nperseg", options.nperseg.value_or(implied));
  const bool is_odd = options.input_onesided && nperseg == implied + 1;
  const std::int64_t nfft =
      signal::check_nfft(function, nperseg, options.nfft.value_or(is_odd ? nperseg : implied));
  const std::int64_t hop =
      signal::check_hop(function, nperseg, options.noverlap.value_or(nperseg / 2));
  core::check_shape(function, {count, hop});
  const std::int64_t margin = options.boundary ? nperseg / 2 : 0;
  const signal::Taper taper(function, options.window, nperseg, Zxx);
  check_invertible(taper, count, hop, margin, options);

  const int axis = freq_axis < time_axis ? time_axis - 1 : time_axis;
  const std::int64_t length = nperseg + (count - 1) * hop - 2 * margin;
  const std::vector<Array> results = graph::formulas([&] {
    const DType precision = core::real_type(core::inexact_type(Zxx.dtype()));
    const Array window = taper.weights(precision);
    const Array scale = taper.amplitude_scale(
        options.scaling == StftScaling::psd ? Scaling::density : Scaling::spectrum, options.fs);
    const Array weight = coverage(window, count, hop);

    const Array spectra = moveaxis(moveaxis(Zxx, freq_axis, -1), axis, -2);
    const Array segments =
        slice((options.input_onesided ? irfft : ifft)(spectra, {.n = nfft}), {0, nperseg});
    const Array blocks = signal::overlap_add(function, segments * window, hop) /
                         (where(weight > least_coverage, weight, 1) * astype(scale, precision));
    return std::vector<Array>{arange(length, {float64, Zxx.device()}) / options.fs, blocks};
  });
  return {results[0], moveaxis(signal::joined(results[1], {margin, margin + length}), -1, axis)};
}

}  // namespace cisoid
