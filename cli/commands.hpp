#pragma once

#include <string>
#include <vector>

#include "arguments.hpp"

namespace cisoid::cli {

// What a command that succeeded has to say. One that fails throws, and says nothing else.
struct Report {
  std::string output;  // Text, or with --json one object.
  std::vector<std::string> warnings;
  bool samples_took_standard_output = false;
};

Report run_command(const Arguments& arguments);

}  // namespace cisoid::cli
