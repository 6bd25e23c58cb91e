// What reading and writing WAV and FLAC share of libsndfile.
#pragma once

#include <sndfile.h>

#include <array>
#include <memory>

#include "io/file.hpp"

namespace cisoid::io {

inline constexpr std::uint32_t unknown_riff_size = 0xffffffff;

struct Encoding {
  int subtype;
  int bits;
  SampleFormat format;
};

// The first with a format is the one that is written.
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

struct CloseSound {
  void operator()(SNDFILE* sound) const { sf_close(sound); }
};
using Sound = std::unique_ptr<SNDFILE, CloseSound>;

// From the start of the file. On failure it gives null, and the cause.
Sound open_with_sndfile(const File& file, int mode, SF_INFO& info, std::string& cause);

inline std::string_view sound_name(FileType type) { return type == FileType::wav ? "WAV" : "FLAC"; }

}  // namespace cisoid::io
