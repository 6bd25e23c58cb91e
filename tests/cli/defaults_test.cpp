// That with no option the tool gives the right result or refuses, and loses nothing.
#include <fmt/format.h>

#include <random>

#include "cli/tool.hpp"
#include "io/bytes.hpp"

namespace cisoid::test {
namespace {

double largest(const Array& x) { return max(abs(x)).item<double>(); }
Array middle(const Array& x) { return x[Slice{x.shape()[0] / 3, 2 * x.shape()[0] / 3}]; }

CISOID_TOOL_SUITE(Defaults);

TEST_P(Defaults, ResamplingLetsNothingAlias) {
  save("in.wav", astype(real(tone(9000, 8500.0 / 48000)), float32), {.rate = 48000});
  EXPECT_EQ(json::parse(succeed("resample in.wav out.wav --rate 16k --json"))["quality"], "high");
  EXPECT_LT(largest(middle(load("out.wav").samples)), 1e-6);
}

TEST_P(Defaults, ALargeFactorOrTermIsAsClean) {
  for (const auto& [from, to] :
       {std::pair(70001, 7000), {5003, 5000}, {4000, 9001}, {4, 1}, {9, 1}, {2, 9}}) {
    SCOPED_TRACE(fmt::format("{} to {}", from, to));
    const double lower = std::min(from, to);
    const std::int64_t length = std::llround(900 * from / lower);
    const std::int64_t outputs = (length * to + from - 1) / from;
    std::vector<Array> tones;
    std::vector<Array> expected;
    for (const double share : {0.01, 0.45, 0.5002, 0.53, 1.52, 1.9}) {
      if (share * lower > from / 2.0) break;
      tones.push_back(tone(length, share * lower / from));
      expected.push_back(tone(outputs, share * lower / to) * (share < 0.5 ? 1 : 0));
    }
    save("in.npy", stack(tones, {1}));
    succeed(fmt::format("resample in.npy out.npy --in-rate {} --rate {}", from, to));
    ASSERT_EQ(load("out.npy").samples.shape()[0], outputs);
    EXPECT_LT(largest(middle(load("out.npy").samples - stack(expected, {1}))), 1e-6);
  }
}

TEST_P(Defaults, AConstantStaysConstantToItsEnds) {
  save("in.npy", full({3600}, 1000, {float64, cpu}));
  for (const auto& [line, level, tolerance] : std::vector<std::tuple<std::string, double, double>>{
           {"filter --bandpass 0.5,40", 0, 1e-9},
           {"filter --highpass 20", 0, 1e-9},
           {"filter --lowpass 40", 1000, 1e-9},
           {"resample --rate 250", 1000, 1e-3},
           {"resample --up 5003 --down 5000", 1000, 1e-3},
           {"envelope --fir 101", 1000, 1e-9}}) {
    succeed(line + " in.npy out.npy --in-rate 360");
    EXPECT_LT(largest(load("out.npy").samples - level), tolerance) << line;
  }
}

TEST_P(Defaults, TheEndsAreReflectedAtAnyLengthRatioAndBlock) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return static_cast<std::int64_t>(random() % most) + 1; };
  for (int trial = 0; trial < 12; ++trial) {
    const std::int64_t length = trial < 3 ? trial + 1 : up_to(150);
    const std::int64_t up = up_to(9);
    const std::int64_t down = up_to(9);
    const Array x = noise({length, 2}, float64, cpu, trial);
    const Array h = noise({up_to(40)}, float64, cpu, 99);
    const bool in_rows = trial % 4 == 3;
    save("in.npy", in_rows ? transpose(x) : x);
    save("taps.npy", h);
    const auto expect = [&](const std::string& options, const Array& expected) {
      const std::string line = fmt::format("{} in.npy out.npy --axis {} --block {}", options,
                                           in_rows ? 1 : 0, up_to(30));
      succeed(line);
      const Array got = in_rows ? transpose(load("out.npy").samples) : load("out.npy").samples;
      ASSERT_EQ(got.shape(), expected.shape()) << line;
      EXPECT_LT(relative_l2_error(got, expected), 1e-13) << line << ", " << length << " samples";
    };
    const Array padded = pad(x, {{100 * down, 100 * down}, {0, 0}}, {"reflect"});
    expect(fmt::format("resample --quality standard --up {} --down {}", up, down),
           resample_poly(padded, up, down)[Slice{100 * up, -100 * up}]);
    expect("filter --taps taps.npy",
           convolve(padded, expand_dims(h, 1), {"same"})[Slice{100 * down, -100 * down}]);
  }
}

TEST_P(Defaults, AnOptionalOutputReplacesAFileOnlyUnderForce) {
  save("a.npy", noise({64, 20}, float32, cpu));
  for (const std::string line : {"spectrum a.npy", "spectrogram a.npy --channel 0",
                                 "match a.npy a.npy", "design --lowpass 0.5 --numtaps 5"}) {
    scratch.put("b.csv", "a recording");
    EXPECT_THAT(refuse(line + " b.csv"), HasSubstr("b.csv: the file exists"));
    EXPECT_EQ(bytes_of(scratch / "b.csv"), "a recording") << line;
    EXPECT_EQ(run(line + " b.csv --force").status, 0) << line;
    EXPECT_NE(bytes_of(scratch / "b.csv"), "a recording") << line;
  }
  scratch.put("c.sigmf-data", "a recording");
  EXPECT_THAT(refuse("design --lowpass 0.5 --numtaps 5 c.sigmf-meta"), HasSubstr("--force"));
}

TEST_P(Defaults, AReceiversOffsetIsNotThePeak) {
  const Array z =
      0.15 * tone(60000, 0.1) + noise({60000}, complex128, cpu) - std::complex(0.5, 0.5);
  save("in.cu8", z / 128, {.raw_format = "cu8"});
  for (const std::string line : {"spectrum", "spectrum --window flattop --nperseg 1001",
                                 "spectrogram --nperseg 4096 --block 5000"}) {
    const json report = json::parse(succeed(line + " in.cu8 --in-rate 2M --json"));
    EXPECT_NEAR(report["peak_frequency"].get<double>(), 200e3, 1e3) << line;
    EXPECT_NEAR(report["offset_db"].get<double>(), 20 * std::log10(std::sqrt(0.5) / 128), 0.2);
  }
  EXPECT_THAT(succeed("spectrum in.cu8"), HasSubstr("; constant offset -45."));
  EXPECT_NEAR(json::parse(succeed("spectrum in.cu8 --detrend none --json"))["peak_frequency"], 0,
              1e-4);
  save("constant.npy", astype(tone(9000, 0), complex64));
  EXPECT_EQ(succeed("spectrum constant.npy"), "no peak; constant offset 0.0 dB\n");
}

TEST_P(Defaults, AFirstAxisThatIsTheShorterNeedsAnAxis) {
  save("rows.npy", noise({100, 101}, float32, cpu) / 8);
  save("cube.npy", noise({4, 50, 2}, float32, cpu));
  scratch.put("row.csv", "1,5,2,7,3\n");
  for (const char* line :
       {"delay rows.npy rows.npy", "spectrum rows.npy", "hilbert rows.npy out.npy",
        "resample row.csv out.npy --up 2", "convert rows.npy out.wav --in-rate 8k",
        "convert rows.npy out.npy --count 5"}) {
    EXPECT_THAT(refuse(line), HasSubstr("Give --axis -1")) << line;
  }
  EXPECT_THAT(refuse("envelope cube.npy out.npy"), HasSubstr("Give --axis 1 for 50 samples"));
  succeed("hilbert rows.npy out.npy --axis 0");
  succeed("convert rows.npy out.csv");
}

TEST_P(Defaults, IntegersKeepTheirLevelInAFileWithAFullScale) {
  const Array level = array({-1.0, -0.5, 0.0, 0.25}, {.device = cpu});
  for (const DType dtype : {int8, uint8, int16, uint16, int32, uint32}) {
    SCOPED_TRACE(name(dtype));
    const double full_scale = std::ldexp(1, 8 * static_cast<int>(itemsize(dtype)) - 1);
    save("in.npy", astype((level + (is_unsigned(dtype) ? 1 : 0)) * full_scale, dtype));
    for (const std::string output : {"out.flac", "out.wav", "out.sigmf-meta"}) {
      EXPECT_EQ(run("convert in.npy --in-rate 8k " + output).status, 0);
      EXPECT_EQ(values_of(load(output).samples), values_of(level)) << output;
    }
    EXPECT_EQ(load("out.sigmf-meta").format->name(), name(dtype));
  }
  save("in.npy", full({100}, 8192, {int16, cpu}));
  succeed("resample in.npy out.wav --in-rate 8k --up 2");
  EXPECT_EQ(largest(load("out.wav").samples - 0.25), 0);
}

TEST_P(Defaults, FloatsFarPastFullScaleNeedTheGainThatTheErrorNames) {
  save("in.npy", 20000 * real(tone(1000, 0.01)));
  EXPECT_THAT(refuse("convert in.npy out.flac --in-rate 8k"), HasSubstr("give --gain -86.1 "));
  EXPECT_THAT(refuse("convert in.npy out.flac --in-rate 8k --gain -6"), HasSubstr("--gain -86.1 "));
  succeed("convert in.npy out.flac --in-rate 8k --gain -86.1");
  EXPECT_NEAR(largest(load("out.flac").samples), 0.99, 0.01);
  save("volts.npy", 2.5 * tone(1000, 0.01));
  EXPECT_THAT(refuse("convert volts.npy out.cs16"), HasSubstr("give --gain -8 "));
}

TEST_P(Defaults, ABurstDoesNotEndAnAmplifiedCapture) {
  scratch.put("in.bin", hex("81 80 ff 00"));
  const Outcome outcome = shell("cat in.bin | cisoid convert - out.cu8 --format cu8 --gain 20");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("clipped"));
  EXPECT_EQ(bytes_of(scratch / "out.cu8"), hex("8a 80 ff 00"));
}

TEST_P(Defaults, WhatWouldGiveAWrongResultIsRefused) {
  save("stereo.wav", noise({40, 2}, float32, cpu) / 16, {.rate = 8000});
  save("fast.wav", noise({40, 2}, float32, cpu) / 16, {.rate = 16000});
  save("nan.npy", make({0, 0, 0, NAN, 0}, float32, cpu));
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"envelope nan.npy nan.npy --start 1", "nan.npy: sample 3 is NaN"},
           {"resample nan.npy nan.npy --up 2 --block 2", "nan.npy: sample 3 is NaN"},
           {"envelope stereo.wav out.npy --axis -1", "stereo.wav: --axis -1 runs across"},
           {"correlate stereo.wav fast.wav out.npy", "the rates differ"},
           {"convert stereo.wav out.npy --shift 7.1M", "over half the rate"}}) {
    EXPECT_THAT(refuse(line), HasSubstr(cause));
  }
  EXPECT_THAT(run("envelope nan.npy out.npy --keep-nan").err, HasSubstr("warning: nan.npy: some"));
  succeed("convert nan.npy out.npy");
}

TEST_P(Defaults, ADelayInSecondsFollowsTheTablesTimes) {
  const Array x = noise({600}, float64, cpu);
  save("a.csv", x[Slice{10}], {.rate = 1000, .start_time = 2});
  save("b.csv", x, {.rate = 1000, .start_time = 1.5});

  const json report = json::parse(succeed("delay a.csv b.csv --json"));
  EXPECT_NEAR(report["delay_samples"].get<double>(), 10, 0.01);
  EXPECT_NEAR(report["delay_seconds"].get<double>(), -0.49, 1e-5);
  EXPECT_THAT(succeed("delay a.csv b.csv"), HasSubstr("s by the files' times, B is earlier"));
}

TEST_P(Defaults, LightWorkDoesNotLookForAGpu) {
  save("x.npy", noise({4000}, float32, cpu));
  for (const std::string command : {"envelope x.npy y.npy", "delay x.npy x.npy"}) {
    const Outcome outcome = shell("CISOID_DEVICE= LD_DEBUG=files cisoid --json " + command);
    EXPECT_EQ(json::parse(outcome.out)["device"], "cpu");
    EXPECT_THAT(outcome.err,
                testing::AllOf(HasSubstr("libcisoid"), testing::Not(HasSubstr("libcuda"))));
  }
}

TEST_P(Defaults, InfoGivesTheReasonThatAGpuCannotBeUsed) {
  const Outcome outcome = shell("CISOID_DEVICE=cuda:99 cisoid info");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("\ncpu: "), HasSubstr("unusable: cuda:99")));
  const json report = json::parse(succeed("info --device cuda:99 --json"));
  EXPECT_EQ(report["device"], nullptr);
  EXPECT_EQ(report["devices"][0]["name"], "cpu");
  EXPECT_THAT(report["device_errors"][0].get<std::string>(), StartsWith("cuda:99"));
}

}  // namespace
}  // namespace cisoid::test
