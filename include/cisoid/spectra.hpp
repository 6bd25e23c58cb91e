// Spectra of a signal's segments, each as scipy.signal's function of the same name.
//
// Results are new arrays on x's device. Values are in single precision for float32, complex64 and
// integers of up to 16 bits, and otherwise in double; frequencies and times are float64. A complex
// signal's spectrum is always two-sided. An empty signal gives empty results. Bad arguments throw
// std::invalid_argument.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "cisoid/windows.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// What is subtracted from each segment: nothing, its mean or its least-squares line.
enum class Trend { none, constant, linear };

template <>
struct ChoiceNames<Trend> {
  static constexpr std::string_view argument = "detrend";
  static constexpr std::string_view names[] = {"none", "constant", "linear"};
};

/// A Trend, or a function that takes all the segments, each along the last axis, and returns them
/// detrended.
using Detrend = std::variant<Choice<Trend>, std::function<Array(const Array&)>>;

/// Power for each hertz, or the power of a tone at a bin's frequency.
enum class Scaling { density, spectrum };

template <>
struct ChoiceNames<Scaling> {
  static constexpr std::string_view argument = "scaling";
  static constexpr std::string_view names[] = {"density", "spectrum"};
};

/// How segments are combined. The median is corrected for its bias on Gaussian noise.
enum class Average { mean, median };

template <>
struct ChoiceNames<Average> {
  static constexpr std::string_view argument = "average";
  static constexpr std::string_view names[] = {"mean", "median"};
};

struct Spectrum {
  Array f;       ///< Each bin's frequency, in the unit of fs. Two sides come in fft's order.
  Array values;  ///< Shaped like x, with the bins in place of the samples.

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(f, values); }
};

struct WelchOptions {
  Number fs = 1;
  /// A window, taken in its periodic form; or its real 1-D values, which may be on the CPU.
  std::variant<Window, Array> window = Window("hann");
  /// A segment's length. Default: that of the window's values, or else 256. With a Window, a
  /// shorter signal is one segment, with a warning.
  OptionalCount nperseg{};
  OptionalCount noverlap{};  ///< Default: nperseg / 2.
  OptionalCount nfft{};      ///< Pad each segment with zeros to this length.
  Detrend detrend = Trend::constant;
  Flag return_onesided = true;
  Choice<Scaling> scaling = Scaling::density;
  int axis = -1;
  Choice<Average> average = Average::mean;
};

/// The power spectrum, averaged over overlapping segments. Samples after the last whole segment are
/// left out.
///
///     const auto [f, power] = welch(audio, {.fs = 48000, .nperseg = 1024});
[[nodiscard]] Spectrum welch(const Array& x, const WelchOptions& options = {});

/// The complex cross spectrum: the average of conj(X) Y. The shorter signal is padded with zeros,
/// and the other axes broadcast. Where y is later than x, the phase falls with frequency.
[[nodiscard]] Spectrum csd(const Array& x, const Array& y, const WelchOptions& options = {});

/// The fields are as in WelchOptions.
struct PeriodogramOptions {
  Number fs = 1;
  std::variant<Window, Array> window = Window("boxcar");
  OptionalCount nfft{};  ///< Pad with zeros or cut to this length.
  Detrend detrend = Trend::constant;
  Flag return_onesided = true;
  Choice<Scaling> scaling = Scaling::density;
  int axis = -1;
};

/// The power spectrum of the whole signal, as one segment.
///
///     periodogram(array({1.0, -1.0})).values  // [0, 2]
[[nodiscard]] Spectrum periodogram(const Array& x, const PeriodogramOptions& options = {});

/// The fields are as in WelchOptions.
struct CoherenceOptions {
  Number fs = 1;
  std::variant<Window, Array> window = Window("hann");
  OptionalCount nperseg{};
  OptionalCount noverlap{};
  OptionalCount nfft{};
  Detrend detrend = Trend::constant;
  int axis = -1;
};

/// abs(csd(x, y))^2 / (welch(x) welch(y)), from 0 to 1. It is NaN where either has no power.
[[nodiscard]] Spectrum coherence(const Array& x, const Array& y,
                                 const CoherenceOptions& options = {});

struct TimeFrequency {
  Array f;  ///< Each bin's frequency.
  Array t;  ///< The time of each segment's centre.
  /// Shaped like x, with the bins in place of the samples, and the segments on a new last axis. In
  /// memory, a segment's bins lie together.
  Array values;

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(f, t, values); }
};

/// `phase` is `angle`, unwrapped along the frequencies.
enum class SpectrogramMode { psd, complex, magnitude, angle, phase };

template <>
struct ChoiceNames<SpectrogramMode> {
  static constexpr std::string_view argument = "mode";
  static constexpr std::string_view names[] = {"psd", "complex", "magnitude", "angle", "phase"};
};

/// The fields are as in WelchOptions.
struct SpectrogramOptions {
  Number fs = 1;
  std::variant<Window, Array> window = Window("tukey", {0.25});
  OptionalCount nperseg{};
  OptionalCount noverlap{};  ///< Default: nperseg / 8.
  OptionalCount nfft{};
  Detrend detrend = Trend::constant;
  Flag return_onesided = true;
  Choice<Scaling> scaling = Scaling::density;
  int axis = -1;
  Choice<SpectrogramMode> mode = SpectrogramMode::psd;
};

/// The spectrum of each whole segment.
[[nodiscard]] TimeFrequency spectrogram(const Array& x, const SpectrogramOptions& options = {});

/// How a signal goes on for half a segment past each end. Each comment shows that for 1 2 5.
enum class StftBoundary {
  even,      ///< 2 1
  odd,       ///< 8 9
  constant,  ///< 5 5
  zeros,     ///< 0 0
};

template <>
struct ChoiceNames<StftBoundary> {
  static constexpr std::string_view argument = "boundary";
  static constexpr std::string_view names[] = {"even", "odd", "constant", "zeros"};
};

/// A bin holds a complex tone's amplitude, or the square root of the power for each hertz.
enum class StftScaling { spectrum, psd };

template <>
struct ChoiceNames<StftScaling> {
  static constexpr std::string_view argument = "scaling";
  static constexpr std::string_view names[] = {"spectrum", "psd"};
};

/// The fields are as in WelchOptions.
struct StftOptions {
  Number fs = 1;
  std::variant<Window, Array> window = Window("hann");
  OptionalCount nperseg{};
  OptionalCount noverlap{};
  OptionalCount nfft{};
  Detrend detrend = Trend::none;
  Flag return_onesided = true;
  /// Centres the first segment on the first sample. With nullopt, it starts there.
  std::optional<Choice<StftBoundary>> boundary = StftBoundary::zeros;
  Flag padded = true;  ///< Fill the last segment with zeros, so that no sample is left out.
  int axis = -1;
  Choice<StftScaling> scaling = StftScaling::spectrum;
};

/// The short-time Fourier transform. Each segment's phase is counted from its own first sample.
[[nodiscard]] TimeFrequency stft(const Array& x, const StftOptions& options = {});

/// The fields must match those that stft was given.
struct IstftOptions {
  Number fs = 1;
  std::variant<Window, Array> window = Window("hann");
  OptionalCount nperseg{};  ///< Default: 2 (bins - 1), or bins for two sides.
  OptionalCount noverlap{};
  OptionalCount nfft{};        ///< Needed only if it was odd and more than nperseg.
  Flag input_onesided = true;  ///< False gives a complex signal.
  Flag boundary = true;
  int time_axis = -1;
  int freq_axis = -2;
  Choice<StftScaling> scaling = StftScaling::spectrum;
  /// If set, samples that cannot be recovered are reported here instead of by an exception, and
  /// come back as about 0. With a traced window it is not used.
  std::function<void(const std::string&)> warn{};
};

struct TimeSeries {
  Array t;  ///< Each sample's time.
  Array x;

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(t, x); }
};

/// The signal whose stft is nearest to Zxx, with any zeros that `padded` added. It has Zxx's
/// precision and its axes, less that of the frequencies. Throws std::invalid_argument if every
/// window over some sample is zero there, as with Hann windows that do not overlap.
///
///     istft(stft(x).values).x  // x, and then zeros
[[nodiscard]] TimeSeries istft(const Array& Zxx, const IstftOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
