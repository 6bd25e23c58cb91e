// What resample_poly and its stream share. Errors carry `function`'s name.
#pragma once

#include <cstdint>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/windows.hpp"

namespace cisoid::signal {

void check_rates(std::string_view function, std::int64_t up, std::int64_t down);

// The low-pass filter for rates in lowest terms, with a gain of `up`. It is cached, and so shared.
Array resampling_taps(std::string_view function, DType dtype, Device device, std::int64_t up,
                      std::int64_t down, const Window& window);

}  // namespace cisoid::signal
