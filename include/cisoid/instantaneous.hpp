#pragma once

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct InstantaneousFrequencyOptions {
  Number fs = 1;
  int axis = -1;
};

/// The rate at which a complex signal's phase turns, or that of a real signal's analytic signal.
///
/// n samples give n - 1 frequencies, from -fs / 2 to fs / 2: value k is that between samples k and
/// k + 1. Returns a new array on x's device: float32 for float32 and complex64, float64 for every
/// other type. Throws std::invalid_argument if the axis is empty or fs is not positive.
///
///     instantaneous_frequency(array({1.0, 0.0, -1.0, 0.0}), {.fs = 4})  // [1, 1, 1]
[[nodiscard]] Array instantaneous_frequency(const Array& x,
                                            const InstantaneousFrequencyOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
