#pragma once

#include <string>

#include "arguments.hpp"
#include "cisoid/array.hpp"
#include "cisoid/windows.hpp"

namespace cisoid::cli {

struct Design {
  Array taps;          // float64, on the CPU.
  std::string method;  // SciPy's name for it.
  std::optional<double> kaiser_beta{};
};

// "hann" or "kaiser,8".
Window parse_window(const std::string& text);

Design design_filter(const DesignArguments& arguments, double rate);

// The same for `filter`, which chooses a width and an attenuation where no length is given.
Design filter_for(DesignArguments arguments, double rate);

}  // namespace cisoid::cli
