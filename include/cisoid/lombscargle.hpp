// The spectrum of samples that are unevenly spaced.
#pragma once

#include <optional>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// What is given for a fitted tone A cos(w x - phase), over n samples.
enum class LombScargleScale {
  power,      ///< About A^2 n / 4.
  normalize,  ///< The share of y's power that it explains, from 0 to 1.
  amplitude,  ///< A exp(i phase).
};

template <>
struct ChoiceNames<LombScargleScale> {
  static constexpr std::string_view argument = "normalize";
  static constexpr std::string_view names[] = {"power", "normalize", "amplitude"};
};

struct LombScargleOptions {
  Flag precenter = false;  ///< First subtract y's unweighted mean.
  Choice<LombScargleScale> normalize = LombScargleScale::power;
  std::optional<Array> weights{};  ///< One for each sample. None is negative, and not all are 0.
  Flag floating_mean = false;      ///< Fit a constant with each tone.
};

/// The least-squares fit of a tone at each angular frequency to the values y at the times x, as
/// scipy.signal.lombscargle.
///
/// Returns a new float64 or complex128 array, shaped like freqs. Throws std::invalid_argument
/// unless all the arrays are real, 1-D, not empty and on one device.
///
///     lombscargle(days, brightness, linspace(0.1, 10, 1000), {.floating_mean = true})
[[nodiscard]] Array lombscargle(const Array& x, const Array& y, const Array& freqs,
                                const LombScargleOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
