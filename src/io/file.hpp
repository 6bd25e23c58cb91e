// Files as bytes. Every failure is a FileError that names the path as the caller gave it.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "cisoid/io.hpp"
#include "platform/file.hpp"

namespace cisoid::io {

using platform::standard_stream;

// A path as messages show it.
inline std::string input_name(const std::string& path) {
  return path == standard_stream ? "standard input" : path;
}
inline std::string output_name(const std::string& path) {
  return path == standard_stream ? "standard output" : path;
}

// Whether a path may name a pipe or a device.
enum class Pipes { refused, allowed };

class File : public platform::File {
 public:
  [[nodiscard]] const std::string& name() const { return name_; }

  // "path: text", the form of every error and warning.
  template <typename... Values>
  [[nodiscard]] std::string message(fmt::format_string<Values...> text, Values&&... values) const {
    return name_ + ": " + fmt::format(text, std::forward<Values>(values)...);
  }

  template <typename... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> text, Values&&... values) const {
    throw FileError(message(text, std::forward<Values>(values)...));
  }

 protected:
  explicit File(std::string name);

  // For what is not a regular file.
  void check_pipe(bool is_directory, Pipes pipes) const;

 private:
  void fail_to(std::string_view action, std::error_code cause) const override;

  std::string name_;
};

class InputFile final : public File {
 public:
  explicit InputFile(const std::string& path, Pipes pipes = Pipes::refused);
  ~InputFile();

  [[nodiscard]] std::int64_t size() const { return size_; }
  void check_not_empty() const;
  // From now on, the file is this stretch of it, as a member of an archive is.
  void narrow(std::int64_t offset, std::int64_t size);

  // Fails if the file does not hold that many bytes there.
  void read(std::int64_t offset, void* destination, std::int64_t count) const;

  // Up to count bytes, and fewer where the file ends. A pipe skips to the offset, and cannot go
  // back but to the bytes that it has just peeked at.
  std::int64_t read_some(std::int64_t offset, void* destination, std::int64_t count) const;
  [[nodiscard]] std::string peek(std::int64_t offset, std::int64_t count) const;

 private:
  // Reads a pipe as far as an offset. Returns false if it ends first.
  [[nodiscard]] bool skip_to(std::int64_t offset) const;
  // Straight from the file. A pipe ignores the offset.
  std::int64_t fetch(std::int64_t offset, char* destination, std::int64_t count) const;
  // Returns 0 at the end.
  std::int64_t read_pipe(void* destination, std::int64_t count) const;

  mutable std::int64_t fetched_ = 0;  // From a pipe, in all.
  mutable std::string peeked_;        // The last of those bytes.
  int earlier_endings_ = 0;           // The calls of end_pipe_input before this pipe was opened.
  mutable std::optional<std::int64_t> bytes_left_;  // In a pipe that has been ended.
  std::int64_t origin_ = 0;
  std::int64_t size_ = 0;
};

// Unless it is a pipe, it appears only on commit.
class OutputFile final : public File {
 public:
  explicit OutputFile(const std::string& path, Pipes pipes = Pipes::refused);

  // Fails as the constructor would. It opens no pipe, whose reader would take that for the end.
  static void check(const std::string& path, Pipes pipes = Pipes::refused);

  using File::write;
  using File::write_at;
  void write(const void* source, std::size_t count) const {
    write({static_cast<const char*>(source), count});
  }
};

// "-", a named pipe or a socket.
bool names_pipe(const std::string& path);

// Some of a file's own text, fit for a message.
std::string excerpt(std::string_view text);

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

}  // namespace cisoid::io
