// The share of the machine that this process may use. In a container it is less than the whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace cisoid::platform {

// The tightest limits of the process's control group and of those above it, in version 1 or 2.
struct GroupLimits {
  std::optional<int> cores{};  // Its quota of CPU time, rounded up.
  std::optional<std::int64_t> memory_bytes{};
  std::optional<std::int64_t> unused_bytes{};
};

// `root` holds proc/ and sys/.
GroupLimits group_limits(const std::filesystem::path& root = "/");

int usable_cores();
std::int64_t total_memory_bytes();
std::int64_t free_memory_bytes();

}  // namespace cisoid::platform
