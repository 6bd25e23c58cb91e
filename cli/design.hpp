#pragma once

#include <string>

#include "arguments.hpp"
#include "cisoid/array.hpp"

namespace cisoid::cli {

struct Design {
  Array taps;          // float64, on the CPU.
  std::string method;  // SciPy's name for it.
  std::optional<double> kaiser_beta{};
};

Design design_filter(const DesignArguments& arguments, double rate);

// The same for `filter`, which chooses a width and an attenuation where no length is given.
Design filter_for(DesignArguments arguments, double rate);

}  // namespace cisoid::cli
