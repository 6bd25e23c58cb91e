#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::signal {

// The window or taps that `design` gives, as a new 1-D array. The dtype is checked first.
Array designed_array(std::string_view function, DType dtype, std::optional<Device> device,
                     const std::function<std::vector<double>()>& design);

}  // namespace cisoid::signal
