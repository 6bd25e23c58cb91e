// The system's side of a file. For a path's type and size, use <filesystem>.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace cisoid::platform {

// The path that stands for standard input or output.
inline constexpr std::string_view standard_stream = "-";

// Whether a path leads to the file, pipe or device that standard output is open on.
bool is_standard_output(const std::string& path);

// For large files: $TMPDIR, or else /var/tmp, since /tmp is often held in memory.
std::string temporary_folder();

// One open file. A subclass opens it, and words its errors.
class File {
 public:
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  // For codecs that read the file themselves.
  [[nodiscard]] int descriptor() const { return descriptor_; }
  // A pipe or a device, which is taken in order and has no size.
  [[nodiscard]] bool is_pipe() const { return is_pipe_; }

  // Gives replacements their names. All that is slow or may fill the disk is done first, for all.
  static void commit(std::initializer_list<File*> files);

 protected:
  File() = default;
  ~File();

  // Must throw. The action completes "cannot ...".
  virtual void fail_to(std::string_view action, std::error_code cause) const = 0;

  struct Input {
    bool is_directory;
    std::int64_t position;  // Standard input may be a file that has been read in part.
    std::int64_t size;
  };
  // A named pipe with no writer holds this up only if asked to.
  Input open_to_read(const std::string& path, bool waits_for_writer);
  void open_pipe_to_write(const std::string& path);
  // A file in the path's folder, which takes its name on commit and otherwise vanishes. Where the
  // file system allows, it has no name till then, so even a killed process leaves nothing.
  void open_replacement(const std::string& path);

  // A private file to read and write, which has no name from the start.
  void open_temporary(const std::string& folder);

  // At least one byte, or 0 at the end. A pipe ignores the offset.
  std::int64_t read_once(std::int64_t offset, void* destination, std::int64_t count) const;
  // Whether a pipe has bytes, or has ended, within that time.
  [[nodiscard]] bool wait_for_input(int milliseconds) const;
  [[nodiscard]] std::int64_t bytes_in_pipe() const;

  void write(std::string_view bytes) const { write_at(-1, bytes); }
  void write_at(std::int64_t offset, std::string_view bytes) const;

 private:
  void check(bool succeeded, std::string_view action) const;
  // After a call that failed: returns if it should be tried again, once the file is ready.
  void recover(std::string_view action, short event) const;

  int descriptor_ = -1;
  bool is_pipe_ = false;
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

}  // namespace cisoid::platform
