#pragma once

#include <optional>
#include <string>

#include "arguments.hpp"
#include "findings.hpp"

namespace cisoid::cli {

// A GPU that cannot be used is no error here: the report gives the reason.
void describe_devices(const std::optional<std::string>& asked, Findings& findings);

// From its header; a table or an image is read to its end.
void describe_file(const std::string& path, const InputArguments& arguments, Findings& findings);

}  // namespace cisoid::cli
