// The SHA-512 of a file's bytes, taken as they are read.
#pragma once

#include <openssl/evp.h>

#include <memory>
#include <span>

#include "io/file.hpp"

namespace cisoid::io {

class Sha512 {
 public:
  explicit Sha512(const InputFile& file);

  // Bytes that have been read from an offset. Those before it that it has not had, it reads itself.
  void add(std::int64_t offset, std::span<const std::byte> bytes);
  // Reads the rest of the file, and gives the hash in hexadecimal. Call it once.
  std::string finish();

 private:
  void check(int status) const;

  const InputFile& file_;
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  std::int64_t hashed_bytes_ = 0;
};

}  // namespace cisoid::io
