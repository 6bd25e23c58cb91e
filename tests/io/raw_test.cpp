// Raw samples, and SigMF.
#include <cmath>
#include <limits>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "io/bytes.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using namespace std::complex_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Raw : public testing::Test {
 protected:
  [[nodiscard]] io::Recording read(const std::string& bytes, io::ReadOptions options) const {
    options.device = Device::cpu();
    return io::read(scratch.put("in.bin", bytes), options);
  }

  Scratch scratch;
};

TEST_F(Raw, EveryFormatReadsAndWritesItsOwnBytes) {
  struct Case {
    std::string name;
    std::string bytes;  // Of -1 and 0.5.
    DType dtype;
  };
  for (const Case& c :
       std::vector<Case>{{"u8", "00 c0", float32},
                         {"i8", "80 40", float32},
                         {"i16_le", "00 80 00 40", float32},
                         {"i16_be", "80 00 40 00", float32},
                         {"u16_le", "00 00 00 c0", float32},
                         {"u16_be", "00 00 c0 00", float32},
                         {"i32_le", "00 00 00 80 00 00 00 40", float64},
                         {"i32_be", "80 00 00 00 40 00 00 00", float64},
                         {"u32_le", "00 00 00 00 00 00 00 c0", float64},
                         {"u32_be", "00 00 00 00 c0 00 00 00", float64},
                         {"f32_le", "00 00 80 bf 00 00 00 3f", float32},
                         {"f32_be", "bf 80 00 00 3f 00 00 00", float32},
                         {"f64_le", "00 00 00 00 00 00 f0 bf 00 00 00 00 00 00 e0 3f", float64},
                         {"f64_be", "bf f0 00 00 00 00 00 00 3f e0 00 00 00 00 00 00", float64}}) {
    for (const std::string kind : {"r", "c"}) {
      SCOPED_TRACE(kind + c.name);
      const io::Recording got = read(hex(c.bytes), {.raw_format = kind + c.name});
      EXPECT_EQ(values_of(got.samples), (kind == "r" ? Values{-1, 0.5} : Values{-1.0 + 0.5i}));
      EXPECT_EQ(real(got.samples).dtype(), c.dtype);
      EXPECT_EQ(got.raw_format->name(), kind + c.name);
      for (const DType dtype : {complex64, complex128}) {
        const Array z = astype(got.samples, dtype);
        io::write(scratch / "out", kind == "r" ? real(z) : z, {.raw_format = got.raw_format});
        EXPECT_EQ(bytes_of(scratch / "out"), hex(c.bytes));
      }
    }
  }
}

TEST_F(Raw, NamesTakeAnyCaseAndAreLittleEndianByDefault) {
  EXPECT_EQ(io::RawFormat("CI16").name(), "ci16_le");
  EXPECT_EQ(io::RawFormat("cs16"), io::RawFormat("ci16"));
  EXPECT_EQ(io::RawFormat("cs8"), io::RawFormat("ci8"));
  EXPECT_EQ(io::RawFormat("cu8_be"), io::RawFormat("cu8"));
  for (const char* name : {"", "c", "i16", "cs12", "ci24", "cf32_", "cf32_le_le", "int16"}) {
    EXPECT_ERROR(io::RawFormat(name), std::invalid_argument, "is no raw format");
  }
}

TEST_F(Raw, ChannelsInterleaveAndQMayBeInverted) {
  const Array got =
      read(hex("40 c0 20 10"), {.raw_format = "ci8", .channels = 2, .conjugate = true}).samples;
  EXPECT_EQ(got.shape(), (Shape{1, 2}));
  EXPECT_THAT(values_of(got), ElementsAre(0.5 + 0.5i, 0.25 - 0.125i));
}

TEST_F(Raw, HalfASampleIsDroppedWithAWarning) {
  const io::Recording got = read(hex("00 40 00 c0 00 20"), {.raw_format = "ci16_le"});
  EXPECT_THAT(values_of(got.samples), ElementsAre(0.5 - 0.5i));
  EXPECT_THAT(got.warnings, ElementsAre(HasSubstr("in.bin: the last frame is cut short")));
}

TEST_F(Raw, RoundingAndClippingFollowTheDefinition) {
  for (const auto& [name, bits] : std::vector<std::pair<std::string, int>>{
           {"ru8", 8}, {"ri8", 8}, {"ri16_be", 16}, {"ru16", 16}, {"ri32", 32}, {"ru32", 32}}) {
    const double scale = std::ldexp(1, bits - 1);
    Values values = values_of(noise({1001}, float64, Device::cpu()) / 2);
    for (const double level : {0.5, 1.5, -0.5, -2.5, scale - 0.5, scale - 0.75, -scale - 0.5,
                               -scale - 0.75, 2 * scale, -2 * scale}) {
      values.emplace_back(level / scale);
    }
    for (const DType dtype : {float32, float64}) {
      const Array x = make(values, dtype, Device::cpu());
      Values expected;
      std::int64_t clipped = 0;
      for (const double value : x.to_vector<double>()) {
        const double level = std::nearbyint(value * scale);
        clipped += level < -scale || level >= scale;
        expected.emplace_back(std::clamp(level, -scale, scale - 1) / scale);
      }
      EXPECT_EQ(io::write(scratch / "out", x, {.raw_format = name}).clipped, clipped) << name;
      EXPECT_EQ(values_of(read(bytes_of(scratch / "out"), {.raw_format = name}).samples), expected);
    }
  }
}

TEST_F(Raw, RefusesWhatItCannotKnowOrHold) {
  EXPECT_ERROR(read("ab", {}), io::FileError, "in.bin: raw samples do not say how");
  EXPECT_ERROR(read("ab", {.raw_format = "ri8", .conjugate = true}), io::FileError, "no Q");
  for (const int channels : {0, -1, 65537}) {
    EXPECT_ERROR(read("ab", {.raw_format = "ri8", .channels = channels}), io::FileError,
                 "1 to 65536 channels");
  }
  EXPECT_ERROR(io::read(scratch.put("in.wav", wav_bytes("ab")), {.raw_format = "ri16"}),
               io::FileError, "in.wav: a wav file says how it is stored");
  const auto write = [&](std::complex<double> value, DType dtype, const char* format) {
    io::write(scratch / "out.iq", make({value}, dtype, Device::cpu()), {.raw_format = format});
  };
  EXPECT_ERROR(write(0, complex64, "ri16_be"), io::FileError, "use ci16_be");
  EXPECT_ERROR(write(0, float32, "cu8"), io::FileError, "the samples are real");
  EXPECT_ERROR(write(0, int64, "ri16"), io::FileError, "integers of up to 32 bits");
  for (const double loud : {2.01, -5e6, std::numeric_limits<double>::infinity()}) {
    EXPECT_ERROR(write(loud, float32, "ri16"), io::FullScaleError, "full scale is 1");
  }
  EXPECT_ERROR(write({0, std::nan("")}, complex64, "ci16"), io::FileError, "NaN");
}

TEST_F(Raw, AnExtensionIsAFormatInAndOut) {
  const Array z = make({{-1, 0.5}}, complex128, Device::cpu());
  for (const auto& [name, bytes] :
       std::vector<std::pair<std::string, std::string>>{{"a.cu8", "00 c0"},
                                                        {"a.CS8", "80 40"},
                                                        {"a.cs16", "00 80 00 40"},
                                                        {"a.sc16", "00 80 00 40"},
                                                        {"a.ci16_be", "80 00 40 00"},
                                                        {"a.cf32", "00 00 80 bf 00 00 00 3f"},
                                                        {"a.cfile", "00 00 80 bf 00 00 00 3f"}}) {
    SCOPED_TRACE(name);
    EXPECT_THAT(io::write(scratch / name, z).warnings, IsEmpty());
    EXPECT_EQ(bytes_of(scratch / name), hex(bytes));
    EXPECT_EQ(values_of(io::read(scratch / name).samples), values_of(z));
  }
  EXPECT_EQ(io::read(scratch / "a.cf32", {.raw_format = "ru8"}).samples.size(), 8);
  EXPECT_ERROR(io::write(scratch / "b.cf32", z, {.raw_format = "cu8"}), io::FileError,
               "the name says cf32_le");
  EXPECT_ERROR(io::write(scratch / "b.cf32", real(z)), io::FileError, "the samples are real");
  for (const char* name : {"a.raw", "a.csv", "cf32", "-", "gqrx_1_2_fc.raw", "a_1_2_3_x_fc.raw"}) {
    EXPECT_FALSE(io::raw_format_of(name)) << name;
  }
}

TEST_F(Raw, GqrxNamesGiveTheRateAndTheFrequency) {
  const io::Recording got = io::read(scratch.put("gqrx_20240102_030405_5800000000_2400000_fc.raw",
                                                 hex("00 00 80 bf 00 00 00 3f")));
  EXPECT_THAT(values_of(got.samples), ElementsAre(-1.0 + 0.5i));
  EXPECT_EQ(got.rate, 2.4e6);
  EXPECT_EQ(got.frequency, 5.8e9);
}

TEST_F(Raw, TwentyFourBitsAreWidenedWithAWarning) {
  const Array x = make({0.5}, float32, Device::cpu());
  EXPECT_THAT(io::write(scratch / "out.raw", x, {.format = "int24"}).warnings,
              ElementsAre(HasSubstr("ri32_le")));
  EXPECT_EQ(bytes_of(scratch / "out.raw"), hex("00 00 00 40"));
}

TEST_F(Raw, TheRadioCapturesAreReadAsTheirBytesSay) {
  const auto folder = data_file("radio");
  if (!folder) GTEST_SKIP() << "needs radio under $CISOID_DATA";
  const std::string beacons = bytes_of(*folder / "modes1.bin");
  const std::string gps = bytes_of(*folder / "L1_20211202_084700_4MHz_IQ.bin");
  Values expected;
  for (std::size_t k = 0; k < beacons.size(); k += 2) {
    expected.emplace_back(std::uint8_t(beacons[k]) / 128.0 - 1,
                          std::uint8_t(beacons[k + 1]) / 128.0 - 1);
  }
  EXPECT_TRUE(values_of(read(beacons, {.raw_format = "cu8"}).samples) == expected);
  expected.clear();
  for (std::size_t k = 0; k < gps.size(); k += 2) {
    expected.emplace_back(std::int8_t(gps[k]) / 128.0, -std::int8_t(gps[k + 1]) / 128.0);
  }
  EXPECT_TRUE(values_of(read(gps, {.raw_format = "ci8", .conjugate = true}).samples) == expected);
}

class Sigmf : public testing::Test {
 protected:
  static std::string json(const std::string& global, const std::string& captures = "",
                          const std::string& annotations = "") {
    return R"({"global": {"core:datatype": "ci16_le")" + (global.empty() ? "" : ", " + global) +
           R"(}, "captures": [)" + captures + R"(], "annotations": [)" + annotations + "]}";
  }

  [[nodiscard]] io::Recording read(const std::string& meta,
                                   const std::string& data = hex("00 40 00 c0")) const {
    scratch.put("in.sigmf-data", data);
    return io::read(scratch.put("in.sigmf-meta", meta), {.device = Device::cpu()});
  }

  Scratch scratch;
};

TEST_F(Sigmf, EitherFileNamesTheRecordingInAnyCase) {
  scratch.put("A.SIGMF-DATA", hex("40 00 c0 00"));
  scratch.put("A.SIGMF-META", R"({"global": {"core:datatype": "ci16_be", "core:sample_rate": 2e6},
                                  "captures": [{"core:sample_start": 0, "core:frequency": 1e9}]})");
  for (const char* name : {"A.SIGMF-META", "A.SIGMF-DATA"}) {
    const io::Recording got = io::read(scratch / name, {.device = Device::cpu()});
    EXPECT_THAT(values_of(got.samples), ElementsAre(0.5 - 0.5i));
    EXPECT_EQ(got.rate, 2e6);
    EXPECT_EQ(got.frequency, 1e9);
  }
  EXPECT_EQ(io::Reader(scratch / "A.SIGMF-DATA", {.raw_format = "ri8"}).info().frames, 4);
}

TEST_F(Sigmf, HeadersBetweenCapturesAndATrailerAreSkipped) {
  const std::string data = hex("ff ff 00 40 00 c0 ff ff 00 20 00 00");
  const auto captures = [](int first) {
    return R"({"core:header_bytes": 2, "core:sample_start": )" + std::to_string(first) +
           R"(}, {"core:header_bytes": 2, "core:sample_start": )" + std::to_string(first + 1) + "}";
  };
  for (const io::Recording& got :
       {read(json("", captures(0)), data), read(json(R"("core:offset": 70)", captures(70)), data),
        read(json(R"("core:offset": 70)", captures(0)), data),
        read(json(R"("core:trailing_bytes": 3)", captures(0)), data + "end")}) {
    EXPECT_THAT(values_of(got.samples), ElementsAre(0.5 - 0.5i, 0.25));
    EXPECT_THAT(got.warnings, IsEmpty());
  }
  io::Reader reader(scratch / "in.sigmf-meta");
  reader.seek(1);
  EXPECT_THAT(values_of(reader.read(9)), ElementsAre(0.25));
}

TEST_F(Sigmf, TheDataMayHaveAnotherName) {
  scratch.put("other.dat", hex("00 20 00 00"));
  EXPECT_THAT(values_of(read(json(R"("core:dataset": "other.dat")")).samples), ElementsAre(0.25));
}

TEST_F(Sigmf, WarnsOfRetuningAndOfAnnotationsPastTheEnd) {
  const std::string meta = json("", R"({"core:sample_start": 0, "core:frequency": 5},
                                       {"core:sample_start": 1, "core:frequency": 7})",
                                R"({"core:sample_start": 1, "core:sample_count": 8})");
  EXPECT_THAT(read(meta, "12345678").warnings,
              ElementsAre(HasSubstr("runs to frame 9"), HasSubstr("changes to 7 Hz at frame 1")));
}

TEST_F(Sigmf, RefusesBadMetadataWithoutAllocating) {
  reset_peak_bytes(Device::cpu());
  const std::int64_t before = device_info(Device::cpu()).peak_bytes;
  for (const auto& [meta, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "in.sigmf-meta: the file is empty"},
           {"{\n\"global\": {,", "not JSON: parse error at line 2"},
           {"[1]", "no object named global"},
           {R"({"global": {}})", "no core:datatype"},
           {R"({"global": {"core:datatype": "cf16"}})", "'cf16' is no raw format"},
           {json(R"("x": )" + std::string(63, '[') + std::string(63, ']')), "limit of 64 levels"},
           {json(R"("core:sample_rate": "fast")"), "core:sample_rate must be a number"},
           {json(R"("core:sample_rate": 0)"), "must be above 0"},
           {json(R"("core:num_channels": 1.5)"), "must be a whole number"},
           {json(R"("core:num_channels": 1000000000)"), "1 to 65536 channels"},
           {json(R"("core:num_channels": 2)"), "in.sigmf-data: the file is cut short"},
           {json(R"("core:trailing_bytes": 8)"), "fewer than the headers and trailer"},
           {json(R"("core:dataset": "../other")"), "in the same folder"},
           {json(R"("core:dataset": "absent")"), "absent: cannot open"},
           {json(R"("core:extensions": [{"name": "x", "optional": false}])"), "'x' is required"},
           {json("", R"({"core:header_bytes": 1e15})"), "fewer than the headers and trailer"},
           {json("", R"({"core:sample_start": 1e12})"), "a capture starts at frame 1000000000000"},
           {json("", R"({"core:sample_start": 1}, {"core:sample_start": 0})"), "not in the order"},
           {json("", "3"), "captures must be an array of objects"}}) {
    EXPECT_ERROR(read(meta), io::FileError, cause);
  }
  std::filesystem::resize_file(scratch / "in.sigmf-meta", (1 << 26) + 1);
  EXPECT_ERROR(io::read(scratch / "in.sigmf-meta"), io::FileError, "over the limit of 67108864");
  EXPECT_ERROR(io::read(scratch.put("in.sigmf", "{}")), io::FileError, "not a SigMF archive");
  EXPECT_EQ(device_info(Device::cpu()).peak_bytes, before);

  const std::string deepest = std::string(62, '[') + R"("\"[[[[")" + std::string(62, ']');
  EXPECT_EQ(read(json(R"("x": )" + deepest)).samples.size(), 1);
}

}  // namespace
}  // namespace cisoid::test
