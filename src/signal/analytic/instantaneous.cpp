#include "cisoid/instantaneous.hpp"

#include <numbers>

#include "cisoid/elementwise.hpp"
#include "cisoid/hilbert.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "design/windows.hpp"
#include "graph/run/prepared.hpp"

namespace cisoid {

Array instantaneous_frequency(const Array& x, const InstantaneousFrequencyOptions& options) {
  constexpr std::string_view function = "instantaneous_frequency";
  core::check_length(function, "the length of x",
                     x.shape()[core::check_axis(function, x, options.axis)]);
  design::check_positive(function, "fs", options.fs);

  const auto body = [](const InstantaneousFrequencyOptions& options, const Array& x) {
    const int axis = options.axis;
    // Each step is wrapped by itself. An unwrapped phase would lose digits as it grew, and the
    // product of two samples could overflow.
    const Array phase = angle(is_complex(x.dtype()) ? x : hilbert(x, {.axis = axis}));
    const Array turns =
        (slice(phase, {1}, axis) - slice(phase, {0, -1}, axis)) / (2 * std::numbers::pi);
    return (turns - rint(turns)) * options.fs;
  };
  return graph::prepared(body, options, x);
}

}  // namespace cisoid
