// Analog low-pass filters with their edge at 1 rad/s. Roots come in SciPy's order.
#pragma once

#include <string_view>

#include "cisoid/iir_design.hpp"
#include "design/iir/polynomial.hpp"

namespace cisoid::design {

// At this order the gain of a filter with its edge at 1e-9 of fs still fits an Extended.
inline constexpr int max_iir_order = 512;

// The epsilon of a loss of 10 log10(1 + epsilon^2) dB.
Extended ripple_factor(Extended decibels);

// Refuses a loss that is not above 0, or whose gain a double cannot hold.
void check_decibels(std::string_view function, std::string_view argument, double decibels);

// The prototype that the options' ftype, rp, rs and norm name. It checks those and the order.
Factored prototype(std::string_view function, std::int64_t order, const IirfilterOptions& options);

}  // namespace cisoid::design
