// Reads WAV from a file or a pipe, and W64.
#include <algorithm>
#include <utility>

#include "io/bytes.hpp"
#include "io/sound/metadata.hpp"
#include "io/sound/sound_source.hpp"

namespace cisoid::io {
namespace {

constexpr std::int64_t endless = std::int64_t{1} << 61;
constexpr std::uint64_t mp3_format_tag = 0x55;
constexpr std::int64_t max_compressed_bytes = 0xfffe0000;

class WavSource : public SoundSource {
 public:
  WavSource(std::unique_ptr<InputFile> input, FileType type)
      : SoundSource(std::move(input), type), chunks_(file()) {
    file().is_pipe() ? open_pipe() : open_file();
    read_wav_metadata(chunks_, *this);
  }

  Array read(std::int64_t first, std::int64_t count) override {
    if (has_ended_) return new_block(0);
    const Array block = SoundSource::read(first, count);
    has_ended_ = block.shape()[0] < count;
    if (has_ended_) compare_with_header(first + block.shape()[0]);
    return block;
  }

 private:
  // A number of 16 bits in the fmt chunk.
  [[nodiscard]] std::int64_t field(int offset) const {
    return static_cast<std::int64_t>(number_at(chunks_.format, offset, 2, chunks_.order));
  }
  [[nodiscard]] std::int64_t block_bytes() const { return std::max<std::int64_t>(field(12), 1); }

  // A short last block holds fewer frames of ADPCM, at 4 bits a sample, and none of GSM. libsndfile
  // also takes the byte that pads a chunk for the start of a block.
  [[nodiscard]] std::int64_t without_missing_frames(std::int64_t frames, std::int64_t bytes) const {
    const std::int64_t whole_blocks = bytes / block_bytes();
    const std::int64_t block_frames = field(18);
    const std::int64_t missing = (block_bytes() - bytes % block_bytes()) * 2 / info.channels;
    const std::int64_t last =
        field(14) == 4 ? std::max<std::int64_t>(block_frames - missing, 0) : 0;
    return block_frames > 0 ? std::min(frames, whole_blocks * block_frames + last) : frames;
  }

  void open_samples(std::int64_t bytes) {
    if (chunks_.format.empty())
      file().fail("cannot be read as WAV: no fmt chunk comes before the samples");
    if (field(0) == mp3_format_tag) {
      file().fail("MP3 inside WAV is not supported; copy the stream to an .mp3 file");
    }
    bytes = std::min(bytes, max_compressed_bytes);
    // libsndfile drops a short last block of some encodings, so it is shown a whole one.
    const std::int64_t zeros = (block_bytes() - bytes % block_bytes()) % block_bytes();
    open(chunks_.bare_header(bytes + zeros), chunks_.data_start, bytes, zeros);
    // libsndfile takes padded samples, such as 24 bits in 4 bytes, for packed ones and gives noise.
    if (frame_bytes() > 0 && block_bytes() > frame_bytes()) {
      file().fail("padded samples are not supported: a frame of {} x {} bits takes {} bytes",
                  info.channels, field(14), block_bytes());
    }
  }

  void open_file() {
    const std::int64_t held = file().size() - chunks_.data_start;
    const std::int64_t counted = chunks_.data_bytes;
    const std::int64_t bytes = counted < held && chunks_.read_past_samples() ? counted : held;
    open_samples(bytes);
    if (frame_bytes() > 0) {
      open_bare(chunks_.order, chunks_.data_start, bytes);
      compare_with_header(bytes / frame_bytes());
      return;
    }
    if (bytes > max_compressed_bytes) file().fail("compressed samples are over the limit of 4 GiB");
    info.frames = without_missing_frames(count_frames(), bytes);
    if (chunks_.is_size_known && bytes != counted) {
      warnings.push_back(file().message(
          "the header counts {} bytes of samples, and the file has {}, which were read", counted,
          bytes));
    }
  }

  void compare_with_header(std::int64_t frames) {
    const std::int64_t counted = chunks_.data_bytes / frame_bytes();
    if (!chunks_.is_size_known) return;
    if (frames < counted) {
      warnings.push_back(
          file().message("the file is cut short: read {} of the {} frames that its header promises",
                         frames, counted));
    } else if (counted > 0 || !file().is_pipe()) {
      warn_of_uncounted_frames(counted, frames);
    }
  }

  void open_pipe() {
    open_samples(0);
    if (frame_bytes() == 0)
      file().fail("compressed samples cannot come from a pipe; save them to a file");
    end_ = chunks_.is_size_known ? chunks_.data_bytes : endless;
    open_bare(chunks_.order, endless, [this](std::int64_t offset, void* bytes, std::int64_t count) {
      return read_pipe(offset, static_cast<char*>(bytes), count);
    });
  }

  // Only at the end that the header gives does it show whether more samples follow.
  std::int64_t read_pipe(std::int64_t offset, char* bytes, std::int64_t count) {
    const std::int64_t at = chunks_.data_start + offset;
    const std::int64_t got = file().read_some(at, bytes, std::min(count, end_ - offset));
    if (got == count || offset + got < end_ || std::exchange(has_passed_end_, true)) return got;
    const std::size_t earlier_chunks = chunks_.others.size();
    if (!chunks_.read_past_samples()) {
      end_ = endless;
      return got + file().read_some(at + got, bytes + got, count - got);
    }
    if (chunks_.others.size() > earlier_chunks) {
      warnings.push_back(
          file().message("the {} chunk comes after the samples, too late to be read from a pipe",
                         excerpt(chunks_.others[earlier_chunks].id)));
    }
    return got;
  }

  WavChunks chunks_;
  std::int64_t end_ = 0;  // Of a pipe's samples, in bytes from their start.
  bool has_passed_end_ = false;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<Source> open_wav(const std::string& path, FileType type) {
  auto file = std::make_unique<InputFile>(path, Pipes::allowed);
  if (!WavChunks::starts(*file)) {
    if (type == FileType::raw) return nullptr;
    if (file->peek(0, 1).empty()) file->fail("the file is empty");
    file->fail("not a {} file: it does not start with a RIFF WAVE header", sound_name(type));
  }
  return std::make_unique<WavSource>(std::move(file), type == FileType::raw ? FileType::wav : type);
}

}  // namespace cisoid::io
