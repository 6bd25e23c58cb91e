#include "io/sha512.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace cisoid::io {

Sha512::Sha512(const InputFile& file) : file_(file) {
  check(context_ ? EVP_DigestInit_ex(context_.get(), EVP_sha512(), nullptr) : 0);
}

void Sha512::add(std::int64_t offset, std::span<const std::byte> bytes) {
  constexpr std::int64_t step = 1 << 20;
  while (hashed_bytes_ < offset) {
    std::string skipped(std::min(offset - hashed_bytes_, step), '\0');
    file_.read(hashed_bytes_, skipped.data(), std::ssize(skipped));
    check(EVP_DigestUpdate(context_.get(), skipped.data(), skipped.size()));
    hashed_bytes_ += std::ssize(skipped);
  }
  const auto fresh = bytes.subspan(std::min(hashed_bytes_ - offset, std::ssize(bytes)));
  check(EVP_DigestUpdate(context_.get(), fresh.data(), fresh.size()));
  hashed_bytes_ += std::ssize(fresh);
}

std::string Sha512::finish() {
  add(file_.size(), {});
  std::array<unsigned char, 64> hash{};
  check(EVP_DigestFinal_ex(context_.get(), hash.data(), nullptr));
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

void Sha512::check(int status) const {
  if (status != 1) file_.fail("OpenSSL cannot compute its SHA-512");
}

}  // namespace cisoid::io
