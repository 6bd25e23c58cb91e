// Compiled kernels on disk, shared among a user's processes. Nothing here ever fails: an entry that
// cannot be read is a miss, and one that cannot be written is dropped.
#pragma once

#include <optional>
#include <string>

namespace cisoid::cuda {

std::optional<std::string> read_cached_kernel(const std::string& key);
void write_cached_kernel(const std::string& key, const std::string& binary);

}  // namespace cisoid::cuda
