// What `envelope` takes from `hilbert`.
#pragma once

#include "processing/transform.hpp"

namespace cisoid::cli {

Declarations analytic_options();
void check_analytic(const CommandLine& given);
// Writes a function of the analytic signal.
void write_analytic(Run& run, const Formula& finish);

}  // namespace cisoid::cli
