#include "cisoid/resample.hpp"

#include <algorithm>
#include <numeric>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "design/windows.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "signal/common/operands.hpp"
#include "signal/resampling/extension.hpp"
#include "signal/resampling/polyphase.hpp"
#include "signal/resampling/resampling_filter.hpp"

namespace cisoid {
namespace {

void check_weights(const Array& x, std::int64_t n, const Array& weights) {
  if (weights.shape() != Shape{n}) {
    core::fail("resample", "the window must have one weight for each of {} bins, but has shape {}",
               n, core::format_shape(weights.shape()));
  }
  core::check_can_join("resample", x, weights);
}

// resample's weight for each of n bins, in fft's order and x's precision.
Array bin_weights(const Array& x, std::int64_t n, const std::variant<Window, Array>& window) {
  const DType dtype = core::real_type(core::complex_type(x.dtype()));
  if (const Array* given = std::get_if<Array>(&window)) {
    return signal::at_precision(given->to(x.device()), dtype);
  }
  const auto& named = std::get<Window>(window);
  const core::Key key(std::string_view("resample"), n, named);
  return signal::cached_taps(key, dtype, x.device(), [&] {
    std::vector<double> weights = design::window_values("resample", named, n, false);
    std::ranges::rotate(weights, weights.end() - n / 2);
    return weights;
  });
}

// The spectrum, on the last axis, with one bin multiplied by a factor.
Array scale_bin(const Array& spectrum, std::int64_t bin, double factor) {
  const Array bins = arange(spectrum.shape().back(), {.device = spectrum.device()});
  return where(bins == bin, spectrum * factor, spectrum);
}

// Where the shorter length is even, its Nyquist bin stands for two bins of the longer one: they are
// summed on the way down, and share it equally on the way up.

Array resample_real(const Array& rows, std::int64_t num, const std::optional<Array>& weights) {
  const std::int64_t n = rows.shape().back();
  const std::int64_t shorter = std::min(n, num);
  const Slice kept{0, shorter / 2 + 1};
  Array spectrum = slice(rfft(rows, {.norm = Norm::forward}), kept);
  if (weights) spectrum = spectrum * ((*weights + roll(flip(*weights), 1)) * 0.5)[kept];
  if (shorter % 2 == 0 && n != num) spectrum = scale_bin(spectrum, shorter / 2, num < n ? 2 : 0.5);
  return irfft(spectrum, {.n = num, .norm = Norm::forward});
}

Array resample_spectrum(Array spectrum, std::int64_t num, const std::optional<Array>& weights) {
  const std::int64_t n = spectrum.shape().back();
  const std::int64_t half = std::min(n, num) / 2;
  const int last = spectrum.ndim() - 1;
  if (weights) spectrum = spectrum * *weights;
  if (n % 2 == 0 && n <= num) spectrum = scale_bin(spectrum, half, 0.5);
  const Array positive = signal::excerpt(slice(spectrum, {0, half + 1}), {{last, 0, num}});
  const Array negative = signal::excerpt(slice(spectrum, {n - half}), {{last, half - num, num}});
  return ifft((positive + negative) * (1.0 / static_cast<double>(n)), {.norm = Norm::forward});
}

struct FourierResampling {
  std::int64_t num;
  ResampleOptions options;
};

Array resample_by_transforms(const FourierResampling& resampling, const Array& x) {
  const auto& [num, options] = resampling;
  const Array rows = moveaxis(x, options.axis, -1);
  std::optional<Array> weights;
  if (options.window) weights = bin_weights(x, rows.shape().back(), *options.window);
  const Array y = options.domain == Domain::freq
                      ? resample_spectrum(astype(rows, core::complex_type(x.dtype())), num, weights)
                  : is_complex(x.dtype()) ? resample_spectrum(fft(rows), num, weights)
                                          : resample_real(rows, num, weights);
  return moveaxis(y, -1, options.axis);
}

struct Resampling {
  std::int64_t up;  // In lowest terms.
  std::int64_t down;
  ResamplePolyOptions options;
};

Array resample_by_filter(const Resampling& resampling, const Array& x) {
  constexpr std::string_view function = "resample_poly";
  const auto& [up, down, options] = resampling;
  const int axis = core::check_axis(function, x, options.axis);
  const std::int64_t outputs = signal::resampled_length(function, x.shape()[axis], up, down);
  const DType precision = core::real_type(core::inexact_type(x.dtype()));
  const Array* given = std::get_if<Array>(&options.window);
  const Array taps = given != nullptr
                         ? *given
                         : signal::resampling_taps(function, precision, x.device(), up, down,
                                                   std::get<Window>(options.window));
  const std::int64_t delay = (taps.size() - 1) / 2;
  return signal::filter_extended(function, x, taps, axis, {up, down, delay, outputs},
                                 {options.padtype, options.cval.value_or(0)},
                                 given != nullptr ? up : 1);
}

}  // namespace

Array upfirdn(const Array& h, const Array& x, Count up, Count down, const UpfirdnOptions& options) {
  signal::check_rates("upfirdn", up, down);
  const int axis = core::check_axis("upfirdn", x, options.axis);
  if (signal::is_statistic(options.mode)) {
    core::fail("upfirdn", "mode {} is only for resample_poly; use constant, with that as cval",
               options.mode.name());
  }
  const std::int64_t outputs =
      signal::upfirdn_length("upfirdn", x.shape()[axis], h.size(), up, down);
  return signal::filter_extended("upfirdn", x, h, axis, {up, down, 0, outputs},
                                 {options.mode, options.cval});
}

Array resample_poly(const Array& x, Count up_factor, Count down_factor,
                    const ResamplePolyOptions& options) {
  constexpr std::string_view function = "resample_poly";
  signal::check_rates(function, up_factor, down_factor);
  core::check_axis(function, x, options.axis);
  const Array* given = std::get_if<Array>(&options.window);
  if (given != nullptr) signal::check_taps(function, x, *given);
  if (options.cval && options.padtype != Extension::constant) {
    core::fail(function, "cval is only for padtype constant, not {}", options.padtype.name());
  }
  if (up_factor == down_factor) return copy(x);

  const std::int64_t divisor = std::gcd<std::int64_t, std::int64_t>(up_factor, down_factor);
  return graph::prepared(resample_by_filter,
                         Resampling{up_factor / divisor, down_factor / divisor, options}, x);
}

Array resample(const Array& x, Count num, const ResampleOptions& options) {
  const int axis = core::check_axis("resample", x, options.axis);
  const std::int64_t n = core::check_length("resample", "the length of x", x.shape()[axis]);
  Shape shape = x.shape();
  shape[axis] = core::check_length("resample", "num", num);
  core::check_shape("resample", shape);
  if (options.window && std::holds_alternative<Array>(*options.window)) {
    check_weights(x, n, std::get<Array>(*options.window));
  }

  return graph::prepared(resample_by_transforms, FourierResampling{num, options}, x);
}

TimedSamples resample(const Array& x, Count num, const Array& t, const ResampleOptions& options) {
  core::check_real("resample", t);
  if (t.ndim() != 1 || t.size() < 2) {
    core::fail("resample", "t has shape {}, but must be 1-D with two times or more{}",
               core::format_shape(t.shape()),
               t.ndim() == 0 ? "; for a ratio p / q, use resample_poly, or MATLAB's resample" : "");
  }
  core::check_can_join("resample", x, t);
  const std::int64_t n = x.shape()[core::check_axis("resample", x, options.axis)];
  const std::vector<Array> results = graph::formulas([&] {
    const Array y = resample(x, num, options);
    const Array first = astype(t[Slice{0, 2}].to(x.device()), float64);
    const Array step = (first[1] - first[0]) * (static_cast<double>(n) / static_cast<double>(num));
    return std::vector<Array>{y,
                              first[0] + step * arange(std::int64_t{num}, {float64, x.device()})};
  });
  return {results[0], results[1]};
}

}  // namespace cisoid
