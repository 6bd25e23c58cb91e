// The recursive filters of `design` and `filter`, from their options.
#pragma once

#include "processing/filter_options.hpp"

namespace cisoid::cli {

inline bool designs_iir(const CommandLine& given) {
  return given[iir_option] || given[notch_option];
}

// Refuses the options that would have no effect on a recursive filter. `for_fir` adds a command's
// own to them.
void check_iir_options(const CommandLine& given, const Declarations& for_fir = {});

// Second-order sections, as (n, 6) float64 on the CPU: those of --iir, and then one for each notch.
Array design_iir(const CommandLine& given, double rate);

// For real sections with a0 = 1.
bool is_stable(const Array& sos);

}  // namespace cisoid::cli
