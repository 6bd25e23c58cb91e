// Writes WAV and FLAC through libsndfile. Integers are rounded and clipped before it sees them,
// since its own conversion scales by 2^(bits - 1) - 1 and wraps, or else rounds down.
#include <algorithm>
#include <cmath>
#include <limits>

#include "io/formats.hpp"
#include "io/samples.hpp"
#include "io/sound.hpp"

namespace cisoid::io {
namespace {

// libsndfile's own limits.
constexpr int max_wav_channels = 1024;
constexpr int max_flac_channels = 8;
constexpr int max_flac_rate = 655350;
constexpr int max_odd_flac_rate = 65535;

constexpr std::int64_t max_riff_data_bytes = unknown_riff_size - (1 << 16);  // Room for the header.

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
      : file_(path), type_(type), max_frames_(options.max_frames) {
    header_.samplerate = whole_rate(options.rate);
    if (options.format) {
      report.format = nearest_format(type, *options.format);
      if (*report.format != *options.format) {
        warn("{} has no {} samples, so they are stored as {}", sound_name(type),
             options.format->name(), report.format->name());
      }
    }
  }

  void start(const BlockLayout& layout) override {
    const std::int64_t channels = layout.channels() * (is_complex(layout.dtype) ? 2 : 1);
    check_samples(file_, sound_name(type_), layout, channels,
                  type_ == FileType::wav ? max_wav_channels : max_flac_channels);
    if (is_complex(layout.dtype)) {
      warn("{} has no complex samples, so each channel is stored as two: real, then imaginary",
           sound_name(type_));
    }
    if (!report.format) {
      const bool single = layout.dtype == float32 || layout.dtype == complex64;
      report.format = nearest_format(type_, single ? SampleFormat::float32 : SampleFormat::float64);
    }
    header_.channels = static_cast<int>(channels);
    encoder_.emplace(file_, *report.format);
  }

  void append(const Array& block) override {
    if (!sound_) open(max_frames_);
    if (container() == SF_FORMAT_WAV && report.frames + block.shape()[0] > max_riff_frames_) {
      file_.fail("the samples pass 4 GiB, which the header has no room for; raise max_frames");
    }
    const std::int64_t total = number_count(block);
    const std::int64_t batch = batch_numbers / header_.channels * header_.channels;
    for (std::int64_t first = 0; first < total; first += batch) {
      const std::int64_t count = std::min(batch, total - first);
      if (write(encoder_->encode(block, first, count, true).data(), count) != count) {
        file_.fail("cannot write: {}", sf_strerror(sound_.get()));
      }
    }
  }

  void commit() override {
    if (!sound_) open(0);  // With room for RF64, an empty file's header would have a wrong size.
    if (const int error = sf_close(sound_.release())) {
      file_.fail("cannot write: {}", sf_error_number(error));
    }
    if (type_ == FileType::flac) check_last_frame();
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
    if (whole != *rate) {
      warn("{} holds whole rates, so {} Hz is stored as {} Hz", sound_name(type_), *rate, whole);
    }
    return static_cast<int>(whole);
  }

  [[nodiscard]] int container() const { return header_.format & SF_FORMAT_TYPEMASK; }

  void open(std::optional<std::int64_t> max_frames) {
    const Encoding& encoding =
        *std::ranges::find(encodings, SampleFormat{*report.format}, &Encoding::format);
    max_riff_frames_ = max_riff_data_bytes / (header_.channels * encoding.bits / 8);
    const int wav = max_frames && *max_frames <= max_riff_frames_ ? SF_FORMAT_WAV : SF_FORMAT_RF64;
    header_.format = (type_ == FileType::flac ? SF_FORMAT_FLAC : wav) | encoding.subtype;
    std::string cause;
    sound_ = open_with_sndfile(file_, SFM_WRITE, header_, cause);
    if (!sound_) file_.fail("cannot write: {}", cause);
    if (container() == SF_FORMAT_WAV) {
      // That chunk holds the time of day. RF64 has none, and would gain one from this call.
      sf_command(sound_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    } else if (container() == SF_FORMAT_RF64) {
      sf_command(sound_.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
    } else {
      // Otherwise a FLAC file with no frames would have no header either.
      sf_command(sound_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
      if (sf_error(sound_.get()) != SF_ERR_NO_ERROR) {
        file_.fail("cannot write: {}", sf_strerror(sound_.get()));
      }
    }
  }

  sf_count_t write(const void* numbers, sf_count_t count) {
    switch (*report.format) {
      case SampleFormat::float32:
        return sf_write_float(sound_.get(), static_cast<const float*>(numbers), count);
      case SampleFormat::float64:
        return sf_write_double(sound_.get(), static_cast<const double*>(numbers), count);
      default: return sf_write_int(sound_.get(), static_cast<const int*>(numbers), count);
    }
  }

  // The encoder writes its last frames on closing, and libsndfile does not say if that fails.
  void check_last_frame() const {
    SF_INFO found{};
    std::string cause;
    const Sound sound = open_with_sndfile(file_, SFM_READ, found, cause);
    std::array<int, max_flac_channels> frame{};
    if (sound && (report.frames == 0 || (sf_seek(sound.get(), report.frames - 1, SEEK_SET) >= 0 &&
                                         sf_readf_int(sound.get(), frame.data(), 1) == 1))) {
      return;
    }
    file_.fail("cannot write: the end of the file was lost; the disk may be full");
  }

  OutputFile file_;
  FileType type_;
  std::optional<std::int64_t> max_frames_;
  std::int64_t max_riff_frames_ = 0;
  SF_INFO header_{};
  Sound sound_;
  std::optional<Encoder> encoder_;
};

}  // namespace

std::unique_ptr<Sink> create_sound(const std::string& path, FileType type,
                                   const WriteOptions& options) {
  return std::make_unique<SoundSink>(path, type, options);
}

}  // namespace cisoid::io
