// Writes WAV and FLAC through libsndfile. Integers are rounded and clipped before it sees them,
// since its own conversion scales by 2^(bits - 1) - 1 and wraps, or else rounds down.
#include <algorithm>
#include <cmath>
#include <limits>

#include "io/bytes.hpp"
#include "io/formats.hpp"
#include "io/samples.hpp"
#include "io/sound/codec.hpp"
#include "io/sound/metadata.hpp"

namespace cisoid::io {
namespace {

// libsndfile's own limits.
constexpr int max_flac_channels = 8;
constexpr int max_flac_rate = 655350;
constexpr int max_odd_flac_rate = 65535;

constexpr std::int64_t max_riff_data_bytes = 0xffff0000;  // That leaves room for the header.
// A rate is rounded by no more than a sound card's clock may be off.
constexpr double max_rate_error = 1e-4;
// The signature and the stream's description, which other blocks of metadata follow.
constexpr std::int64_t flac_start_bytes = 42;

// In the order of a channel mask's bits.
constexpr int speakers[] = {SF_CHANNEL_MAP_LEFT,
                            SF_CHANNEL_MAP_RIGHT,
                            SF_CHANNEL_MAP_CENTER,
                            SF_CHANNEL_MAP_LFE,
                            SF_CHANNEL_MAP_REAR_LEFT,
                            SF_CHANNEL_MAP_REAR_RIGHT,
                            SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
                            SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
                            SF_CHANNEL_MAP_REAR_CENTER,
                            SF_CHANNEL_MAP_SIDE_LEFT,
                            SF_CHANNEL_MAP_SIDE_RIGHT,
                            SF_CHANNEL_MAP_TOP_CENTER,
                            SF_CHANNEL_MAP_TOP_FRONT_LEFT,
                            SF_CHANNEL_MAP_TOP_FRONT_CENTER,
                            SF_CHANNEL_MAP_TOP_FRONT_RIGHT,
                            SF_CHANNEL_MAP_TOP_REAR_LEFT,
                            SF_CHANNEL_MAP_TOP_REAR_CENTER,
                            SF_CHANNEL_MAP_TOP_REAR_RIGHT};

// WAV's 8-bit integers are unsigned and its others signed. FLAC's are all signed.
SampleFormat nearest_format(FileType type, SampleFormat format) {
  const int bits = bits_of(format);
  if (bits == 8) return type == FileType::wav ? SampleFormat::uint8 : SampleFormat::int8;
  if (bits == 16) return SampleFormat::int16;
  if (type == FileType::flac) return SampleFormat::int24;
  return format == SampleFormat::uint32 ? SampleFormat::int32 : format;
}

class SoundSink : public Sink {
 public:
  SoundSink(const std::string& path, FileType type, const WriteOptions& options)
      : file_(path), type_(type), options_(options) {
    header_.samplerate = whole_rate(options.rate);
    if (options.format) {
      report.format = nearest_format(type, *options.format);
      if (*report.format != *options.format) warn_of_other_format(*options.format);
    }
  }

  void start(const BlockLayout& layout) override {
    const std::int64_t channels = layout.channels() * (is_complex(layout.dtype) ? 2 : 1);
    check_samples(file_, sound_name(type_), layout, channels,
                  type_ == FileType::wav ? max_sound_channels : max_flac_channels);
    is_complex_ = is_complex(layout.dtype);
    if (!report.format) {
      const SampleFormat own = format_of(layout.dtype).value();
      report.format = nearest_format(type_, own);
      if (!is_float(own) && bits_of(*report.format) < bits_of(own)) warn_of_other_format(own);
    }
    header_.channels = static_cast<int>(channels);
    encoder_.emplace(file_, *report.format);
  }

  void append(const Array& block) override {
    if (!codec_) open(options_.max_frames);
    if (is_riff() && report.frames + block.shape()[0] > max_riff_frames_) {
      file_.fail("the samples pass 4 GiB, which the header has no room for; raise max_frames");
    }
    const std::int64_t total = number_count(block);
    const std::int64_t batch = batch_numbers / header_.channels * header_.channels;
    for (std::int64_t first = 0; first < total; first += batch) {
      const std::int64_t count = std::min(batch, total - first);
      const sf_count_t written = write(encoder_->encode(block, first, count, true).data(), count);
      check();
      if (written != count) file_.fail("cannot write: libsndfile took too few samples");
    }
  }

  void commit() override {
    if (!codec_) open(0);  // With room for RF64, an empty file's header would have a wrong size.
    codec_->close();
    check();
    if (!flac_blocks_.empty()) put_flac_blocks();
    encoder_->finish(report);
    if (is_float(*report.format) && encoder_->peak() > 1) {
      warn("the peak of {:.6g} is stored as it is, but players clip at full scale, which is 1",
           encoder_->peak());
    }
    OutputFile::commit({&file_});
  }

 private:
  template <typename... Values>
  void warn(fmt::format_string<Values...> text, Values&&... values) {
    report.warnings.push_back(file_.message(text, std::forward<Values>(values)...));
  }

  int whole_rate(std::optional<double> rate) {
    const int max_rate = type_ == FileType::wav ? std::numeric_limits<int>::max() : max_flac_rate;
    if (!rate) file_.fail("{} needs a sample rate", sound_name(type_));
    const double whole = std::round(*rate);
    if (!(whole >= 1 && whole <= max_rate)) {
      file_.fail("{} holds rates from 1 to {} Hz, not {}; use SigMF or .npy", sound_name(type_),
                 max_rate, *rate);
    }
    if (type_ == FileType::flac && whole > max_odd_flac_rate && std::fmod(whole, 10) != 0) {
      file_.fail("above {} Hz, FLAC holds only multiples of 10 Hz, not {}; use .wav",
                 max_odd_flac_rate, *rate);
    }
    if (std::abs(whole - *rate) > max_rate_error * whole) {
      file_.fail(
          "{} holds whole rates, and {} Hz is too far from one; resample, or use SigMF or .csv",
          sound_name(type_), *rate);
    }
    if (whole != *rate) {
      warn("{} holds whole rates, so {} Hz is stored as {} Hz", sound_name(type_), *rate, whole);
    }
    return static_cast<int>(whole);
  }

  void warn_of_other_format(Choice<SampleFormat> wanted) {
    warn("{} has no {} samples, so they are stored as {}", sound_name(type_), wanted.name(),
         report.format->name());
  }

  [[nodiscard]] bool is_riff() const {
    return type_ == FileType::wav && (header_.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_RF64;
  }

  void check() const {
    if (const auto cause = codec_->failure()) file_.fail("cannot write: {}", *cause);
  }

  void open(std::optional<std::int64_t> max_frames) {
    const Encoding& encoding =
        *std::ranges::find(encodings, SampleFormat{*report.format}, &Encoding::format);
    max_riff_frames_ = max_riff_data_bytes / (header_.channels * encoding.bits / 8);
    SoundMetadata metadata(options_, header_.channels, is_complex_);
    const int riff = metadata.channel_mask ? SF_FORMAT_WAVEX : SF_FORMAT_WAV;
    const int wav = max_frames && *max_frames <= max_riff_frames_ ? riff : SF_FORMAT_RF64;
    header_.format = (type_ == FileType::flac ? SF_FORMAT_FLAC : wav) | encoding.subtype;
    if (type_ == FileType::flac) flac_blocks_ = make_flac_blocks(metadata);
    codec_.emplace(SFM_WRITE, header_, 0,
                   [this](std::int64_t offset, void* bytes, std::int64_t count) {
                     store(offset, std::string_view(static_cast<const char*>(bytes), count));
                     return count;
                   });
    check();
    if (type_ == FileType::wav) describe_wav(metadata);
    warn_of_dropped_tags(file_.name(), metadata.tags, report);
    // Otherwise a file with no frames would lack part of its header.
    sf_command(codec_->get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
    check();
  }

  void describe_wav(SoundMetadata& metadata) {
    SNDFILE* sound = codec_->get();
    if (is_riff()) {
      // That chunk holds the time of day. RF64 has none, and would gain one from this call.
      sf_command(sound, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    } else {
      sf_command(sound, SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
    }
    if (metadata.channel_mask) {
      std::vector<int> map;
      for (std::size_t bit = 0; bit < std::size(speakers); ++bit) {
        if ((*metadata.channel_mask >> bit & 1) != 0) map.push_back(speakers[bit]);
      }
      sf_command(sound, SFC_SET_CHANNEL_MAP_INFO, map.data(),
                 static_cast<int>(map.size() * sizeof(int)));
    }
    for (Chunk& chunk : make_wav_chunks(metadata)) {
      SF_CHUNK_INFO info{};
      info.id_size = chunk.id.copy(info.id, chunk.id.size());
      info.datalen = chunk.body.size();
      info.data = chunk.body.data();
      if (const int error = sf_set_chunk(sound, &info))
        file_.fail("cannot write: {}", sf_error_number(error));
    }
  }

  // It leaves a gap for our FLAC blocks, and notes the header of the encoder's own, which follows.
  void store(std::int64_t offset, std::string_view bytes) {
    const std::size_t before =
        std::clamp<std::int64_t>(flac_start_bytes - offset, 0, std::ssize(bytes));
    if (before > 0) file_.write_at(offset, bytes.substr(0, before));
    if (before == bytes.size()) return;
    file_.write_at(std::max(offset, flac_start_bytes) + std::ssize(flac_blocks_),
                   bytes.substr(before));
    next_block_ += bytes.substr(before, 4 - next_block_.size());
  }

  // A file may have one block of comments, so the encoder's, which is empty, becomes padding.
  void put_flac_blocks() {
    constexpr char last_padding = '\x81';
    const std::size_t size = number_at(next_block_, 1, 3, std::endian::big);
    file_.write_at(flac_start_bytes,
                   flac_blocks_ + last_padding + next_block_.substr(1) + std::string(size, '\0'));
  }

  sf_count_t write(const void* numbers, sf_count_t count) {
    switch (*report.format) {
      case SampleFormat::float32:
        return sf_write_float(codec_->get(), static_cast<const float*>(numbers), count);
      case SampleFormat::float64:
        return sf_write_double(codec_->get(), static_cast<const double*>(numbers), count);
      default: return sf_write_int(codec_->get(), static_cast<const int*>(numbers), count);
    }
  }

  OutputFile file_;
  FileType type_;
  WriteOptions options_;
  bool is_complex_ = false;
  std::int64_t max_riff_frames_ = 0;
  SF_INFO header_{};
  std::string flac_blocks_;
  std::string next_block_;
  std::optional<Codec> codec_;  // After what it writes with, as closing writes too.
  std::optional<Encoder> encoder_;
};

}  // namespace

std::unique_ptr<Sink> create_sound(const std::string& path, FileType type,
                                   const WriteOptions& options) {
  return std::make_unique<SoundSink>(path, type, options);
}

}  // namespace cisoid::io
