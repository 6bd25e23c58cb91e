// An entry is a checksum, the whole key and the binary, so neither damage nor a clash of file names
// can pass for a hit.
#include "cuda/disk_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <vector>

#include "cisoid/device.hpp"

namespace cisoid::cuda {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t limit_bytes = std::uintmax_t{256} << 20;
// The folder may be one that the user keeps other things in, so only these are ever deleted.
constexpr std::string_view extension = ".cisoid-kernel";

std::optional<fs::path> cache_folder() {
  for (const auto& [variable, below] : {std::pair("CISOID_CACHE_DIR", ""),
                                        {"XDG_CACHE_HOME", "cisoid"},
                                        {"HOME", ".cache/cisoid"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::path(value) / below;
  }
  return std::nullopt;
}

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

fs::path entry_path(const fs::path& folder, const std::string& key) {
  return folder / (digest(key) += extension);
}

// Deletes the entries that were used longest ago, until the rest fit.
void shrink(const fs::path& folder, std::uintmax_t kept_bytes) {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); !error && file != fs::directory_iterator();
       file.increment(error)) {
    if (file->path().extension() != extension) continue;
    std::error_code vanished;
    Entry entry{file->last_write_time(vanished), file->file_size(vanished), file->path()};
    if (!vanished) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uintmax_t bytes = 0;
  for (const Entry& entry : entries) {
    bytes += entry.bytes;
    if (bytes >= kept_bytes) fs::remove(entry.path, error);
  }
}

}  // namespace

std::optional<std::string> read_cached_kernel(const std::string& key) {
  const std::optional<fs::path> folder = cache_folder();
  if (!folder) return std::nullopt;
  const fs::path path = entry_path(*folder, key);
  std::ostringstream stream;
  stream << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string contents = std::move(stream).str();

  const std::size_t checksum_size = digest("").size();
  if (contents.size() <= checksum_size + key.size()) return std::nullopt;
  const std::string_view body = std::string_view(contents).substr(checksum_size);
  if (!contents.starts_with(digest(body)) || !body.starts_with(key)) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return std::string(body.substr(key.size()));
}

void write_cached_kernel(const std::string& key, const std::string& binary) {
  const std::optional<fs::path> folder = cache_folder();
  if (!folder) return;
  std::error_code error;
  fs::create_directories(*folder, error);
  const fs::path partial =
      *folder / fmt::format("{}-{:x}{}", digest(key), std::random_device()(), extension);
  const std::string body = key + binary;
  std::ofstream file(partial, std::ios::binary);
  file << digest(body) << body;
  file.close();
  if (file) fs::rename(partial, entry_path(*folder, key), error);
  fs::remove(partial, error);
  shrink(*folder, limit_bytes);
}

}  // namespace cisoid::cuda

void cisoid::clear_disk_cache() {
  if (const auto folder = cuda::cache_folder()) cuda::shrink(*folder, 0);
}
