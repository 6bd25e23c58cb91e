// The responses of recursive filters, each as scipy.signal's function of the same name.
//
// They are computed on the host in double precision, so no argument may be a traced array. Results
// are on the filter's device, or on a GPU if the frequencies are. Frequencies
// come back as float64. h is complex64 if the filter is in single precision, and else complex128.
#pragma once

#include <cstdint>
#include <numbers>
#include <variant>

#include "cisoid/array.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/filter_forms.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct ResponseOptions {
  /// How many evenly spaced frequencies, or a real array of the frequencies themselves.
  std::variant<std::int64_t, Array> worN = 512;
  Flag whole = false;  ///< A count spans 0 to fs, not 0 to fs / 2. The upper end is left out.
  Number fs = 2 * std::numbers::pi;
};

/// A digital filter's response at z = exp(2 pi i w / fs).
///
///     auto [w, h] = freqz_sos(butter(4, 1000, {.fs = 48000}), {.fs = 48000});
[[nodiscard]] FrequencyResponse freqz_sos(const Sos& filter, const ResponseOptions& options = {});
[[nodiscard]] FrequencyResponse freqz_zpk(const Zpk& filter, const ResponseOptions& options = {});

struct GroupDelay {
  Array w;
  Array gd;  ///< In samples, as float64.
};

/// Minus the derivative of a digital filter's phase. It warns of frequencies where a zero or a pole
/// leaves the phase to rounding, and gives 0 where there is no value at all.
[[nodiscard]] GroupDelay group_delay(const Ba& filter, const ResponseOptions& options = {});
[[nodiscard]] GroupDelay group_delay(const Sos& filter, const ResponseOptions& options = {});

struct FreqsOptions {
  /// How many frequencies findfreqs is to choose, or a real array of them, in rad/s.
  std::variant<std::int64_t, Array> worN = 200;
};

/// An analog filter's response at s = i w.
[[nodiscard]] FrequencyResponse freqs(const Ba& filter, const FreqsOptions& options = {});
[[nodiscard]] FrequencyResponse freqs_zpk(const Zpk& filter, const FreqsOptions& options = {});

/// N frequencies in geometric progression, over the whole decades in which an analog filter's
/// response changes.
[[nodiscard]] Array findfreqs(const Ba& filter, Count N);
[[nodiscard]] Array findfreqs(const Zpk& filter, Count N);

}  // namespace cisoid
#pragma GCC visibility pop
