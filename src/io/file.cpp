#include "file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <tuple>

namespace cisoid::io {
namespace {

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

std::string_view irregular_kind(mode_t mode) {
  return S_ISDIR(mode) ? "a directory" : "a pipe or a device";
}

}  // namespace

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::fail_to(std::string_view action) const {
  fail("cannot {}: {}", action, std::generic_category().message(errno));
}

InputFile::InputFile(const std::string& path) : File(path) {
  // O_NONBLOCK keeps a named pipe with no writer from hanging here.
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail_to("open");
  if (!S_ISREG(status.st_mode)) fail("is {}, not a file", irregular_kind(status.st_mode));
  size_ = status.st_size;
  if (size_ == 0) fail("the file is empty");
}

void InputFile::read(std::int64_t offset, void* destination, std::int64_t count) const {
  for (std::int64_t done = 0; done < count;) {
    const ssize_t step =
        pread(descriptor_, static_cast<char*>(destination) + done, count - done, offset + done);
    if (step == 0) fail("the file is cut short at byte {}", offset + done);
    if (step < 0 && errno != EINTR) fail_to("read");
    done += std::max<ssize_t>(step, 0);
  }
}

std::string InputFile::peek(std::int64_t offset, std::int64_t count) const {
  std::string bytes(std::clamp<std::int64_t>(size_ - offset, 0, count), '\0');
  read(offset, bytes.data(), std::ssize(bytes));
  return bytes;
}

OutputFile::OutputFile(const std::string& path) : File(path), destination_(follow_links(path)) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail_to("write");
  if (exists && !S_ISREG(old.st_mode)) fail("is {}, not a file", irregular_kind(old.st_mode));
  // A rename would replace even a file that its owner has protected.
  if (exists && access(path.c_str(), W_OK) != 0) fail_to("write");

  std::random_device random;
  temporary_ =
      destination_.parent_path() / fmt::format(".cisoid-{:08x}{:08x}.tmp", random(), random());
  descriptor_ =
      open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  if (descriptor_ < 0) fail_to("write in its directory");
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

void OutputFile::write(const void* source, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const ssize_t step =
        ::write(descriptor_, static_cast<const char*>(source) + done, count - done);
    if (step < 0 && errno != EINTR) fail_to("write");
    done += std::max<ssize_t>(step, 0);
  }
}

void OutputFile::commit() {
  // Without the fsync, a power cut could leave the new name on an empty file.
  if (fsync(descriptor_) != 0) fail_to("write");
  if (rename(temporary_.c_str(), destination_.c_str()) != 0) fail_to("replace");
  temporary_.clear();
}

}  // namespace cisoid::io
