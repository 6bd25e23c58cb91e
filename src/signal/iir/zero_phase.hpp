// Filtering forwards and then backwards.
#pragma once

#include <optional>

#include "signal/iir/filter.hpp"

namespace cisoid::signal {

// With x extended at both ends, and each pass starting in the steady state of its first sample.
Array filter_both_ways(const Coefficients& coefficients, const Array& x,
                       const SosfiltfiltOptions& options);

// From the states that Gustafsson's method picks, for one section.
Array filter_by_gustafsson(const Coefficients& coefficients, const Array& x,
                           const FiltfiltOptions& options);

}  // namespace cisoid::signal
