// What reading and writing sound share of libsndfile.
#pragma once

#include <sndfile.h>

#include <array>
#include <exception>
#include <functional>
#include <memory>

#include "io/file.hpp"

namespace cisoid::io {

struct Encoding {
  int subtype;
  int bits;
  SampleFormat format;
};

// Those in which every sample takes the same room. The first with a format is the one written.
inline constexpr std::array<Encoding, 9> encodings = {
    {{SF_FORMAT_PCM_U8, 8, SampleFormat::uint8},
     {SF_FORMAT_PCM_S8, 8, SampleFormat::int8},
     {SF_FORMAT_PCM_16, 16, SampleFormat::int16},
     {SF_FORMAT_PCM_24, 24, SampleFormat::int24},
     {SF_FORMAT_PCM_32, 32, SampleFormat::int32},
     {SF_FORMAT_FLOAT, 32, SampleFormat::float32},
     {SF_FORMAT_DOUBLE, 64, SampleFormat::float64},
     {SF_FORMAT_ULAW, 8, SampleFormat::int16},
     {SF_FORMAT_ALAW, 8, SampleFormat::int16}}};

inline constexpr int max_sound_channels = 1024;  // libsndfile's own limit.

// libsndfile on bytes of our choosing, so that it can be shown part of a file, or a mended header.
class Codec {
 public:
  // Reads or writes at an offset, and returns how many bytes it moved. It may throw.
  using Transfer =
      std::function<std::int64_t(std::int64_t offset, void* bytes, std::int64_t count)>;

  Codec(int mode, const SF_INFO& header, std::int64_t size, Transfer transfer);
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec();

  // Null if it did not open.
  [[nodiscard]] SNDFILE* get() const { return sound_; }
  [[nodiscard]] const SF_INFO& header() const { return header_; }
  // The byte that it has come to.
  [[nodiscard]] std::int64_t offset() const { return offset_; }

  // The cause, if the last call to libsndfile failed. What a transfer threw is thrown here.
  [[nodiscard]] std::optional<std::string> failure() const;
  void close();

 private:
  sf_count_t seek(sf_count_t offset, int whence);
  sf_count_t transfer(int mode, void* bytes, sf_count_t count) noexcept;

  int mode_;
  SF_INFO header_;
  std::int64_t size_;
  Transfer transfer_;
  std::int64_t offset_ = 0;
  std::exception_ptr thrown_;
  std::optional<std::string> cause_;  // Of a failure to open or to close.
  SNDFILE* sound_ = nullptr;
};

// "WAV", "Ogg" and so on.
std::string sound_name(FileType type);

}  // namespace cisoid::io
