// The chunks of WAV files: RIFF, RIFX, RF64, BW64 and W64.
//
// libsndfile trusts their sizes, which recorders often leave wrong, and refuses a file for a flaw
// in a chunk that the samples do not depend on. So the chunks are found here, and it decodes.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "io/file.hpp"

namespace cisoid::io {

struct Chunk {
  std::string id;
  std::string body;
};

// It only moves forwards, so the file may be a pipe.
class WavChunks {
 public:
  // Reads as far as the first sample.
  explicit WavChunks(const InputFile& file);

  [[nodiscard]] static bool starts(const InputFile& file);

  // Call it once the samples that the header counts have been passed. Returns false if what comes
  // next is more samples.
  bool read_past_samples();

  // A WAV header that holds only what is needed to decode this many bytes.
  [[nodiscard]] std::string bare_header(std::int64_t bytes) const;

  std::endian order = std::endian::little;
  std::string format;         // The body of the fmt chunk.
  std::vector<Chunk> others;  // Without padding, and without what is worked out from the samples.
  std::int64_t data_start = 0;
  std::int64_t data_bytes = 0;  // As the header has it.
  bool is_size_known = true;    // Or else data_bytes is what a program writes to a pipe.

 private:
  struct Header {
    std::string id;
    std::int64_t body;  // Its offset.
    std::int64_t size;
  };

  [[nodiscard]] std::optional<Header> header_at(std::int64_t offset) const;
  [[nodiscard]] std::optional<Header> header_after(const Header& header) const;
  [[nodiscard]] bool is_chunk(const Header& header) const;
  void take(const Header& header);

  const InputFile& file_;
  bool is_w64_ = false;
  std::int64_t stated_end_ = 0;        // Of the file, or 0 if that is not known.
  std::int64_t long_data_bytes_ = -1;  // From the ds64 chunk.
  std::int64_t taken_bytes_ = 0;
};

// Whether a file ends at this offset, but for a little padding or a tag that a tagger appended.
[[nodiscard]] bool is_end_of_sound(const InputFile& file, std::int64_t offset);

}  // namespace cisoid::io
