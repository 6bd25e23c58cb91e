#include "io/sound/codec.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

namespace cisoid::io {

Codec::Codec(int mode, const SF_INFO& header, std::int64_t size, Transfer transfer)
    : mode_(mode), header_(header), size_(size), transfer_(std::move(transfer)) {
  SF_VIRTUAL_IO calls{
      .get_filelen = [](void* self) -> sf_count_t { return static_cast<Codec*>(self)->size_; },
      .seek = [](sf_count_t offset, int whence,
                 void* self) { return static_cast<Codec*>(self)->seek(offset, whence); },
      .read =
          [](void* bytes, sf_count_t count, void* self) {
            return static_cast<Codec*>(self)->transfer(SFM_READ, bytes, count);
          },
      .write =
          [](const void* bytes, sf_count_t count, void* self) {
            return static_cast<Codec*>(self)->transfer(SFM_WRITE, const_cast<void*>(bytes), count);
          },
      .tell = [](void* self) -> sf_count_t { return static_cast<Codec*>(self)->offset_; }};
  static std::mutex mutex;  // libsndfile reports a failure to open through a global.
  const std::lock_guard lock(mutex);
  sound_ = sf_open_virtual(&calls, mode, &header_, this);
  if (sound_ == nullptr) cause_ = sf_strerror(nullptr);
}

Codec::~Codec() {
  if (sound_ != nullptr) sf_close(sound_);
}

void Codec::close() {
  if (const int error = sf_close(std::exchange(sound_, nullptr))) cause_ = sf_error_number(error);
}

std::optional<std::string> Codec::failure() const {
  if (thrown_) std::rethrow_exception(thrown_);
  if (sound_ == nullptr || sf_error(sound_) == SF_ERR_NO_ERROR) return cause_;
  return sf_strerror(sound_);
}

sf_count_t Codec::seek(sf_count_t offset, int whence) {
  const std::int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? offset_ : size_;
  if (offset < -origin || offset > SF_COUNT_MAX - origin) return -1;
  return offset_ = origin + offset;
}

sf_count_t Codec::transfer(int mode, void* bytes, sf_count_t count) noexcept {
  if (mode == SFM_READ) count = std::min<sf_count_t>(count, size_ - offset_);
  if (mode != mode_ || count <= 0 || thrown_) return 0;
  try {
    const std::int64_t moved = transfer_(offset_, bytes, count);
    offset_ += moved;
    size_ = std::max(size_, offset_);
    return moved;
  } catch (...) {
    thrown_ = std::current_exception();
    return 0;
  }
}

std::string sound_name(FileType type) {
  return type == FileType::ogg ? "Ogg" : upper_case(name(type));
}

}  // namespace cisoid::io
