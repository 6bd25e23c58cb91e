// The z-transform along an arc or a spiral, each as scipy.signal's function of the same name.
//
// Each returns a new complex128 array on x's device, shaped like x but m long on the axis. An empty
// axis, an m under 1 or a parameter that is not finite throws std::invalid_argument.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct CztOptions {
  OptionalCount m{};                        ///< How many points. Default: x's length.
  std::optional<std::complex<double>> w{};  ///< Not 0. Default: exp(-2 pi i / m).
  std::complex<double> a = 1;               ///< The first point. Not 0.
  int axis = -1;
};

/// The chirp z-transform: X[k] = sum over j of x[j] * a^-j * w^(j k). By default it is fft(x).
///
///     czt(array({1.0, 1.0}), {.m = 3, .w = 2})  // [2+0i, 3+0i, 5+0i]
[[nodiscard]] Array czt(const Array& x, const CztOptions& options = {});

struct ZoomFftOptions {
  OptionalCount m{};  ///< How many frequencies. Default: x's length.
  Number fs = 2;
  Flag endpoint = false;  ///< Whether the band's end is the last of them.
  int axis = -1;
};

/// The Fourier transform at evenly spaced frequencies in a band. `fn` is {start, end}, or the end
/// of a band from 0.
///
///     zoom_fft(audio, {430, 450}, {.m = 2000, .fs = 48000})  // a bin for each 0.01 Hz
[[nodiscard]] Array zoom_fft(const Array& x, const OptionalList<double>& fn,
                             const ZoomFftOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
