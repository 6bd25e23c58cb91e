// Changes of sample rate, each as scipy.signal's function of the same name.
//
// Each returns a new array on x's device. Taps and windows may be on the CPU while x is on a GPU.
// Bad arguments throw std::invalid_argument.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <variant>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "cisoid/windows.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// What a signal is taken to be beyond its ends. Each comment shows how 1 2 5 goes on.
enum class Extension {
  constant,       ///< cval cval cval
  wrap,           ///< 1 2 5
  edge,           ///< 5 5 5
  smooth,         ///< 8 11 14: the line through the nearest two samples.
  symmetric,      ///< 5 2 1
  reflect,        ///< 2 1 2
  antisymmetric,  ///< -5 -2 -1
  antireflect,    ///< 8 9 10: turned about the end sample.
  line,           ///< 7 9 11: the line through the first sample and the last.
  // Only resample_poly takes these. Each row has its statistic subtracted, and added back after.
  mean,
  median,  ///< For real signals.
  minimum,
  maximum,
};

template <>
struct ChoiceNames<Extension> {
  static constexpr std::string_view argument = "mode or padtype";
  static constexpr std::string_view names[] = {
      "constant",    "wrap", "edge", "smooth", "symmetric", "reflect", "antisymmetric",
      "antireflect", "line", "mean", "median", "minimum",   "maximum"};
};

struct UpfirdnOptions {
  int axis = -1;
  Choice<Extension> mode = Extension::constant;
  Scalar cval = 0;  ///< For mode `constant`.
};

/// Puts up - 1 zeros between samples, filters with the 1-D taps h, and keeps every down-th output:
/// y[j] = sum over i of x[i] * h[j * down - i * up].
///
/// n samples give ceil(((n - 1) * up + h.size()) / down), of NumPy's common type of h, x and
/// float32.
///
///     upfirdn(array({1.0, 10.0}), array({6.0, 4.0, 2.0}), 2)  // [6, 60, 4, 40, 2, 20]
[[nodiscard]] Array upfirdn(const Array& h, const Array& x, Count up = 1, Count down = 1,
                            const UpfirdnOptions& options = {});

struct ResamplePolyOptions {
  int axis = 0;
  /// The window that the low-pass filter is designed with, or that filter's 1-D taps.
  std::variant<Window, Array> window = Window("kaiser", {5.0});
  Choice<Extension> padtype = Extension::constant;
  std::optional<Scalar> cval{};  ///< Only for padtype `constant`. Default: 0.
};

/// Resamples by up / down through a low-pass filter whose delay is removed.
///
/// n samples give ceil(n * up / down). With a designed filter, a floating-point x keeps its type,
/// any other gives float64, and up and down in lowest terms are at most 2^20. With taps, the type
/// is upfirdn's. If up equals down, the result is a copy of x.
///
///     resample_poly(audio, 147, 160)  // from 48000 Hz to 44100 Hz
[[nodiscard]] Array resample_poly(const Array& x, Count up, Count down,
                                  const ResamplePolyOptions& options = {});

/// Whether an array holds a signal or its fft.
enum class Domain { time, freq };

template <>
struct ChoiceNames<Domain> {
  static constexpr std::string_view argument = "domain";
  static constexpr std::string_view names[] = {"time", "freq"};
};

struct ResampleOptions {
  int axis = 0;
  /// Weights for x's spectrum: a window centred on zero frequency, or one for each bin in fft's
  /// order.
  std::optional<std::variant<Window, Array>> window{};
  Choice<Domain> domain = Domain::time;
};

/// Resamples a periodic signal to num samples, by cutting its spectrum or padding that with zeros.
///
/// The result is real for a real signal and otherwise complex: single precision for float32 and
/// complex64, double for every other type.
///
///     resample(array({1.0, -1.0}), 4)  // [1, 0, -1, 0]
[[nodiscard]] Array resample(const Array& x, Count num, const ResampleOptions& options = {});

struct TimedSamples {
  Array x;
  Array t;  ///< float64.

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(x, t); }
};

/// The same, with the time of each new sample. t holds x's evenly spaced times, of which the first
/// two are read.
[[nodiscard]] TimedSamples resample(const Array& x, Count num, const Array& t,
                                    const ResampleOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
