#include "platform/resources.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>

namespace cisoid::platform {
namespace {

namespace fs = std::filesystem;

// The positive number at a place in a file. No limit is spelt "max" or -1.
std::optional<std::int64_t> number_in(const fs::path& path, int place = 0) {
  std::ifstream file(path);
  std::int64_t number = 0;
  for (int k = 0; k <= place; ++k) file >> number;
  return file && number > 0 ? std::optional(number) : std::nullopt;
}

template <typename T>
void tighten(std::optional<T>& limit, T other) {
  limit = std::min(limit.value_or(other), other);
}

void add_group(GroupLimits& limits, const fs::path& folder, bool is_version_2) {
  const auto quota = number_in(folder / (is_version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
  const auto period =
      is_version_2 ? number_in(folder / "cpu.max", 1) : number_in(folder / "cpu.cfs_period_us");
  if (quota && period) {
    tighten(limits.cores,
            static_cast<int>(std::min<std::int64_t>((*quota - 1) / *period + 1, CPU_SETSIZE)));
  }
  const auto most = number_in(folder / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
  if (!most) return;
  const auto used = number_in(folder / (is_version_2 ? "memory.current" : "memory.usage_in_bytes"));
  tighten(limits.memory_bytes, *most);
  tighten(limits.unused_bytes, std::max<std::int64_t>(*most - used.value_or(0), 0));
}

std::int64_t bytes_of_pages(int which, std::optional<std::int64_t> limit) {
  const std::int64_t bytes = sysconf(which) * sysconf(_SC_PAGESIZE);
  return std::min(bytes, limit.value_or(bytes));
}

}  // namespace

GroupLimits group_limits(const fs::path& root) {
  GroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is number:controllers:path. Version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    // A container may see its own group at the top, and nothing under the path.
    fs::path folder = root / "sys/fs/cgroup" / controllers;
    add_group(limits, folder, controllers.empty());
    for (const fs::path& part : fs::path(path).relative_path()) {
      add_group(limits, folder /= part, controllers.empty());
    }
  }
  return limits;
}

int usable_cores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
  return std::min(cores, group_limits().cores.value_or(cores));
}

std::int64_t total_memory_bytes() {
  return bytes_of_pages(_SC_PHYS_PAGES, group_limits().memory_bytes);
}
std::int64_t free_memory_bytes() {
  return bytes_of_pages(_SC_AVPHYS_PAGES, group_limits().unused_bytes);
}

}  // namespace cisoid::platform
