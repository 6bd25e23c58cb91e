// Reads WAV and FLAC through libsndfile, with checks for what it would misread or let pass.
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "io/formats.hpp"
#include "io/samples.hpp"
#include "io/sound.hpp"

namespace cisoid::io {
namespace {

constexpr std::string_view supported =
    "convert it to integers of up to 32 bits or to floating point";

// A chunk's stated size and its first bytes; zeros if there is no such chunk.
struct Chunk {
  std::uint32_t size = 0;
  std::array<std::uint8_t, 16> start{};

  Chunk(SNDFILE* sound, std::string_view id) {
    SF_CHUNK_INFO info{};
    info.id_size = id.copy(info.id, id.size());
    const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(sound, &info);
    if (found == nullptr || sf_get_chunk_size(found, &info) != SF_ERR_NO_ERROR) return;
    size = info.datalen;
    if (size < start.size()) return;
    info.datalen = start.size();
    info.data = start.data();
    sf_get_chunk_data(found, &info);
  }

  [[nodiscard]] std::uint64_t number(int offset, int bytes, bool big_endian) const {
    std::uint64_t value = 0;
    for (int k = 0; k < bytes; ++k) {
      value = value << 8 | start.at(offset + (big_endian ? k : bytes - 1 - k));
    }
    return value;
  }
};

class SoundSource : public Source {
 public:
  SoundSource(const std::string& path, FileType type) : file_(path) {
    file_.check_not_empty();
    info.type = type;
    check_signature();
    open();
    const Encoding& encoding = find_encoding();
    set_channels(header_.channels);
    info.dtype = exact_dtype(encoding.format, false);
    info.rate = header_.samplerate;
    info.format = encoding.format;
    info.frames = type == FileType::wav ? count_wav_frames(encoding) : count_flac_frames();
  }

  Array read(std::int64_t first, std::int64_t count) override {
    const Array block = new_block(count);
    if (count > 0 && (!go_to(first) || fill(block) != count || has_failed())) {
      position_ = -1;
      file_.fail("the file is damaged between frames {} and {}: {}", first, first + count,
                 has_failed() ? sf_strerror(sound_.get()) : "some are missing");
    }
    return block;
  }

 private:
  // libsndfile goes by content, and would take any format that it knows.
  void check_signature() const {
    const std::string start = file_.peek(0, 4);
    if (info.type == FileType::flac) {
      if (start != "fLaC" && !start.starts_with("ID3")) {
        file_.fail("not a FLAC file: it does not start with fLaC");
      }
    } else if ((start != "RIFF" && start != "RIFX" && start != "RF64") ||
               file_.peek(8, 4) != "WAVE") {
      file_.fail("not a WAV file: it does not start with a RIFF WAVE header");
    }
  }

  void open() {
    std::string cause;
    header_ = {};
    sound_ = open_with_sndfile(file_, SFM_READ, header_, cause);
    position_ = 0;
    if (cause.find("unimplemented") != std::string::npos) {
      file_.fail("the {} file's sample format is not supported; {}", sound_name(info.type),
                 info.type == FileType::wav ? supported : "convert it to 8, 16 or 24 bits");
    }
    if (!sound_) file_.fail("cannot be read as {}: {}", sound_name(info.type), cause);
    if (info.type == FileType::flac && (header_.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC) {
      file_.fail("not a FLAC file: something else follows its ID3 tag");
    }
  }

  [[nodiscard]] const Encoding& find_encoding() const {
    const int subtype = header_.format & SF_FORMAT_SUBMASK;
    const auto* encoding = std::ranges::find(encodings, subtype, &Encoding::subtype);
    if (encoding == encodings.end()) {
      SF_FORMAT_INFO known{.format = subtype, .name = "compressed", .extension = nullptr};
      sf_command(nullptr, SFC_GET_FORMAT_INFO, &known, sizeof known);
      file_.fail("{} samples are not supported; {}", known.name, supported);
    }
    return *encoding;
  }

  // How many bytes of samples the header promises, unless it was written to a pipe and cannot say.
  [[nodiscard]] std::optional<std::uint64_t> promised_bytes() const {
    if ((header_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_RF64) {
      return Chunk(sound_.get(), "ds64").number(8, 8, false);
    }
    const std::uint32_t size = Chunk(sound_.get(), "data").size;
    return size == unknown_riff_size ? std::nullopt : std::optional(size);
  }

  std::int64_t count_wav_frames(const Encoding& encoding) {
    const int frame_bytes = header_.channels * encoding.bits / 8;
    // libsndfile takes padded samples, such as 24 bits in 4 bytes, for packed ones and gives noise.
    const auto stated = Chunk(sound_.get(), "fmt ").number(12, 2, file_.peek(0, 4) == "RIFX");
    if (std::cmp_greater(stated, frame_bytes)) {
      file_.fail("padded samples are not supported: a frame of {} x {} bits takes {} bytes",
                 header_.channels, encoding.bits, stated);
    }
    const std::optional<std::uint64_t> promised = promised_bytes();
    // Opening left the descriptor at the first sample. A cut RF64 file's count is not to be
    // trusted.
    const std::int64_t start = lseek(file_.descriptor(), 0, SEEK_CUR);
    const std::int64_t held = (file_.size() - start) / frame_bytes;
    const std::int64_t frames = std::max<std::int64_t>(std::min(header_.frames, held), 0);
    if (promised && std::cmp_greater(*promised / frame_bytes, frames)) {
      warnings.push_back(
          file_.message("the file is cut short: read {} of the {} frames that its header promises",
                        frames, *promised / frame_bytes));
    } else if (!promised && held > frames) {
      warnings.push_back(file_.message("read the first 4 GiB, which is all that WAV holds"));
    } else if (promised && std::cmp_equal(*promised / frame_bytes, frames)) {
      check_what_follows(start + static_cast<std::int64_t>(*promised + *promised % 2), frames);
    }
    return frames;
  }

  // A recorder that is stopped short leaves a header that counts none of its samples, or too few.
  void check_what_follows(std::int64_t end, std::int64_t frames) {
    constexpr int chunk_header_bytes = 8;
    const std::int64_t rest = file_.size() - end;
    // Three letters, since an ID3 tag may stand there too.
    const auto is_in_name = [](char c) { return c >= ' ' && c <= '~'; };
    if (rest < chunk_header_bytes || std::ranges::all_of(file_.peek(end, 3), is_in_name)) return;
    const std::string cause = fmt::format(
        "the header counts {} frames, but {} more bytes follow; if the recording was stopped "
        "short, copy it to a .raw file and read that",
        frames, rest);
    if (frames == 0) file_.fail("{}", cause);
    warnings.push_back(file_.message("{}", cause));
  }

  std::int64_t count_flac_frames() {
    std::int64_t frames = header_.frames;
    if (frames == SF_COUNT_MAX) {  // It was written to a pipe, or has none.
      const Array scratch = new_block(batch_numbers);
      while (fill(scratch) == batch_numbers && !has_failed()) {
      }
      if (has_failed()) file_.fail("the file is damaged: {}", sf_strerror(sound_.get()));
      frames = position_;
    } else if (frames > 0 && !(go_to(frames - 1) && fill(new_block(1)) == 1)) {
      file_.fail(
          "the file is cut short or damaged: it lacks the last of the {} frames that its "
          "header promises",
          frames);
    }
    open();
    return frames;
  }

  bool go_to(std::int64_t frame) {
    if (frame != position_) position_ = sf_seek(sound_.get(), frame, SEEK_SET);
    return frame == position_;
  }

  std::int64_t fill(const Array& block) {
    const std::int64_t count = block.shape()[0];
    const sf_count_t got = info.dtype == float64
                               ? sf_readf_double(sound_.get(), block.data<double>(), count)
                               : sf_readf_float(sound_.get(), block.data<float>(), count);
    position_ += got;
    return got;
  }

  [[nodiscard]] bool has_failed() const { return sf_error(sound_.get()) != SF_ERR_NO_ERROR; }

  InputFile file_;
  SF_INFO header_{};
  Sound sound_;
  std::int64_t position_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_sound(const std::string& path, FileType type) {
  return std::make_unique<SoundSource>(path, type);
}

}  // namespace cisoid::io
