#pragma once

#include "io/input.hpp"

namespace cisoid::cli {

// What an output keeps of an input's description, with the frequencies that hold after
// --in-frequency and --shift. It starts so many samples later than the input.
io::WriteOptions metadata_of(const Input& input, const CommandLine& given, std::int64_t skipped);

}  // namespace cisoid::cli
