// What WAV and FLAC files say besides their samples.
//
// libsndfile knows ten tags, drops the rest without a word, and alters some that it keeps. So the
// chunks and blocks that hold tags are read and made here.
#pragma once

#include <optional>
#include <vector>

#include "io/formats.hpp"
#include "io/sound/wav_chunks.hpp"

namespace cisoid::io {

// Each chunk, block or tag counts for this much beside its body, which bounds their number.
inline constexpr std::int64_t metadata_entry_bytes = 256;
void check_metadata_bytes(const File& file, std::int64_t bytes);

// What is to be written. Each type of file takes out the tags that it can hold.
struct SoundMetadata {
  SoundMetadata(const WriteOptions& options, int channel_count, bool is_complex);

  Tags tags;  // Times in them have been moved to the first frame.
  bool is_iq;
  std::optional<double> frequency;
  std::optional<std::uint32_t> channel_mask;  // It names as many speakers as there are channels.
  double rate;
  double seconds;  // The length, or 0 if that is not known.
};

// Adds the tag, unless the mask is what any program would assume.
void add_channel_mask(Tags& tags, std::uint64_t mask, std::int64_t channels);

// The whole of a text as a finite number.
std::optional<double> parse_number(std::string_view text);

void read_wav_metadata(const WavChunks& chunks, Source& source);
std::vector<Chunk> make_wav_chunks(SoundMetadata& metadata);

void read_flac_metadata(const InputFile& file, Source& source);
// Metadata blocks, none of which is marked as the last.
std::string make_flac_blocks(SoundMetadata& metadata);

}  // namespace cisoid::io
