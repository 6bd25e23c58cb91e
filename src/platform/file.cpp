#include "platform/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <tuple>

namespace cisoid::platform {
namespace {

namespace fs = std::filesystem;

// Where a chain of symbolic links ends, even if nothing is there yet.
fs::path follow_links(fs::path path) {
  constexpr int max_links = 40;  // The system's own limit; past it, stat reports the loop.
  for (int link = 0; link < max_links; ++link) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

fs::path temporary_beside(const fs::path& path) {
  std::random_device random;
  const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(random);
  return path.parent_path() / (".cisoid-" + std::to_string(number) + ".tmp");
}

// With the usual 64 KiB, the two ends spend their time waking each other. A refusal is harmless.
void widen_pipe(int descriptor) {
  constexpr int pipe_bytes = 1 << 20;
  if (fcntl(descriptor, F_GETPIPE_SZ) < pipe_bytes) fcntl(descriptor, F_SETPIPE_SZ, pipe_bytes);
}

bool wait_for(int descriptor, short event, int milliseconds) {
  pollfd wanted{.fd = descriptor, .events = event, .revents = 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

}  // namespace

bool is_standard_output(const std::string& path) {
  struct stat file{};
  struct stat standard{};
  return stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
         file.st_dev == standard.st_dev && file.st_ino == standard.st_ino;
}

std::string temporary_folder() {
  const char* const named = std::getenv("TMPDIR");
  if (named != nullptr && *named != '\0') return named;
  return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

File::~File() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

void File::check(bool succeeded, std::string_view action) const {
  if (!succeeded) fail_to(action, {errno, std::generic_category()});
}

void File::recover(std::string_view action, short event) const {
  check(errno == EINTR || errno == EAGAIN, action);
  wait_for(descriptor_, event, -1);
}

File::Input File::open_to_read(const std::string& path, bool waits_for_writer) {
  const int flags = O_RDONLY | O_CLOEXEC | (waits_for_writer ? 0 : O_NONBLOCK);
  descriptor_ =
      path == standard_stream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), flags);
  struct stat status{};
  check(descriptor_ >= 0 && fstat(descriptor_, &status) == 0, "open");
  is_pipe_ = !S_ISREG(status.st_mode);
  if (!is_pipe_) return {false, lseek(descriptor_, 0, SEEK_CUR), status.st_size};
  widen_pipe(descriptor_);
  return {S_ISDIR(status.st_mode), 0, 0};
}

void File::open_pipe_to_write(const std::string& path) {
  is_pipe_ = true;
  descriptor_ = path == standard_stream ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : open(path.c_str(), O_WRONLY | O_CLOEXEC);
  check(descriptor_ >= 0, "write");
  widen_pipe(descriptor_);
}

void File::open_replacement(const std::string& path) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  // A rename would replace even a file that its owner has protected.
  check(exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT, "write");

  destination_ = follow_links(path);
  const mode_t mode = exists ? 0600 : 0666;
  // Only through /proc can an unnamed file be given a name.
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ =
        open((destination_.parent_path() / ".").c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) {
    const fs::path name = temporary_beside(destination_);
    descriptor_ = open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    check(descriptor_ >= 0, "write in its directory");
    temporary_ = name;
  }
  if (!exists) return;
  // Only root may give a file away, and some file systems have neither owners nor modes.
  if (fchown(descriptor_, old.st_uid, old.st_gid) != 0) {
    std::ignore = fchown(descriptor_, static_cast<uid_t>(-1), old.st_gid);
  }
  fchmod(descriptor_, old.st_mode & 0777);
}

void File::open_temporary(const std::string& folder) {
  std::string name = folder + "/cisoid-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  check(descriptor_ >= 0 && unlink(name.c_str()) == 0, "make");
}

std::int64_t File::read_once(std::int64_t offset, void* destination, std::int64_t count) const {
  while (true) {
    const ssize_t got = is_pipe_ ? read(descriptor_, destination, count)
                                 : pread(descriptor_, destination, count, offset);
    if (got >= 0) return got;
    recover("read", POLLIN);
  }
}

bool File::wait_for_input(int milliseconds) const {
  return wait_for(descriptor_, POLLIN, milliseconds);
}

std::int64_t File::bytes_in_pipe() const {
  int held = 0;
  return ioctl(descriptor_, FIONREAD, &held) == 0 ? held : 0;
}

void File::write_at(std::int64_t offset, std::string_view bytes) const {
  for (std::int64_t done = 0; done < std::ssize(bytes);) {
    const std::string_view rest = bytes.substr(done);
    const ssize_t step = offset < 0 ? ::write(descriptor_, rest.data(), rest.size())
                                    : pwrite(descriptor_, rest.data(), rest.size(), offset + done);
    if (step < 0) recover("write", POLLOUT);
    done += std::max<ssize_t>(step, 0);
  }
}

void File::commit(std::initializer_list<File*> files) {
  // Without the fsync, a power cut could leave the new name on an empty file.
  for (const File* file : files)
    file->check(file->is_pipe_ || fsync(file->descriptor_) == 0, "write");
  // A link cannot replace a file, so an unnamed one goes by way of a temporary name.
  for (File* file : files) {
    if (file->is_pipe_ || !file->temporary_.empty()) continue;
    const std::string self = "/proc/self/fd/" + std::to_string(file->descriptor_);
    const fs::path name = temporary_beside(file->destination_);
    file->check(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0,
                "write in its directory");
    file->temporary_ = name;
  }
  for (File* file : files) {
    if (file->is_pipe_) continue;
    file->check(rename(file->temporary_.c_str(), file->destination_.c_str()) == 0, "replace");
    file->temporary_.clear();
  }
}

}  // namespace cisoid::platform
