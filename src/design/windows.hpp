// Windows on the host, in double precision. `function` is the public name that errors carry.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cisoid/windows.hpp"

namespace cisoid::design {

// The longest window or filter. Each is made whole in host memory, 8 GiB at this length.
inline constexpr std::int64_t max_length = std::int64_t{1} << 30;

// Refuses a length under `least` or over max_length.
void check_length(std::string_view function, std::string_view argument, std::int64_t length,
                  std::int64_t least);

// Refuses a value that is not finite and above 0.
void check_positive(std::string_view function, std::string_view argument, double value);

// A periodic window, one that is not `symmetric`, is the symmetric one of length + 1 less its last
// value.
std::vector<double> window_values(std::string_view function, const Window& window,
                                  std::int64_t length, bool symmetric);

}  // namespace cisoid::design
