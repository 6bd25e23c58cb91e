// Files as bytes. Every failure is a FileError that names the path as the caller gave it.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "cisoid/io.hpp"

namespace cisoid::io {

inline constexpr std::string_view standard_stream = "-";

// Whether a path may name a pipe or a device.
enum class Pipes { refused, allowed };

class File {
 public:
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  // A pipe or a device, which is taken in order and has no size.
  [[nodiscard]] bool is_pipe() const { return is_pipe_; }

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
  ~File();

  // Fails with the action and the cause in errno.
  [[noreturn]] void fail_to(std::string_view action) const;
  // Notes a pipe or a device, and fails if the file is of a kind that is not wanted.
  void check_kind(unsigned mode, Pipes pipes);
  // After a call that failed: returns if it should be tried again, once the file is ready.
  void recover(std::string_view action, short event) const;
  void widen_pipe() const;

  std::string name_;
  int descriptor_ = -1;
  bool is_pipe_ = false;
};

class InputFile : public File {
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
  // Returns 0 at the end, and -1 with errno if it should be tried again or has failed.
  std::int64_t read_pipe(void* destination, std::int64_t count) const;

  mutable std::int64_t fetched_ = 0;  // From a pipe, in all.
  mutable std::string peeked_;        // The last of those bytes.
  int earlier_endings_ = 0;           // The calls of end_pipe_input before this pipe was opened.
  mutable std::optional<std::int64_t> bytes_left_;  // In a pipe that has been ended.
  std::int64_t origin_ = 0;  // Standard input may be a file that has been read in part.
  std::int64_t size_ = 0;
};

// A file in the destination's folder, which takes its name on commit and otherwise vanishes. Where
// the file system allows, it has no name till then, so even a killed process leaves nothing.
class OutputFile : public File {
 public:
  explicit OutputFile(const std::string& path, Pipes pipes = Pipes::refused);
  ~OutputFile();

  // Fails as the constructor would. It opens no pipe, whose reader would take that for the end.
  static void check(const std::string& path, Pipes pipes = Pipes::refused);

  void write(const void* source, std::size_t count) const;
  void write(std::string_view text) const { write(text.data(), text.size()); }
  void write_at(std::int64_t offset, std::string_view bytes) const;

  // Does all that is slow or may fill the disk, for every file, before it replaces any.
  static void commit(std::initializer_list<OutputFile*> files);

 private:
  void create();

  std::string destination_;
  std::string temporary_;
};

// "-", a named pipe or a socket.
bool names_pipe(const std::string& path);

// Some of a file's own text, fit for a message.
std::string excerpt(std::string_view text);

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

}  // namespace cisoid::io
