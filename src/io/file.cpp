#include "io/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>
#include <tuple>

namespace cisoid::io {
namespace {

std::atomic<int> open_pipes = 0;
std::atomic<int> pipe_endings = 0;

// Where a chain of symbolic links ends, even if nothing is there yet.
std::filesystem::path follow_links(std::filesystem::path path) {
  constexpr int max_links = 40;  // The system's own limit; past it, stat reports the loop.
  for (int link = 0; link < max_links; ++link) {
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

std::string beside(const std::string& path, const std::string& name) {
  return std::filesystem::path(path).parent_path() / name;
}

std::string temporary_name() {
  std::random_device random;
  return fmt::format(".cisoid-{:08x}{:08x}.tmp", random(), random());
}

std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

bool end_pipe_input() noexcept {
  ++pipe_endings;
  return open_pipes > 0;
}

bool names_pipe(const std::string& path) {
  std::error_code absent;
  const auto status = std::filesystem::status(path, absent);
  return path == standard_stream || is_fifo(status) || is_socket(status);
}

File::File(std::string name) : name_(std::move(name)) {
  if (name_.find('\0') != std::string::npos) {
    throw FileError(excerpt(name_) + ": a path cannot hold a null character");
  }
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::fail_to(std::string_view action) const {
  fail("cannot {}: {}", action, std::generic_category().message(errno));
}

void File::check_kind(unsigned mode, Pipes pipes) {
  if (S_ISDIR(mode)) fail("is a directory, not a file");
  is_pipe_ = !S_ISREG(mode);
  if (is_pipe_ && pipes == Pipes::refused) {
    fail("is a pipe or a device, which can carry only raw samples, or WAV as input");
  }
}

void File::recover(std::string_view action, short event) const {
  if (errno == EPIPE) throw PipeClosed(message("the pipe was closed"));
  if (errno != EINTR && errno != EAGAIN) fail_to(action);
  pollfd wanted{.fd = descriptor_, .events = event, .revents = 0};
  poll(&wanted, 1, -1);
}

// With the usual 64 KiB, the two ends spend their time waking each other. A refusal is harmless.
void File::widen_pipe() const {
  constexpr int pipe_bytes = 1 << 20;
  if (fcntl(descriptor_, F_GETPIPE_SZ) < pipe_bytes) fcntl(descriptor_, F_SETPIPE_SZ, pipe_bytes);
}

InputFile::InputFile(const std::string& path, Pipes pipes)
    : File(path == standard_stream ? "standard input" : path) {
  // O_NONBLOCK keeps a named pipe with no writer from hanging here, if it is to be refused.
  const int flags = O_RDONLY | O_CLOEXEC | (pipes == Pipes::refused ? O_NONBLOCK : 0);
  descriptor_ =
      path == standard_stream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), flags);
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail_to("open");
  check_kind(status.st_mode, pipes);
  if (is_pipe_) {
    widen_pipe();
    earlier_endings_ = pipe_endings;
    ++open_pipes;
  } else {
    origin_ = lseek(descriptor_, 0, SEEK_CUR);
    size_ = std::max<std::int64_t>(status.st_size - origin_, 0);
  }
}

InputFile::~InputFile() {
  if (is_pipe_) --open_pipes;
}

std::int64_t InputFile::read_pipe(void* destination, std::int64_t count) const {
  constexpr int patience_ms = 50;  // How long an ending may go unnoticed.
  pollfd wanted{.fd = descriptor_, .events = POLLIN, .revents = 0};
  while (pipe_endings == earlier_endings_) {
    if (poll(&wanted, 1, patience_ms) > 0) return ::read(descriptor_, destination, count);
  }
  // What the pipe holds by now has come, so it is kept. A writer that goes on is not followed.
  if (!bytes_left_) {
    int held = 0;
    bytes_left_ = ioctl(descriptor_, FIONREAD, &held) == 0 ? held : 0;
  }
  if (*bytes_left_ == 0) return 0;
  const ssize_t got = ::read(descriptor_, destination, std::min(count, *bytes_left_));
  *bytes_left_ -= std::max<ssize_t>(got, 0);
  return got;
}

void InputFile::check_not_empty() const {
  if (size_ == 0) fail("the file is empty");
}

void InputFile::narrow(std::int64_t offset, std::int64_t size) {
  origin_ += offset;
  size_ = size;
}

std::int64_t InputFile::fetch(std::int64_t offset, char* destination, std::int64_t count) const {
  std::int64_t done = 0;
  while (done < count) {
    char* next = destination + done;
    const ssize_t step = is_pipe_ ? read_pipe(next, count - done)
                                  : pread(descriptor_, next, count - done, origin_ + offset + done);
    if (step == 0) break;
    if (step < 0) recover("read", POLLIN);
    done += std::max<ssize_t>(step, 0);
  }
  if (is_pipe_) fetched_ += done;
  return done;
}

bool InputFile::skip_to(std::int64_t offset) const {
  while (fetched_ < offset) {
    std::string skipped(std::min<std::int64_t>(offset - fetched_, 1 << 16), '\0');
    skipped.resize(fetch(0, skipped.data(), std::ssize(skipped)));
    if (skipped.empty()) return false;
    peeked_ = std::move(skipped);
  }
  return true;
}

std::int64_t InputFile::read_some(std::int64_t offset, void* destination,
                                  std::int64_t count) const {
  auto* bytes = static_cast<char*>(destination);
  if (!is_pipe_) return fetch(offset, bytes, count);
  if (!skip_to(offset)) return 0;
  const auto again =
      static_cast<std::int64_t>(peeked_.copy(bytes, count, peeked_.size() - (fetched_ - offset)));
  if (again == count) return count;
  peeked_.clear();
  return again + fetch(0, bytes + again, count - again);
}

void InputFile::read(std::int64_t offset, void* destination, std::int64_t count) const {
  const std::int64_t done = read_some(offset, destination, count);
  if (done < count) fail("the file is cut short at byte {}", offset + done);
}

std::string InputFile::peek(std::int64_t offset, std::int64_t count) const {
  if (is_pipe_) {
    if (!skip_to(offset)) return "";
    std::string more(std::max<std::int64_t>(offset + count - fetched_, 0), '\0');
    peeked_.append(more.data(), fetch(0, more.data(), std::ssize(more)));
    return peeked_.substr(peeked_.size() - (fetched_ - offset), count);
  }
  std::string bytes(std::clamp<std::int64_t>(size_ - offset, 0, count), '\0');
  read(offset, bytes.data(), std::ssize(bytes));
  return bytes;
}

OutputFile::OutputFile(const std::string& path, Pipes pipes)
    : File(path == standard_stream ? "standard output" : path) {
  if (path == standard_stream) {
    is_pipe_ = true;
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else {
    struct stat status{};
    if (stat(path.c_str(), &status) == 0) check_kind(status.st_mode, pipes);
    if (!is_pipe_) {
      create();
      return;
    }
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  }
  if (descriptor_ < 0) fail_to("write");
  widen_pipe();
}

void OutputFile::create() {
  struct stat old{};
  const bool exists = stat(name_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail_to("write");
  // A rename would replace even a file that its owner has protected.
  if (exists && access(name_.c_str(), W_OK) != 0) fail_to("write");

  destination_ = follow_links(name_);
  const mode_t mode = exists ? 0600 : 0666;
  // Only through /proc can an unnamed file be given a name.
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = open(beside(destination_, ".").c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) {
    const std::string path = beside(destination_, temporary_name());
    descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor_ < 0) fail_to("write in its directory");
    temporary_ = path;
  }
  if (exists) {
    // Only root may give a file away, and some file systems have neither owners nor modes.
    if (fchown(descriptor_, old.st_uid, old.st_gid) != 0) {
      std::ignore = fchown(descriptor_, static_cast<uid_t>(-1), old.st_gid);
    }
    fchmod(descriptor_, old.st_mode & 0777);
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::check(const std::string& path, Pipes pipes) {
  std::error_code absent;
  if (pipes == Pipes::allowed && std::filesystem::is_fifo(path, absent)) return;
  const OutputFile never_committed(path, pipes);
}

void OutputFile::write(const void* source, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const ssize_t step =
        ::write(descriptor_, static_cast<const char*>(source) + done, count - done);
    if (step < 0) recover("write", POLLOUT);
    done += std::max<ssize_t>(step, 0);
  }
}

void OutputFile::write_at(std::int64_t offset, std::string_view bytes) const {
  for (std::int64_t done = 0; done < std::ssize(bytes);) {
    const ssize_t step = pwrite(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    if (step < 0) recover("write", POLLOUT);
    done += std::max<ssize_t>(step, 0);
  }
}

void OutputFile::commit(std::initializer_list<OutputFile*> files) {
  // Without the fsync, a power cut could leave the new name on an empty file.
  for (const OutputFile* file : files) {
    if (!file->is_pipe_ && fsync(file->descriptor_) != 0) file->fail_to("write");
  }
  // A link cannot replace a file, so an unnamed one goes by way of a temporary name.
  for (OutputFile* file : files) {
    if (file->is_pipe_ || !file->temporary_.empty()) continue;
    const std::string path = beside(file->destination_, temporary_name());
    if (linkat(AT_FDCWD, path_of(file->descriptor_).c_str(), AT_FDCWD, path.c_str(),
               AT_SYMLINK_FOLLOW) != 0) {
      file->fail_to("write in its directory");
    }
    file->temporary_ = path;
  }
  for (OutputFile* file : files) {
    if (file->is_pipe_) continue;
    if (rename(file->temporary_.c_str(), file->destination_.c_str()) != 0) file->fail_to("replace");
    file->temporary_.clear();
  }
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t max_bytes = 40;
  std::string shown(text.substr(0, max_bytes));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
  return text.size() > max_bytes ? shown + "..." : shown;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) {
    if (c >= 'a' && c <= 'z') c -= 'a' - 'A';
  }
  return upper;
}

}  // namespace cisoid::io
