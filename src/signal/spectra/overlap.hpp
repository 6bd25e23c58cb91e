// A window's values on the host, and their sums over shifts by a hop.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::signal {

using WindowValues = std::vector<std::complex<double>>;

// Refuses a window that is not 1-D, is empty or is not finite.
WindowValues read_window(std::string_view function, std::string_view argument, const Array& window);

// As complex128, or the real parts as float64.
Array window_array(const WindowValues& values, bool is_complex, Device device = Device::cpu());

// Each value over the sum of the squared magnitudes that are whole hops from it, raised to
// `exponent`. That is the canonical dual window for 1, and a window that is its own dual for 1/2.
// There is none if the windows leave a sample uncovered.
std::optional<WindowValues> over_coverage(WindowValues window, std::int64_t hop, double exponent);

[[noreturn]] void refuse_uncovered(std::string_view function, std::int64_t hop);

}  // namespace cisoid::signal
