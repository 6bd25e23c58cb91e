// The FIR filters of `design` and `filter`, from their options.
#pragma once

#include "cisoid/windows.hpp"
#include "options/command.hpp"

namespace cisoid::cli {

struct FirDesign {
  Array taps;          // float64, on the CPU.
  std::string method;  // SciPy's name for it.
  std::optional<double> kaiser_beta{};
};
FirDesign design_fir(const CommandLine& given, double rate);

// The same for `filter`, which chooses a width and an attenuation where no length is given.
Array fir_for_filter(const CommandLine& given, double rate);

// "hann" or "kaiser,8".
Window parse_window(const std::string& text);

}  // namespace cisoid::cli
