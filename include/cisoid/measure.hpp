// How late, how far and where: delays, shifts, template matches and flow fields.
//
// A positive result means that b is later than a, or further down or right. Results are on the
// inputs' device, no call waits for it, and each may be used inside fuse. Work is in single
// precision unless an input is float64, complex128 or an integer of over 16 bits.
#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// `automatic` levels the signals as far as they need, so that hum, drift, clicks and steps carry
/// no weight. `plain` counts each frequency by its power, and is quicker. `phat` finds the peak as
/// `automatic` does, and then its fraction by the phase transform, which counts all alike.
enum class Weighting { plain, phat, automatic };

template <>
struct ChoiceNames<Weighting> {
  static constexpr std::string_view argument = "weighting";
  static constexpr std::string_view names[] = {"plain", "phat", "auto"};
};

struct EstimateDelayOptions {
  Choice<Weighting> weighting = Weighting::automatic;
  OptionalCount max_lag{};  ///< The largest delay of either sign, in samples. Default: any.
  int axis = -1;
};

/// Both are float64, with the inputs' broadcast shape less the axis.
struct DelayEstimate {
  Array delay;       ///< In samples. NaN if a signal is constant or not finite.
  Array confidence;  ///< From 0 to 1: how clearly it beats every other delay. Trust it from 0.5.

  auto arrays() { return std::tie(delay, confidence); }
};

/// The delay d, to a fraction of a sample, for which b[t] is most like gain * a[t - d] + offset.
///
/// The signals are real or complex, may differ in length, and broadcast on the other axes.
/// Throws std::invalid_argument if one has no samples, or max_lag is negative.
///
///     estimate_delay(x, roll(x, 3)).delay  // 3
[[nodiscard]] DelayEstimate estimate_delay(const Array& a, const Array& b,
                                           const EstimateDelayOptions& options = {});

struct FourierShiftOptions {
  /// The length of the real signal, if the spectrum is an rfft's. Negative for a whole spectrum.
  Count n = -1;
  int axis = -1;  ///< The axis that the rfft halved.
};

/// The spectrum of the signal moved circularly towards higher indices, as
/// scipy.ndimage.fourier_shift. It is complex64 for complex64, and otherwise complex128.
///
/// The last axis of `shift` has one number for each of the last axes of `input`, and its other axes
/// broadcast with the rest of input's. A 0-D shift applies to every axis.
///
///     ifft(fourier_shift(fft(array({1.0, 2.0, 3.0})), {1}))  // [3, 1, 2]
[[nodiscard]] Array fourier_shift(const Array& input, const Array& shift,
                                  const FourierShiftOptions& options = {});
[[nodiscard]] Array fourier_shift(const Array& input, const std::vector<double>& shift,
                                  const FourierShiftOptions& options = {});

struct RegisterTranslationOptions {
  /// For the search over all shifts, images are binned until no side is longer than this. Raise it
  /// if the shift of large images comes out wrong. At least 32.
  Count search_size = 128;
  /// The fraction is fitted on about this many pixels, where the image has most detail. Raise it
  /// for large images that are noisy.
  Count fit_pixels = 65536;
};

/// Both are float64, with the inputs' broadcast leading axes.
struct Translation {
  Array shift;       ///< [down, right] in pixels, on a last axis. NaN if an image is constant or
                     ///< not finite, or if the best shift leaves nothing to fit.
  Array confidence;  ///< From 0 to 1: how clearly it beats every other shift. Trust it from 0.5.

  auto arrays() { return std::tie(shift, confidence); }
};

/// The shift s, to a fraction of a pixel, for which b[p] is most like gain * a[p - s] + offset,
/// with a positive gain. The edges need not wrap, and what stays in place is looked past.
///
/// The images are real, on the last two axes, and of one size: at least 8 by 8.
///
///     register_translation(image, roll(image, {4, -3}, {.axis = {0, 1}})).shift  // [4, -3]
[[nodiscard]] Translation register_translation(const Array& a, const Array& b,
                                               const RegisterTranslationOptions& options = {});

struct MatchTemplateOptions {
  /// Gives a result of the image's size, whose peak is at the match's centre.
  Flag pad_input = false;
  Choice<PadMode> mode = PadMode::constant;  ///< How pad_input extends the image.
  Number constant_values = 0;
  /// Default: as many last axes as the template has. The operands broadcast on the others.
  Axes axes{};
};

/// The correlation coefficient of a template with each patch of a real image, as
/// skimage.feature.match_template. Entry p is for the patch whose first corner is p.
///
/// It is float32 for a float32 image, and otherwise float64, and always from -1 to 1. It is 0 for a
/// patch that is flat or not finite, and throughout if the template is. A pixel, however great,
/// changes only the entries of the patches that hold it.
///
///     match_template(array({0.0, 1.0, 0.0, 0.0}), array({1.0, 0.0}))  // [-1, 1, 0]
[[nodiscard]] Array match_template(const Array& image, const Array& pattern,
                                   const MatchTemplateOptions& options = {});

struct PivOptions {
  Count window = 32;        ///< The side of a window in pixels, at least 8.
  OptionalCount overlap{};  ///< Of neighbours, in pixels. Default: half a window.
  Count passes = 1;  ///< Up to 16. Each after the first moves the windows along with the flow.
  Number outlier_threshold = 2;  ///< Of the normalised median test.
};

/// One vector for each window. All but the centres have the shape (..., rows, columns).
struct FlowField {
  Array y;           ///< The centre of each row of windows, where the first pixel's centre is 0.
  Array x;           ///< The centre of each column of windows.
  Array down;        ///< In pixels. NaN where a window is constant or not finite.
  Array right;       ///< Likewise.
  Array peak_ratio;  ///< The highest correlation peak over the next; 0 for a NaN vector.
  Array valid;       ///< bool: false for a NaN vector, an outlier, or windows that do not match.

  auto arrays() { return std::tie(y, x, down, right, peak_ratio, valid); }
};

/// Particle image velocimetry: how far the pattern in each window moves from image a to image b.
///
/// The images are real, on the last two axes, and of one size. Leading axes broadcast. Windows
/// start at the top left, and find displacements of up to about three quarters of their side.
///
///     FlowField flow = piv(first, second, {.window = 32, .overlap = 16, .passes = 2});
[[nodiscard]] FlowField piv(const Array& a, const Array& b, const PivOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
