// Files as bytes. Every failure is a FileError that names the path as the caller gave it.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>

#include "cisoid/io.hpp"

namespace cisoid::io {

class File {
 public:
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }

  // "path: text", the form of every error and warning.
  template <typename... Values>
  [[nodiscard]] std::string message(fmt::format_string<Values...> text, Values&&... values) const {
    return path_ + ": " + fmt::format(text, std::forward<Values>(values)...);
  }

  template <typename... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> text, Values&&... values) const {
    throw FileError(message(text, std::forward<Values>(values)...));
  }

 protected:
  explicit File(std::string path) : path_(std::move(path)) {}
  ~File();

  // Fails with the action and the cause in errno.
  [[noreturn]] void fail_to(std::string_view action) const;

  std::string path_;
  int descriptor_ = -1;
};

// A regular file that is not empty.
class InputFile : public File {
 public:
  explicit InputFile(const std::string& path);

  [[nodiscard]] std::int64_t size() const { return size_; }

  // Fails if the file does not hold that many bytes there.
  void read(std::int64_t offset, void* destination, std::int64_t count) const;

  // Up to count bytes, and fewer where the file ends.
  [[nodiscard]] std::string peek(std::int64_t offset, std::int64_t count) const;

 private:
  std::int64_t size_ = 0;
};

// A temporary file beside the destination, which commit renames onto it. Without that it vanishes.
class OutputFile : public File {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();

  void write(const void* source, std::size_t count) const;
  void write(std::string_view text) const { write(text.data(), text.size()); }
  void commit();

 private:
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

}  // namespace cisoid::io
