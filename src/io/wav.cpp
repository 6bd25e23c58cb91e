// WAV through libsndfile, with checks for what it would misread or let pass in silence.
#include <fcntl.h>
#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <mutex>
#include <span>

#include "cisoid/creation.hpp"
#include "formats.hpp"

namespace cisoid::io {
namespace {

constexpr int max_channels = 1024;  // libsndfile's own limit.
constexpr std::int64_t block_samples = 1 << 16;
constexpr std::uint32_t unknown_size = 0xffffffff;

struct Encoding {
  int subtype;
  int bits;
  SampleFormat format;
};

// The first with a format is the one that is written.
constexpr std::array<Encoding, 8> encodings = {{{SF_FORMAT_PCM_U8, 8, SampleFormat::uint8},
                                                {SF_FORMAT_PCM_16, 16, SampleFormat::int16},
                                                {SF_FORMAT_PCM_24, 24, SampleFormat::int24},
                                                {SF_FORMAT_PCM_32, 32, SampleFormat::int32},
                                                {SF_FORMAT_FLOAT, 32, SampleFormat::float32},
                                                {SF_FORMAT_DOUBLE, 64, SampleFormat::float64},
                                                {SF_FORMAT_ULAW, 8, SampleFormat::int16},
                                                {SF_FORMAT_ALAW, 8, SampleFormat::int16}}};

constexpr std::string_view supported =
    "convert it to integers of up to 32 bits or to floating point";

struct CloseSound {
  void operator()(SNDFILE* sound) const { sf_close(sound); }
};
using Sound = std::unique_ptr<SNDFILE, CloseSound>;

Sound open_sound(const File& file, int mode, SF_INFO& info) {
  static std::mutex mutex;  // libsndfile reports a failure to open through a global.
  const std::lock_guard lock(mutex);
  // It gets a descriptor of its own, since some versions close it on failure whatever they are
  // told.
  Sound sound(sf_open_fd(fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0), mode, &info, SF_TRUE));
  if (sound) return sound;
  const std::string_view cause = sf_strerror(nullptr);
  if (mode == SFM_WRITE) file.fail("cannot write: {}", cause);
  if (cause.find("unimplemented") != std::string_view::npos) {
    file.fail("the WAV file's sample format is not supported; {}", supported);
  }
  file.fail("cannot be read as WAV: {}", cause);
}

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

const Encoding& check_encoding(const InputFile& file, SNDFILE* sound, const SF_INFO& info,
                               bool big_endian) {
  const int subtype = info.format & SF_FORMAT_SUBMASK;
  const auto* encoding = std::ranges::find(encodings, subtype, &Encoding::subtype);
  if (encoding == encodings.end()) {
    SF_FORMAT_INFO known{.format = subtype, .name = "compressed", .extension = nullptr};
    sf_command(nullptr, SFC_GET_FORMAT_INFO, &known, sizeof known);
    file.fail("{} samples are not supported; {}", known.name, supported);
  }
  // libsndfile takes padded samples, such as 24 bits in 4 bytes, for packed ones and gives noise.
  const std::uint64_t frame_bytes = Chunk(sound, "fmt ").number(12, 2, big_endian);
  if (std::cmp_greater(frame_bytes, info.channels * encoding->bits / 8)) {
    file.fail("padded samples are not supported: a frame of {} x {} bits takes {} bytes",
              info.channels, encoding->bits, frame_bytes);
  }
  return *encoding;
}

// How many bytes of samples the header promises, unless it was written to a pipe and cannot say.
std::optional<std::uint64_t> promised_bytes(SNDFILE* sound, const SF_INFO& info) {
  if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_RF64) {
    return Chunk(sound, "ds64").number(8, 8, false);
  }
  const std::uint32_t size = Chunk(sound, "data").size;
  return size == unknown_size ? std::nullopt : std::optional(size);
}

int check_rate(const OutputFile& file, std::optional<double> rate, WriteReport& report) {
  constexpr int max_rate = std::numeric_limits<int>::max();
  if (!rate) file.fail("WAV needs a sample rate");
  const double whole = std::round(*rate);
  if (!(whole >= 1 && whole <= max_rate)) {
    file.fail("WAV holds rates from 1 to {} Hz, not {}; use .npy", max_rate, *rate);
  }
  if (whole != *rate) {
    report.warnings.push_back(
        file.message("WAV holds whole rates, so {} Hz is stored as {} Hz", *rate, whole));
  }
  return static_cast<int>(whole);
}

int check_channels(const OutputFile& file, const Array& samples) {
  if (!is_inexact(samples.dtype())) {
    file.fail("WAV takes floating-point samples with full scale at 1, not {}; use .npy",
              name(samples.dtype()));
  }
  if (samples.ndim() != 1 && samples.ndim() != 2) {
    file.fail("WAV holds 1 or 2 axes, not {}; use .npy", samples.ndim());
  }
  const std::int64_t channels =
      (samples.ndim() == 2 ? samples.shape()[1] : 1) * (is_complex(samples.dtype()) ? 2 : 1);
  if (channels < 1 || channels > max_channels) {
    file.fail("WAV holds 1 to {} channels, not {}; time runs along the first axis", max_channels,
              channels);
  }
  return static_cast<int>(channels);
}

// Rounds and clips into the top bits of an int, which libsndfile then stores unchanged. Its own
// conversion scales by 2^(bits - 1) - 1 and wraps, or else rounds down.
std::vector<int> quantise(const OutputFile& file, std::span<const double> values, int bits,
                          std::int64_t& clipped) {
  const double full_scale = std::ldexp(1.0, bits - 1);
  std::vector<int> levels(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (std::isnan(values[k])) file.fail("{}-bit integers cannot hold a NaN sample", bits);
    const double level = std::nearbyint(values[k] * full_scale);
    const double kept = std::clamp(level, -full_scale, full_scale - 1);
    clipped += kept != level;
    levels[k] = static_cast<int>(kept) << (32 - bits);
  }
  return levels;
}

// A finite sample must not turn into an infinity.
void check_fits_float32(const OutputFile& file, const std::vector<double>& values) {
  for (const double value : values) {
    if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) {
      file.fail("float32 cannot hold a sample of {}; scale the samples, or use float64", value);
    }
  }
}

// Returns the largest magnitude.
double write_frames(const OutputFile& file, SNDFILE* sound, const Array& samples, int channels,
                    const Encoding& encoding, std::int64_t& clipped) {
  const Array host = samples.to(Device::cpu());
  const std::int64_t block_frames = block_samples / channels;
  std::vector<double> values;
  double peak = 0;
  for (std::int64_t first = 0; first < host.shape()[0]; first += block_frames) {
    const Array block = host[Slice{first, first + block_frames}];
    values.resize(block.shape()[0] * channels);
    block.copy_to_host(values.data(), is_complex(host.dtype()) ? complex128 : float64);
    for (const double value : values) peak = std::max(peak, std::abs(value));
    if (encoding.format == SampleFormat::float32) check_fits_float32(file, values);
    const sf_count_t count = std::ssize(values);
    const sf_count_t written =
        encoding.format >= SampleFormat::float32
            ? sf_write_double(sound, values.data(), count)
            : sf_write_int(sound, quantise(file, values, encoding.bits, clipped).data(), count);
    if (written != count) file.fail("cannot write: {}", sf_strerror(sound));
  }
  return peak;
}

}  // namespace

Recording read_wav(const InputFile& file) {
  // libsndfile goes by content, and would take any format that it knows.
  const std::string container = file.peek(0, 4);
  if ((container != "RIFF" && container != "RIFX" && container != "RF64") ||
      file.peek(8, 4) != "WAVE") {
    file.fail("not a WAV file: it does not start with a RIFF WAVE header");
  }
  SF_INFO info{};
  const Sound sound = open_sound(file, SFM_READ, info);
  const Encoding& encoding = check_encoding(file, sound.get(), info, container == "RIFX");
  const int frame_bytes = info.channels * encoding.bits / 8;
  const std::int64_t frames = std::min(info.frames, file.size() / frame_bytes);

  const bool wide =
      encoding.format == SampleFormat::int32 || encoding.format == SampleFormat::float64;
  const Array samples = empty(info.channels == 1 ? Shape{frames} : Shape{frames, info.channels},
                              {.dtype = wide ? float64 : float32, .device = Device::cpu()});
  const sf_count_t got = wide ? sf_readf_double(sound.get(), samples.data<double>(), frames)
                              : sf_readf_float(sound.get(), samples.data<float>(), frames);
  if (sf_error(sound.get()) != SF_ERR_NO_ERROR) {
    file.fail("cannot read: {}", sf_strerror(sound.get()));
  }

  Recording recording{samples[Slice{0, got}], info.samplerate, encoding.format};
  const auto promised = promised_bytes(sound.get(), info);
  if (promised && std::cmp_greater(*promised / frame_bytes, got)) {
    recording.warnings.push_back(
        file.message("the file is cut short: read {} of the {} frames that its header promises",
                     got, *promised / frame_bytes));
  } else if (!promised && file.size() > unknown_size && got <= unknown_size / frame_bytes) {
    recording.warnings.push_back(file.message("read the first 4 GiB, which is all that WAV holds"));
  }
  return recording;
}

WriteReport write_wav(const OutputFile& file, const Array& samples, const WriteOptions& options) {
  WriteReport report;
  const bool single = samples.dtype() == float32 || samples.dtype() == complex64;
  const Choice<SampleFormat> format =
      options.format.value_or(single ? SampleFormat::float32 : SampleFormat::float64);
  const Encoding& encoding = *std::ranges::find(encodings, SampleFormat{format}, &Encoding::format);

  SF_INFO info{};
  info.channels = check_channels(file, samples);
  info.samplerate = check_rate(file, options.rate, report);
  constexpr std::int64_t max_riff_data_bytes = unknown_size - (1 << 16);  // Room for the header.
  const bool fits = samples.shape()[0] <= max_riff_data_bytes / (info.channels * encoding.bits / 8);
  info.format = (fits ? SF_FORMAT_WAV : SF_FORMAT_RF64) | encoding.subtype;

  Sound sound = open_sound(file, SFM_WRITE, info);
  sf_command(sound.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);  // It holds the time of day.
  const double peak =
      write_frames(file, sound.get(), samples, info.channels, encoding, report.clipped);
  if (const int error = sf_close(sound.release())) {
    file.fail("cannot write: {}", sf_error_number(error));
  }

  if (is_complex(samples.dtype())) {
    report.warnings.push_back(file.message(
        "WAV has no complex samples, so each channel is stored as two: real, then imaginary"));
  }
  if (report.clipped > 0) {
    report.warnings.push_back(
        file.message("clipped {} samples to fit {}, with a peak of {:.6g}; float32 would keep them",
                     report.clipped, format.name(), peak));
  } else if (peak > 1 && format >= SampleFormat::float32) {
    report.warnings.push_back(file.message(
        "the peak of {:.6g} is stored as it is, but players clip at full scale, which is 1", peak));
  }
  return report;
}

}  // namespace cisoid::io
