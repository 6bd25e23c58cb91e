#include "io/file.hpp"

#include <algorithm>
#include <atomic>

namespace cisoid::io {
namespace {

std::atomic<int> open_pipes = 0;
std::atomic<int> pipe_endings = 0;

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

void File::fail_to(std::string_view action, std::error_code cause) const {
  if (cause == std::errc::broken_pipe) throw PipeClosed(message("the pipe was closed"));
  fail("cannot {}: {}", action, cause.message());
}

void File::check_pipe(bool is_directory, Pipes pipes) const {
  if (is_directory) fail("is a directory, not a file");
  if (pipes == Pipes::refused) {
    fail("is a pipe or a device, which can carry only raw samples, or WAV as input");
  }
}

InputFile::InputFile(const std::string& path, Pipes pipes) : File(input_name(path)) {
  const Input input = open_to_read(path, pipes == Pipes::allowed);
  origin_ = input.position;
  size_ = std::max<std::int64_t>(input.size - origin_, 0);
  if (!is_pipe()) return;
  check_pipe(input.is_directory, pipes);
  earlier_endings_ = pipe_endings;
  ++open_pipes;
}

InputFile::~InputFile() {
  if (is_pipe()) --open_pipes;
}

std::int64_t InputFile::read_pipe(void* destination, std::int64_t count) const {
  constexpr int patience_ms = 50;  // How long an ending may go unnoticed.
  while (pipe_endings == earlier_endings_) {
    if (wait_for_input(patience_ms)) return read_once(0, destination, count);
  }
  // What the pipe holds by now has come, so it is kept. A writer that goes on is not followed.
  if (!bytes_left_) bytes_left_ = bytes_in_pipe();
  if (*bytes_left_ == 0) return 0;
  const std::int64_t got = read_once(0, destination, std::min(count, *bytes_left_));
  *bytes_left_ -= got;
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
    const std::int64_t step = is_pipe() ? read_pipe(next, count - done)
                                        : read_once(origin_ + offset + done, next, count - done);
    if (step == 0) break;
    done += step;
  }
  if (is_pipe()) fetched_ += done;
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
  if (!is_pipe()) return fetch(offset, bytes, count);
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
  if (is_pipe()) {
    if (!skip_to(offset)) return "";
    std::string more(std::max<std::int64_t>(offset + count - fetched_, 0), '\0');
    peeked_.append(more.data(), fetch(0, more.data(), std::ssize(more)));
    return peeked_.substr(peeked_.size() - (fetched_ - offset), count);
  }
  std::string bytes(std::clamp<std::int64_t>(size_ - offset, 0, count), '\0');
  read(offset, bytes.data(), std::ssize(bytes));
  return bytes;
}

OutputFile::OutputFile(const std::string& path, Pipes pipes) : File(output_name(path)) {
  std::error_code absent;
  const auto status = std::filesystem::status(path, absent);
  const bool is_special = exists(status) && !is_regular_file(status);
  if (path != standard_stream && is_special) check_pipe(is_directory(status), pipes);
  path == standard_stream || is_special ? open_pipe_to_write(path) : open_replacement(path);
}

void OutputFile::check(const std::string& path, Pipes pipes) {
  std::error_code absent;
  if (pipes == Pipes::allowed && std::filesystem::is_fifo(path, absent)) return;
  const OutputFile never_committed(path, pipes);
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
