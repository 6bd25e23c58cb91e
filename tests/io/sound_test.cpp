// The types of sound file that are only read, and the ending of a pipe.
#include <fcntl.h>
#include <sndfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <future>
#include <span>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "io/bytes.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int mp3_format = 0x230000 | 0x82;  // Older versions of libsndfile have no name for it.
constexpr int frames = 100'001;

struct Kind {
  std::string name;
  int format;
  double error;  // The most that its encoding may change a sample, as a root mean square.
  int channels = 2;
};

class Sound : public testing::Test {
 protected:
  // A sweep, on levels that 16 bits hold.
  static std::vector<float> sweep(int channels) {
    std::vector<float> samples;
    for (int n = 0; n < frames; ++n) {
      for (int k = 0; k < channels; ++k) {
        samples.push_back(std::round(8000 * std::sin(0.03 * n + 2e-7 * n * n + k)) / 32768);
      }
    }
    return samples;
  }

  // Empty if this build of libsndfile has no such encoder.
  [[nodiscard]] std::string encode(const Kind& kind) const {
    SF_INFO header{};
    header.samplerate = 48000;
    header.channels = kind.channels;
    header.format = kind.format;
    SNDFILE* sound = sf_open((scratch / kind.name).c_str(), SFM_WRITE, &header);
    if (sound == nullptr) return "";
    sf_set_string(sound, SF_STR_TITLE, "A sweep");
    std::vector<short> levels;
    for (const float sample : sweep(kind.channels)) levels.push_back(sample * 32768);
    // libsndfile 1.2.0 garbles stereo integers on their way to MP3.
    const bool is_float =
        (kind.format & SF_FORMAT_SUBMASK) == SF_FORMAT_FLOAT || kind.format == mp3_format;
    is_float ? sf_writef_float(sound, sweep(kind.channels).data(), frames)
             : sf_writef_short(sound, levels.data(), frames);
    sf_close(sound);
    return bytes_of(scratch / kind.name);
  }

  [[nodiscard]] io::Recording read(const std::string& name, const std::string& bytes) const {
    return io::read(scratch.put(name, bytes), {.device = Device::cpu()});
  }

  static double distance(std::span<const float> a, std::span<const float> b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += std::pow(a[k] - b[k], 2);
    return std::sqrt(sum / static_cast<double>(a.size()));
  }

  Scratch scratch;
};

class EachSound : public Sound, public testing::WithParamInterface<Kind> {};
INSTANTIATE_TEST_SUITE_P(Kinds, EachSound,
                         testing::ValuesIn(std::vector<Kind>{
                             {"pcm.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 0},
                             {"float.aifc", SF_FORMAT_AIFF | SF_FORMAT_FLOAT, 0},
                             {"little.aif", SF_FORMAT_AIFF | SF_FORMAT_PCM_16 | SF_ENDIAN_LITTLE,
                              0},
                             {"ima.aifc", SF_FORMAT_AIFF | SF_FORMAT_IMA_ADPCM, 0.005},
                             {"pcm.w64", SF_FORMAT_W64 | SF_FORMAT_PCM_24, 0, 1},
                             {"ms.w64", SF_FORMAT_W64 | SF_FORMAT_MS_ADPCM, 0.005},
                             {"pcm.caf", SF_FORMAT_CAF | SF_FORMAT_PCM_32, 0},
                             {"alac.caf", SF_FORMAT_CAF | SF_FORMAT_ALAC_16, 0},
                             {"ulaw.au", SF_FORMAT_AU | SF_FORMAT_ULAW, 0.005},
                             {"ima.wav", SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, 0.005},
                             {"ms.wav", SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM, 0.005},
                             {"gsm.wav", SF_FORMAT_WAV | SF_FORMAT_GSM610, 0.05, 1},
                             {"vorbis.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0.01},
                             {"opus.opus", SF_FORMAT_OGG | SF_FORMAT_OPUS, 0.02},
                             {"lame.mp3", mp3_format, 0.01}}),
                         [](const auto& test) {
                           std::string name = test.param.name;
                           return name.replace(name.find('.'), 1, "_");
                         });

TEST_P(EachSound, GivesItsSamplesWholeAndFromAnyFrame) {
  const Kind& kind = GetParam();
  const std::string bytes = encode(kind);
  if (bytes.empty()) GTEST_SKIP() << "this libsndfile cannot write " << kind.name;

  const io::Recording got = read(kind.name, bytes);

  EXPECT_THAT(got.warnings, IsEmpty());
  EXPECT_EQ(got.rate, 48000);
  const std::vector<float> whole = got.samples.to_vector<float>();
  // Some encoders fill up their last block.
  const bool has_blocks = kind.error > 0 && got.format && !kind.name.starts_with("ulaw");
  ASSERT_GE(got.samples.shape()[0], frames);
  ASSERT_LE(got.samples.shape()[0], frames + (has_blocks ? 4096 : 0));
  EXPECT_LE(distance(sweep(kind.channels), whole), kind.error);
  if (!kind.name.ends_with("w64") && !kind.name.ends_with("au")) {
    EXPECT_THAT(got.tags, testing::Contains(testing::Pair("title", "A sweep")));
  }

  io::Reader reader(scratch / kind.name, {.device = Device::cpu()});
  for (const std::size_t first : {70'001, 3, 99'800, 0, 31'234, 31'500, 64'000, 98'000}) {
    reader.seek(static_cast<std::int64_t>(first));
    const std::vector<float> block = reader.read(200).to_vector<float>();
    EXPECT_LE(distance(block, std::span(whole).subspan(first * kind.channels)), 1e-6) << first;
  }
}

TEST_P(EachSound, IsNeverCutShortUnseen) {
  const std::string bytes = encode(GetParam());
  if (bytes.empty()) GTEST_SKIP() << "this libsndfile cannot write " << GetParam().name;
  std::string said;
  try {
    for (const std::string& warning :
         read(GetParam().name, bytes.substr(0, bytes.size() * 3 / 4)).warnings)
      said += warning;
  } catch (const io::FileError& error) {
    said = error.what();
  }
  EXPECT_THAT(said, HasSubstr(GetParam().name));
  EXPECT_ERROR(read(GetParam().name, std::string(999, 'x')), io::FileError, ": not a");
}

TEST_F(Sound, StaleSizesLoseNoSamplesInAiffAuOrCaf) {
  const auto big_endian = [](std::size_t size) {
    const std::string bytes = little_endian(size, 4);
    return std::string(bytes.rbegin(), bytes.rend());
  };
  for (const int counted : {0, 40}) {
    std::string aiff = encode({"a.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_16, 0, 1});
    const std::size_t samples = aiff.find("SSND") + 16;
    aiff.replace(4, 4, big_endian(samples + 2 * counted - 8));
    aiff.replace(aiff.find("COMM") + 10, 4, big_endian(counted));
    aiff.replace(samples - 12, 4, big_endian(8 + 2 * counted));
    std::string au = encode({"a.au", SF_FORMAT_AU | SF_FORMAT_PCM_16, 0, 1});
    au.replace(8, 4, big_endian(2 * counted));
    std::string caf = encode({"a.caf", SF_FORMAT_CAF | SF_FORMAT_PCM_16, 0, 1});
    const std::size_t size = caf.find("data") + 4;
    caf.replace(size + 4, 4, big_endian(4 + 2 * counted));
    const std::string unfinished = std::string(caf).replace(size, 8, 8, '\xff');
    for (const io::Recording& got :
         {read("a.aiff", aiff), read("a.au", au), read("a.caf", caf), read("a.caf", unfinished)}) {
      EXPECT_TRUE(got.samples.to_vector<float>() == sweep(1)) << counted;
    }
  }
}

TEST_F(Sound, AShortLastBlockGivesTheFramesThatItHolds) {
  for (const int subtype : {SF_FORMAT_IMA_ADPCM, SF_FORMAT_MS_ADPCM, SF_FORMAT_GSM610}) {
    std::string bytes = encode({"a.wav", SF_FORMAT_WAV | subtype, 0, 1});
    std::vector<float> expected = read("a.wav", bytes).samples.to_vector<float>();
    const std::size_t start = bytes.find("data") + 8;
    bytes.resize(bytes.size() - 40);
    bytes.replace(start - 4, 4, little_endian(bytes.size() - start, 4));
    expected.resize(expected.size() - (subtype == SF_FORMAT_GSM610 ? 320 : 80));
    EXPECT_TRUE(read("a.wav", bytes).samples.to_vector<float>() == expected) << subtype;
  }
}

TEST_F(Sound, AiffSamplesThatStartPastTheirEndAreRefused) {
  std::string bytes = encode({"a.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_16, 0});
  bytes.replace(bytes.find("SSND") + 8, 4, hex("01 00 00 00"));
  EXPECT_ERROR(read("a.aiff", bytes), io::FileError, "a.aiff: the file is damaged");
}

TEST_F(Sound, ChainedOggStreamsAreRefused) {
  const std::string bytes = encode({"a.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0});
  EXPECT_ERROR(read("a.ogg", bytes + bytes), io::FileError, "several streams");
}

TEST_F(Sound, AnMp3ThatDoesNotStateItsLengthIsReadToItsEnd) {
  // Silent frames of 1152 samples at 48 kHz. The first, at 320 kbit/s, suggests far too few.
  std::string bytes = hex("ff fb e4 c0") + std::string(956, '\0');
  for (int k = 0; k < 99; ++k) bytes += hex("ff fb 14 c0") + std::string(92, '\0');
  const io::Recording got = read("a.mp3", bytes);
  EXPECT_EQ(got.samples.shape(), Shape{115'200});
  EXPECT_THAT(got.warnings, IsEmpty());
}

TEST_F(Sound, EndingAPipeKeepsWhatHasCome) {
  EXPECT_FALSE(io::end_pipe_input());
  const std::string data = hex("00 40 00 c0");
  for (const bool is_wav : {false, true}) {
    const std::string path = scratch / (is_wav ? "pipe" : "pipe.s16");
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    const int writer = open(path.c_str(), O_RDWR);
    const std::string bytes = is_wav ? wav_bytes(data, {.data_size = 0xffffffff}) : data;
    ASSERT_EQ(write(writer, bytes.data(), bytes.size()), std::ssize(bytes));
    io::Reader reader(path, {.device = Device::cpu()});
    auto block = std::async(std::launch::async, [&] { return reader.read(1000); });

    EXPECT_TRUE(io::end_pipe_input());

    EXPECT_THAT(block.get().to_vector<double>(), ElementsAre(0.5, -0.5));
    ASSERT_EQ(write(writer, data.data(), data.size()), 4);
    EXPECT_EQ(reader.read(1000).size(), 0);
    EXPECT_THAT(reader.warnings(), IsEmpty());
    close(writer);
  }
}

}  // namespace
}  // namespace cisoid::test
