#pragma once

#include <string>

#include "arguments.hpp"
#include "cisoid/device.hpp"
#include "findings.hpp"

namespace cisoid::cli {

void describe_devices(Device in_use, Findings& findings);

// From its header; a table or an image is read to its end.
void describe_file(const std::string& path, const InputArguments& arguments, Findings& findings);

}  // namespace cisoid::cli
