#include "io/sound/sound_source.hpp"

#include <algorithm>

#include "io/samples.hpp"

namespace cisoid::io {
namespace {

int subtype_of(const SF_INFO& header) { return header.format & SF_FORMAT_SUBMASK; }

// The narrowest that holds what the decoder gives. Vorbis, Opus and MP3 have no such width.
std::optional<SampleFormat> decoded_format(int subtype) {
  const auto* encoding = std::ranges::find(encodings, subtype, &Encoding::subtype);
  if (encoding != encodings.end()) return encoding->format;
  switch (subtype) {
    case SF_FORMAT_ALAC_20:
    case SF_FORMAT_ALAC_24:
    case SF_FORMAT_DWVW_24: return SampleFormat::int24;
    case SF_FORMAT_ALAC_32: return SampleFormat::int32;
    default: break;
  }
  // Older versions of libsndfile have no names for MPEG's subtypes, which come last.
  if (subtype == SF_FORMAT_VORBIS || subtype == SF_FORMAT_OPUS || subtype > SF_FORMAT_ALAC_32) {
    return std::nullopt;
  }
  return SampleFormat::int16;
}

}  // namespace

SoundSource::SoundSource(std::unique_ptr<InputFile> file, FileType type) : file_(std::move(file)) {
  info.type = type;
}

void SoundSource::open(const std::string& header, std::int64_t start, std::int64_t bytes,
                       std::int64_t zeros) {
  size_ = std::ssize(header) + bytes + zeros;
  transfer_ = [this, header, start, bytes](std::int64_t offset, void* destination,
                                           std::int64_t count) {
    auto* next = static_cast<char*>(destination);
    const auto given = static_cast<std::int64_t>(
        offset < std::ssize(header) ? header.copy(next, count, offset) : 0);
    const std::int64_t at = offset + given - std::ssize(header);
    const std::int64_t held = std::clamp<std::int64_t>(bytes - at, 0, count - given);
    if (held > 0) file_->read(start + at, next + given, held);
    std::fill(next + given + held, next + count, '\0');
    return count;
  };
  restart();
  set_channels(codec_->header().channels);
  info.rate = codec_->header().samplerate;
  info.format = decoded_format(subtype_of(codec_->header()));
  info.dtype = info.format ? exact_dtype(*info.format, false) : float32;
}

void SoundSource::open_bare(std::endian order, std::int64_t bytes, Codec::Transfer transfer) {
  wanted_ = codec_->header();
  wanted_.format = SF_FORMAT_RAW | subtype_of(wanted_) |
                   (order == std::endian::big ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
  size_ = bytes;
  transfer_ = std::move(transfer);
  restart();
}

void SoundSource::open_bare(std::endian order, std::int64_t start, std::int64_t bytes) {
  info.frames = bytes / frame_bytes();
  open_bare(order, bytes,
            [this, start](std::int64_t offset, void* destination, std::int64_t count) {
              return file_->read_some(start + offset, destination, count);
            });
}

void SoundSource::restart() {
  codec_ = std::make_unique<Codec>(SFM_READ, wanted_, size_, transfer_);
  position_ = 0;
  if (codec_->get() != nullptr) return;
  const std::string cause = codec_->failure().value_or("");
  if (cause.find("unimplemented") != std::string::npos) {
    file_->fail("the {} file's sample format is not supported; convert it to {}",
                sound_name(info.type),
                info.type == FileType::flac ? "8, 16 or 24 bits"
                                            : "integers of up to 32 bits or to floating point");
  }
  file_->fail("cannot be read as {}: {}", sound_name(info.type), cause);
}

int SoundSource::frame_bytes() const {
  const auto* encoding =
      std::ranges::find(encodings, subtype_of(codec_->header()), &Encoding::subtype);
  if (encoding == encodings.end() || info.type == FileType::flac) return 0;
  return codec_->header().channels * encoding->bits / 8;
}

// Where the last frame could be reached only by decoding all, the file's size must do.
bool SoundSource::may_hold(std::int64_t frames) {
  constexpr std::int64_t max_frames_per_byte = 4096;  // Of silence in Vorbis.
  if (!can_seek()) return frames / max_frames_per_byte <= size_;
  return go_to(frames - 1) && fill(new_block(1)) == 1;
}

std::int64_t SoundSource::count_frames() {
  std::int64_t frames = codec_->header().frames;
  if (frames == SF_COUNT_MAX) {  // It was written to a pipe, or has none.
    const Array scratch = new_block(batch_numbers);
    while (fill(scratch) == batch_numbers && !codec_->failure()) {
    }
    if (const auto cause = codec_->failure()) file_->fail("the file is damaged: {}", *cause);
    frames = position_;
  } else if (frames < 0 || (frames > 0 && !may_hold(frames))) {
    file_->fail(
        "the file is cut short or damaged: it lacks the last of the {} frames that its "
        "header promises",
        frames);
  }
  restart();
  return frames;
}

void SoundSource::warn_of_uncounted_frames(std::int64_t counted, std::int64_t read) {
  if (read == counted) return;
  warnings.push_back(file_->message(
      "the header counts {} frames, as if the recording was stopped short; read all {}", counted,
      read));
}

Array SoundSource::read(std::int64_t first, std::int64_t count) {
  const Array block = new_block(count);
  if (count == 0) return block;
  const std::int64_t got = go_to(first) ? fill(block) : 0;
  const std::optional<std::string> cause = codec_->failure();
  if (cause || (got < count && info.frames)) {
    position_ = -1;
    file_->fail("the file is damaged between frames {} and {}: {}", first, first + count,
                cause.value_or("some are missing"));
  }
  return got == count ? block : block[Slice{0, got}];
}

// In Vorbis, libsndfile 1.2.0 may land on another frame than the one that it reports.
bool SoundSource::can_seek() const {
  return codec_->header().seekable != 0 && subtype_of(codec_->header()) != SF_FORMAT_VORBIS;
}

bool SoundSource::go_to(std::int64_t frame) {
  if (frame == position_) return true;
  if (can_seek()) {
    position_ = sf_seek(codec_->get(), frame, SEEK_SET);
    return frame == position_;
  }
  if (frame < position_ || position_ < 0) restart();
  while (position_ < frame && fill(new_block(std::min(frame - position_, batch_numbers))) > 0) {
  }
  return frame == position_;
}

std::int64_t SoundSource::fill(const Array& block) {
  const std::int64_t count = block.shape()[0];
  const sf_count_t got = info.dtype == float64
                             ? sf_readf_double(codec_->get(), block.data<double>(), count)
                             : sf_readf_float(codec_->get(), block.data<float>(), count);
  position_ += got;
  return got;
}

}  // namespace cisoid::io
