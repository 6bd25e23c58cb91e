#include <algorithm>
#include <cmath>
#include <limits>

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

io::Recording read_bytes(const std::string& bytes) {
  return io::read(Scratch().put("in.wav", bytes), {.device = Device::cpu()});
}

std::vector<double> numbers(const io::Recording& recording) {
  return recording.samples.to_vector<double>();
}

TEST(ReadWav, EightBitsAreUnsigned) {
  const io::Recording got = read_bytes(wav_bytes(hex("00 80 c0"), {.bits = 8}));
  EXPECT_THAT(numbers(got), ElementsAre(-1, 0, 0.5));
  EXPECT_EQ(got.samples.shape(), Shape{3});
  EXPECT_EQ(got.rate, 8000);
  EXPECT_EQ(got.format->name(), "uint8");
  EXPECT_THAT(got.warnings, IsEmpty());
}

TEST(ReadWav, TwentyFourBitsArePackedAndAnOddChunkIsPadded) {
  const std::string junk = "JUNK" + hex("03 00 00 00 01 02 03 00");
  const io::Recording got =
      read_bytes(wav_bytes(hex("00 00 80 00 00 40"), {.bits = 24, .before_data = junk}));
  EXPECT_THAT(numbers(got), ElementsAre(-1, 0.5));
  EXPECT_EQ(got.samples.dtype(), float32);
}

TEST(ReadWav, ThirtyTwoBitsLoseNothing) {
  const io::Recording got = read_bytes(wav_bytes(hex("ff ff ff 7f"), {.bits = 32}));
  EXPECT_THAT(numbers(got), ElementsAre(1 - 0x1p-31));
}

TEST(ReadWav, ChannelsAreColumns) {
  const io::Recording got =
      read_bytes(wav_bytes(hex("00 40 80 c0 a0 60"), {.bits = 8, .channels = 2}));
  EXPECT_EQ(to_string(got.samples),
            to_string(array({{-1.0F, -0.5F}, {0.0F, 0.5F}, {0.25F, -0.25F}})));
}

TEST(ReadWav, AFileFromAPipeIsReadToItsEnd) {
  const io::Recording got = read_bytes(wav_bytes(hex("00 40 00 c0"), {.data_size = 0xffffffff}));
  EXPECT_THAT(numbers(got), ElementsAre(0.5, -0.5));
  EXPECT_THAT(got.warnings, IsEmpty());
}

TEST(ReadWav, ACutFileIsReadWithAWarning) {
  for (const char* data : {"00 40 00 c0", "00 40 00 c0 11"}) {
    const io::Recording got = read_bytes(wav_bytes(hex(data), {.data_size = 400}));
    EXPECT_THAT(numbers(got), ElementsAre(0.5, -0.5));
    EXPECT_THAT(got.warnings,
                ElementsAre(HasSubstr("in.wav: the file is cut short: read 2 of the 200")));
  }
}

TEST(ReadWav, SamplesThatTheHeaderDoesNotCountAreRead) {
  const std::string data = hex("00 40 00 c0 00 00 00 00 00 00 00 00");
  for (const std::uint32_t counted : {0, 2}) {
    const io::Recording got = read_bytes(wav_bytes(data, {.data_size = 2 * counted}));
    EXPECT_THAT(numbers(got), ElementsAre(0.5, -0.5, 0, 0, 0, 0));
    EXPECT_THAT(got.warnings,
                ElementsAre(HasSubstr("counts " + std::to_string(counted) + " frames")));
  }
  const std::string chunk = "JUNK" + little_endian(4, 4) + "abcd";
  EXPECT_THAT(read_bytes(wav_bytes(hex("00 40") + chunk, {.data_size = 2})).warnings, IsEmpty());
}

TEST(ReadWav, ACutRf64FileIsReadWithAWarning) {
  const std::string plain = wav_bytes(hex("00 40 00 c0"), {.data_size = 0xffffffff});
  const std::string sizes = little_endian(1ULL << 40, 8) + little_endian(1ULL << 39, 8) +
                            little_endian(1ULL << 38, 8) + little_endian(0, 4);
  const io::Recording got = read_bytes("RF64" + hex("ff ff ff ff") + "WAVEds64" +
                                       little_endian(sizes.size(), 4) + sizes + plain.substr(12));
  EXPECT_THAT(numbers(got), ElementsAre(0.5, -0.5));
  EXPECT_THAT(got.warnings, ElementsAre(HasSubstr("read 2 of the 274877906944 frames")));
}

TEST(ReadWav, RefusesWhatItCannotReadRight) {
  const std::string data = hex("00 00 00 40 00 00 00 c0");
  EXPECT_ERROR(read_bytes(wav_bytes(data, {.bits = 24, .frame_bytes = 4})), io::FileError,
               "padded");
  EXPECT_ERROR(read_bytes(wav_bytes(data, {.bits = 16, .frame_bytes = 4})), io::FileError,
               "padded");
  EXPECT_ERROR(read_bytes(wav_bytes(data, {.bits = 64})), io::FileError, "not supported");
  EXPECT_ERROR(read_bytes(wav_bytes(data, {.channels = 0})), io::FileError,
               "in.wav: cannot be read");
  EXPECT_ERROR(read_bytes(wav_bytes(data, {.channels = 1025})), io::FileError, "channels");
  EXPECT_ERROR(read_bytes(wav_bytes(data).substr(0, 30)), io::FileError, "in.wav: cannot be read");
  EXPECT_ERROR(read_bytes("fLaC and some more bytes"), io::FileError, "in.wav: not a WAV file");
}

TEST(ReadWav, EachLayoutInTheWildReadsRightOrIsRefusedByName) {
  const auto folder = data_file("wav-variants");
  if (!folder) GTEST_SKIP() << "needs wav-variants under $CISOID_DATA";
  const auto read = [&](const std::string& name) {
    return io::read(*folder / ("test-" + name + ".wav"), {.device = Device::cpu()});
  };
  struct Known {
    std::string name;
    double rate;
    Shape shape;
    double moment;  // The sum of (k + 1) x[k], by SciPy's reader, or Python's for mu-law.
  };
  for (const Known& known :
       std::vector<Known>{{"1234Hz-le-1ch-10S-20bit-extra", 1234, {10}, -1.937496304512024},
                          {"44100Hz-2ch-32bit-float-be", 44100, {441, 2}, 18338.3763961792},
                          {"44100Hz-2ch-32bit-float-le", 44100, {441, 2}, 18338.363681316376},
                          {"44100Hz-be-1ch-4bytes", 44100, {4410}, -21781.435395842884},
                          {"44100Hz-le-1ch-4bytes-rf64", 44100, {4410}, -21781.435395842884},
                          {"44100Hz-le-1ch-4bytes", 44100, {4410}, -21781.435395842884},
                          {"48000Hz-2ch-64bit-float-le-wavex", 48000, {480, 2}, 21759.766743118875},
                          {"8000Hz-be-3ch-5S-24bit", 8000, {5, 3}, 29.99999988079071},
                          {"8000Hz-le-1ch-1byte-ulaw", 8000, {9}, -8.63916015625},
                          {"8000Hz-le-2ch-1byteu", 8000, {800, 2}, -2725.921875},
                          {"8000Hz-le-3ch-5S-24bit-rf64", 8000, {5, 3}, 29.99999988079071},
                          {"8000Hz-le-3ch-5S-24bit", 8000, {5, 3}, 29.99999988079071},
                          {"8000Hz-le-4ch-9S-12bit", 8000, {9, 4}, -61.33203125},
                          {"8000Hz-le-5ch-9S-5bit", 8000, {9, 5}, 32.4375}}) {
    SCOPED_TRACE(known.name);
    const io::Recording got = read(known.name);
    long double moment = 0;
    long double weight = 0;
    for (const double value : numbers(got)) moment += ++weight * value;
    EXPECT_NEAR(moment, known.moment, 1e-10);
    EXPECT_EQ(got.samples.shape(), known.shape);
    EXPECT_EQ(got.rate, known.rate);
    EXPECT_THAT(got.warnings, IsEmpty());
  }
  for (const std::string bits : {"36", "45", "53", "64"}) {
    EXPECT_ERROR(read("8000Hz-le-3ch-5S-" + bits + "bit"), io::FileError,
                 bits + "bit.wav: the WAV file's sample format is not supported");
  }
}

CISOID_DEVICE_SUITE(WriteWav);

TEST_P(WriteWav, RoundsAndClips) {
  const Scratch scratch;
  const Array x = make({1.5, -1.5, 30000.0 / 32768, 100.75 / 32768}, float32, device());
  const io::WriteReport report =
      io::write(scratch / "out.wav", x, {.rate = 8000, .format = "int16"});
  EXPECT_EQ(bytes_of(scratch / "out.wav"), wav_bytes(hex("ff 7f 00 80 30 75 65 00")));
  EXPECT_EQ(report.clipped, 2);
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("out.wav: clipped 2 samples to fit int16")));
}

TEST_P(WriteWav, EveryFormatComesBackWithinHalfAStep) {
  const Scratch scratch;
  // A strided view, long enough to span several of the writer's blocks.
  const Array x = transpose(noise({3, 50001}, float64, device()) / 8);
  for (const auto& [format, half_step] :
       std::vector<std::pair<std::string, double>>{{"uint8", 0x1p-8},
                                                   {"int16", 0x1p-16},
                                                   {"int24", 0x1p-24},
                                                   {"int32", 0x1p-32},
                                                   {"float32", 0x1p-25},
                                                   {"float64", 0}}) {
    SCOPED_TRACE(format);
    EXPECT_THAT(io::write(scratch / "out.wav", x, {.rate = 44100, .format = format}).warnings,
                IsEmpty());
    const io::Recording got = io::read(scratch / "out.wav", {.device = device()});
    EXPECT_LE(max(abs(got.samples - x)).item<double>(), half_step);
    EXPECT_EQ(got.format->name(), format);
    EXPECT_EQ(got.rate, 44100);
  }
}

TEST_P(WriteWav, ComplexChannelsComeBackComplex) {
  const Scratch scratch;
  const Array z = make({{0.5, 0.25}, {-1, 0}}, complex64, device(), Shape{1, 2});
  EXPECT_THAT(
      io::write(scratch / "out.wav", z, {.rate = 8000, .format = "int16", .frequency = 7.1e6})
          .warnings,
      IsEmpty());
  EXPECT_THAT(bytes_of(scratch / "out.wav"), testing::EndsWith(hex("00 40 00 20 00 80 00 00")));
  const io::Recording got = io::read(scratch / "out.wav", {.device = device()});
  EXPECT_EQ(got.samples.shape(), z.shape());
  EXPECT_EQ(values_of(got.samples), values_of(z));
  EXPECT_EQ(got.frequency, 7.1e6);
}

TEST_P(WriteWav, WarnsOfARoundedRateAndOfFloatsPastFullScale) {
  const Scratch scratch;
  EXPECT_THAT(
      io::write(scratch / "out.wav", make({-3}, float64, device()), {.rate = 44099.6}).warnings,
      ElementsAre(HasSubstr("stored as 44100 Hz"), HasSubstr("peak of 3")));
  EXPECT_THAT(numbers(io::read(scratch / "out.wav", {.device = device()})), ElementsAre(-3));
}

TEST_P(WriteWav, RefusesASampleThatFloat32WouldMakeInfinite) {
  const Scratch scratch;
  const auto write = [&](double sample) {
    io::write(scratch / "out.wav", make({sample}, float64, device()),
              {.rate = 8000, .format = "float32"});
  };
  EXPECT_ERROR(write(-1e39), io::FileError, "float32 cannot hold a sample of -1e+39");
  EXPECT_THAT(scratch.names(), IsEmpty());
  constexpr double largest = std::numeric_limits<float>::max();
  write(largest);
  EXPECT_THAT(numbers(io::read(scratch / "out.wav", {.device = device()})), ElementsAre(largest));
}

TEST_P(WriteWav, RefusesWhatWavCannotHold) {
  const Scratch scratch;
  const auto write = [&](const Array& x, std::optional<double> rate) {
    io::write(scratch / "out.wav", x, {.rate = rate, .format = "int16"});
  };
  const Array fine = noise({4}, float32, device());
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_ERROR(write(fine, {}), io::FileError, "out.wav: WAV needs a sample rate");
  for (const double rate : {0.0, -1.0, 0.4, 3e9, nan}) {
    EXPECT_ERROR(write(fine, rate), io::FileError, "rates from 1 to");
  }
  EXPECT_ERROR(write(fine, 99.6), io::FileError, "99.6 Hz is too far");
  EXPECT_ERROR(write(make({0, -900}, float32, device()), 8000), io::FullScaleError, "reaches 900");
  EXPECT_ERROR(write(noise({4}, int64, device()), 8000), io::FileError, "not int64");
  EXPECT_ERROR(write(noise({2, 2, 2}, float32, device()), 8000), io::FileError, "axes, not 3");
  EXPECT_ERROR(write(noise({2, 1025}, float32, device()), 8000), io::FileError, "not 1025");
  EXPECT_ERROR(write(make({0, nan}, float32, device()), 8000), io::FileError, "NaN");
  EXPECT_THAT(scratch.names(), IsEmpty());
}

TEST(StreamWav, AShortFileOfUnknownLengthIsPlainRiff) {
  const Scratch scratch;
  io::Writer writer(scratch / "out.wav", {.rate = 8000});
  writer.write(make({0.5}, float32, Device::cpu()));
  writer.commit();
  EXPECT_THAT(bytes_of(scratch / "out.wav"), testing::StartsWith("RIFF"));
  EXPECT_THAT(bytes_of(scratch / "out.wav"), testing::Not(HasSubstr("PEAK")));  // It has a date.
  EXPECT_THAT(numbers(read_bytes(bytes_of(scratch / "out.wav"))), ElementsAre(0.5));
}

TEST(StreamWav, PastFourGibibytesItIsRf64) {
  if (std::getenv("CISOID_LARGE_FILES") == nullptr) {
    GTEST_SKIP() << "writes 4 GiB, so it needs CISOID_LARGE_FILES=1";
  }
  const Scratch scratch;
  constexpr std::int64_t frames = (std::int64_t{1} << 29) + 1;
  const Array last = make({0.25}, float64, Device::cpu());
  const Array silence = broadcast_to(last * 0, {frames - 1});
  EXPECT_ERROR(io::Writer(scratch / "out.wav", {.rate = 8000, .max_frames = 1}).write(silence),
               io::FileError, "pass 4 GiB");
  io::Writer writer(scratch / "out.wav", {.rate = 8000});
  writer.write(silence);
  writer.write(last);
  writer.commit();
  std::string start(4, ' ');
  std::ifstream(scratch / "out.wav").read(start.data(), 4);
  EXPECT_EQ(start, "RF64");
  io::Reader reader(scratch / "out.wav");
  EXPECT_EQ(reader.info().frames, frames);
  reader.seek(frames - 2);
  EXPECT_THAT(reader.read(9).to_vector<double>(), ElementsAre(0, 0.25));
}

class Flac : public testing::Test {
 protected:
  // With its count of frames, which lies in the first block of metadata, changed.
  [[nodiscard]] std::string promising(std::uint32_t frames) const {
    std::string count = little_endian(frames, 4);
    std::ranges::reverse(count);
    return std::string(whole).replace(22, 4, count);
  }

  [[nodiscard]] io::Recording read(const std::string& bytes) const {
    return io::read(scratch.put("in.flac", bytes), {.device = Device::cpu()});
  }

  Scratch scratch;
  Array x = astype(noise({20000}, int16, Device::cpu()), float32) / 128;
  io::WriteReport report = io::write(scratch / "whole.flac", x, {.rate = 8000});
  std::string whole = bytes_of(scratch / "whole.flac");
};

TEST_F(Flac, TakesTheNearestFormatThatItHas) {
  EXPECT_EQ(report.format->name(), "int24");
  EXPECT_THAT(report.warnings, IsEmpty());
  EXPECT_THAT(io::write(scratch / "out.flac", x, {.rate = 8000, .format = "uint8"}).warnings,
              ElementsAre(HasSubstr("FLAC has no uint8 samples, so they are stored as int8")));
  EXPECT_EQ(numbers(read(bytes_of(scratch / "out.flac"))), x.to_vector<double>());
  EXPECT_ERROR(io::write(scratch / "out.flac", reshape(x, {-1, 10}), {.rate = 8000}), io::FileError,
               "1 to 8 channels");
}

TEST_F(Flac, AFileOfUnknownLengthIsCounted) {
  EXPECT_EQ(numbers(read(promising(0))), x.to_vector<double>());
}

TEST_F(Flac, ACutOrDamagedFileIsRefused) {
  EXPECT_ERROR(read(whole.substr(0, whole.size() / 2)), io::FileError, "cut short or damaged");
  EXPECT_ERROR(read(promising(0xffffffff)), io::FileError, "of the 4294967295 frames");
  EXPECT_ERROR(read(wav_bytes("ab")), io::FileError, "in.flac: not a FLAC file");
  whole[whole.size() / 2] ^= 0x55;
  EXPECT_ERROR(read(whole), io::FileError, "damaged");
}

}  // namespace
}  // namespace cisoid::test
