#include "io/tar.hpp"

#include <cstdlib>
#include <utility>

#include "io/bytes.hpp"

namespace cisoid::io {
namespace {

constexpr std::int64_t block_bytes = 512;
constexpr std::int64_t max_extension_bytes = 1 << 20;

// In octal, or from 8 GiB in binary, which the top bit marks.
std::uint64_t size_in(const std::string& header) {
  if (number_at(header, 124, 1) > 127) return number_at(header, 128, 8, std::endian::big);
  return std::strtoull(std::string(text_at(header, 124, 12)).c_str(), nullptr, 8);
}

// Each record of a pax header is "LENGTH KEY=VALUE\n".
std::string pax_value(const std::string& records, const std::string& key) {
  for (std::size_t at = 0; at < records.size();) {
    const std::size_t length = std::strtoull(&records[at], nullptr, 10);
    if (length == 0 || length > records.size() - at) break;
    const std::string record = records.substr(at, length - 1);
    const std::string entry = record.substr(record.find(' ') + 1);
    if (entry.starts_with(key + "=")) return entry.substr(key.size() + 1);
    at += length;
  }
  return "";
}

}  // namespace

std::vector<TarMember> list_tar(const InputFile& archive) {
  std::vector<TarMember> members;
  // A header of one of two kinds may give the next member a longer name or a larger size.
  std::string long_name;
  std::string long_size;
  for (std::int64_t at = 0; at < archive.size();) {
    const std::string header = archive.peek(at, block_bytes);
    if (at > 0 && header[0] == '\0') break;
    if (std::ssize(header) < block_bytes || header.compare(257, 5, "ustar") != 0) {
      if (at > 0) archive.fail("the archive is cut short or damaged at byte {}", at);
      archive.fail("not a SigMF archive, which is a tar file with no compression");
    }
    at += block_bytes;
    const std::uint64_t stated =
        long_size.empty() ? size_in(header) : std::strtoull(long_size.c_str(), nullptr, 10);
    if (std::cmp_greater(stated, archive.size() - at)) archive.fail("the archive is cut short");
    const auto size = static_cast<std::int64_t>(stated);
    const char kind = header[156];
    if (kind == 'x' || kind == 'L') {
      const std::string body = archive.peek(at, std::min(size, max_extension_bytes));
      long_name = kind == 'L' ? std::string(text_at(body, 0)) : pax_value(body, "path");
      if (kind == 'x') long_size = pax_value(body, "size");
      if (!pax_value(body, "GNU.sparse.major").empty())
        archive.fail("sparse members are not supported; unpack the archive");
    } else if (kind != 'K') {
      const std::string path = long_name.empty() ? std::string(text_at(header, 0, 100)) : long_name;
      if (kind == '0' || kind == '\0')
        members.push_back({path.substr(path.rfind('/') + 1), at, size});
      long_name.clear();
      long_size.clear();
    }
    at += (size + block_bytes - 1) / block_bytes * block_bytes;
  }
  return members;
}

}  // namespace cisoid::io
