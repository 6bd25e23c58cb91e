// The commands that stream, their options, and pipes.

#include "cli/tool.hpp"
#include "io/bytes.hpp"

namespace cisoid::test {
namespace {

// The least and the most gain, in dB, away from the ends of a tone that had a size of 1.
std::pair<double, double> levels(const Array& z) {
  const Array middle = abs(z[Slice{z.size() / 3, 2 * z.size() / 3}]);
  return {20 * std::log10(min(middle).item<double>()), 20 * std::log10(max(middle).item<double>())};
}

CISOID_TOOL_SUITE(Streaming);

TEST_P(Streaming, TheBlockLengthDoesNotChangeTheResult) {
  const Array x = noise({700, 2}, float64, cpu);
  const Array h = noise({40}, float64, cpu, 2);
  save("in.npy", x);
  save("taps.npy", h);
  const Array shifted = x * expand_dims(tone(700, -0.125), 1);
  FirHilbert transformer(31);
  const Array head = transformer.process(x);
  const Array analytic = concatenate({head, transformer.flush()});
  for (const auto& [line, expected] : std::vector<std::pair<std::string, Array>>{
           {"convert", x},
           {"convert --shift -1000", shifted},
           {"resample --up 3 --down 7 --quality standard --ends zeros", resample_poly(x, 3, 7)},
           {"resample --rate 2000 --shift -1e3 --quality standard --ends zeros",
            resample_poly(shifted, 1, 4)},
           {"filter --taps taps.npy --ends zeros", convolve(x, expand_dims(h, 1), {"same"})},
           {"filter --taps taps.npy --mode full", convolve(x, expand_dims(h, 1))},
           {"filter --taps taps.npy --mode valid", convolve(x, expand_dims(h, 1), {"valid"})},
           {"hilbert --fir 31 --ends zeros", analytic},
           {"envelope --fir 31 --ends zeros", abs(analytic)}}) {
    for (const std::string block : {"", " --block 13"}) {
      std::string words = line;
      succeed(words.append(" in.npy out.npy --in-rate 8000").append(block));
      EXPECT_EQ(load("out.npy").samples.shape(), expected.shape()) << words;
      EXPECT_LT(relative_l2_error(load("out.npy").samples, expected), 1e-12) << words;
    }
  }
}

TEST_P(Streaming, EachKindOfFilterPassesAndStopsItsBands) {
  const Array tones = stack({tone(3000, 0.05), tone(3000, 0.25), tone(3000, 0.45)}, {1});
  save("in.npy", astype(tones, complex64));
  for (const auto& [kind, passes] :
       std::vector<std::pair<std::string, std::string>>{{"--lowpass 150", "100"},
                                                        {"--highpass 150", "011"},
                                                        {"--bandpass 150,350", "010"},
                                                        {"--bandstop 150,350 --width 50", "101"}}) {
    succeed("filter in.npy out.npy --in-rate 1000 " + kind);
    const Array y = load("out.npy").samples;
    EXPECT_EQ(y.dtype(), complex64);
    // Comparing complex values also shows that the delay is gone.
    const Array gains = array({passes[0] - '0', passes[1] - '0', passes[2] - '0'}, {.device = cpu});
    EXPECT_LT(max(abs(y - tones * gains)[Slice{500, -500}]).item<double>(), 2e-4) << kind;
  }
}

TEST_P(Streaming, TapsMayBeSavedInAnyUsualWay) {
  const Array x = noise({50}, float64, cpu);
  save("in.npy", x);
  const Array expected = convolve(x, array({0.25, -0.5, 0.125}, {.device = cpu}), {"same"});
  for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
           {"column.txt", "0.25\n-0.5\n0.125\n"},
           {"spaces.txt", "  0.25 -0.5  1.25e-1"},
           {"commas.txt", "0.25, -0.5, 0.125\n"},
           {"numpy.txt", "# low-pass\n2.5e-01\n-5.0e-01\n1.25e-01\n\n"},
           {"EXCEL.CSV", "\xef\xbb\xbftaps\r\n0.25\r\n-0.5\r\n0.125\r\n"},
           {"german.csv", "0,25;-0,5;0,125\r\n"}}) {
    scratch.put(file, text);
    succeed("filter in.npy out.npy --ends zeros --taps " + file);
    EXPECT_LT(relative_l2_error(load("out.npy").samples, expected), 1e-14) << file;
  }
  for (const std::string file : {"taps.txt", "taps.csv", "taps.wav"}) {
    succeed("design --lowpass 1000 --rate 8000 --numtaps 9 " + file);
    succeed("filter in.npy out.npy --ends zeros --taps " + file);
    EXPECT_LT(relative_l2_error(load("out.npy").samples,
                                convolve(x, firwin(9, 0.25, {.device = cpu}), {"same"})),
              1e-14);
  }
  EXPECT_THAT(refuse("filter in.npy out.npy --taps taps.wav --in-rate 100"),
              HasSubstr("the taps are for 8000 Hz"));
}

TEST_P(Streaming, HigherQualitiesAreFlatTo20KilohertzAndLetNothingAlias) {
  const std::vector<double> hertz = {1000, 20000, 22050, 22075, 23000};
  std::vector<Array> tones;
  tones.reserve(hertz.size());
  for (const double f : hertz) tones.push_back(tone(4800, f / 48000));
  save("in.npy", stack(tones, {1}));
  for (const auto& [quality, rejection] : {std::pair("high", 120), {"best", 185}}) {
    succeed("resample in.npy out.npy --in-rate 48000 --rate 44100 --quality", {quality});
    for (std::int64_t k = 0; k < std::ssize(hertz); ++k) {
      const auto [least, most] = levels(load("out.npy").samples(Slice{}, k));
      EXPECT_LT(most, hertz[k] > 20000 ? -rejection : 0.002) << quality << ", " << hertz[k];
      EXPECT_TRUE(hertz[k] > 20000 || least > -0.002) << quality << ", " << hertz[k];
    }
  }
  save("single.npy", noise({500}, float32, cpu));
  succeed("resample single.npy out.npy --down 2 --quality best");
  EXPECT_EQ(load("out.npy").samples.dtype(), float32);
}

TEST_P(Streaming, StartCountAndChannelCutTheInputFirst) {
  const Array x = noise({100, 3}, float64, cpu);
  save("in.npy", x);
  save("rows.npy", transpose(x));
  const Array part = x[Slice{10, 60}];
  const Array pair = stack({part(Slice{}, 2), part(Slice{}, 0)}, {1});
  for (const auto& [line, expected] : std::vector<std::pair<std::string, Array>>{
           {"convert in.npy --block 7 --channel 1", part(Slice{}, 1)},
           {"convert in.npy --channel 2,0", pair},
           {"convert rows.npy --axis 1 --channel 2,0", transpose(pair)},
           {"resample rows.npy --axis -1 --channel 1 --up 2 --quality standard --ends zeros",
            resample_poly(part(Slice{}, 1), 2, 1)},
           {"hilbert in.npy", hilbert(part, {.axis = 0})},
           {"correlate in.npy in.npy --mode valid", correlate(part, x, {"valid"})}}) {
    succeed(line + " out.npy --start 10 --count 50");
    EXPECT_EQ(load("out.npy").samples.shape(), expected.shape()) << line;
    EXPECT_LT(relative_l2_error(load("out.npy").samples, expected), 1e-14) << line;
  }
  EXPECT_THAT(run("convert in.npy out.npy --start 90 --count 50").err,
              HasSubstr("warning: in.npy: --count is 50, but only 10 samples"));
}

TEST_P(Streaming, ATableKeepsItsNamesAndTimes) {
  scratch.put("in.csv", "time,left,right\n1,1,10\n1.5,2,20\n2,3,30\n2.5,4,40\n");
  succeed("convert in.csv out.tsv --channel right --start 1");
  const io::Recording got = load("out.tsv");
  EXPECT_THAT(got.samples.to_vector<double>(), ElementsAre(20, 30, 40));
  EXPECT_THAT(got.channel_names, ElementsAre("right"));
  EXPECT_EQ(got.rate, 2);
  EXPECT_EQ(got.start_time, 1.5);
  EXPECT_THAT(run("convert in.csv out.npy --channel mid").err, HasSubstr("named left, right"));
}

TEST_P(Streaming, RawOutputKeepsTheFormatUnlessToldOtherwise) {
  scratch.put("in.bin", hex("40 00 c0 00 20 00 00 00"));
  const auto converted = [&](const std::string& options) {
    return succeed("convert in.bin - " + options);
  };
  EXPECT_EQ(converted("--format ci16_be"), hex("40 00 c0 00 20 00 00 00"));
  EXPECT_EQ(converted("--format ci16_be --conjugate"), hex("40 00 40 00 20 00 00 00"));
  EXPECT_EQ(converted("--format ci16_be --out-format cu8"), hex("c0 40 a0 80"));
  EXPECT_EQ(converted("--format ci16_be --out-format int8"), hex("40 c0 20 00"));
  EXPECT_EQ(converted("--format ri16_be --in-channels 2 --channel 1"), hex("c0 00 00 00"));
  EXPECT_EQ(converted("--format ri16_be --count 2 --in-rate 4 --shift 1"),
            hex("40 00 00 00 00 00 c0 00"));
}

TEST_P(Streaming, APipeGivesWhatAFileDoesAndKeepsTheReportOffIt) {
  save("in.raw", noise({5000}, complex64, cpu) / 8, {.raw_format = "ci16"});
  for (const std::string command :
       {"resample --down 10 --start 77 --count 4000 --format ci16", "envelope --format ri16"}) {
    succeed(command + " in.raw out.raw");
    const Outcome piped = shell("cat in.raw | cisoid " + command + " - - --json");
    EXPECT_EQ(piped.status, 0);
    EXPECT_EQ(piped.out, bytes_of(scratch / "out.raw"));
    EXPECT_EQ(json::parse(piped.err)["output"]["path"], "-");
  }
  EXPECT_THAT(shell("cisoid convert - out.npy --format cu8 </dev/null").err,
              HasSubstr("holds no samples"));
}

TEST_P(Streaming, SigmfGetsTheNewRateAndCentreFrequency) {
  save("in.raw", astype(tone(4000, 0.25), complex64) / 2, {.raw_format = "ci16"});
  succeed("convert in.raw in.sigmf-meta --format ci16 --in-rate 1e6 --in-frequency 100e6");
  succeed("resample in.sigmf-meta in.sigmf-meta --shift -250e3 --down 4");

  const io::Recording got = load("in.sigmf-meta");
  EXPECT_EQ(got.rate, 250e3);
  EXPECT_EQ(got.frequency, 100.25e6);
  EXPECT_EQ(got.raw_format->name(), "ci16_le");
  EXPECT_LT(max(abs(got.samples - 0.5)).item<double>(), 1e-4);
  EXPECT_THAT(scratch.names(), ElementsAre("in.raw", "in.sigmf-data", "in.sigmf-meta"));
}

TEST_P(Streaming, InfoDescribesAFile) {
  save("in.flac", noise({4000, 2}, float32, cpu) / 8, {.rate = 8000, .format = "int16"});
  EXPECT_EQ(succeed("info in.flac"),
            "path           in.flac\ntype           flac\nsamples        4000\nchannels       2\n"
            "shape          [4000,2]\ndtype          float32\nformat         int16\n"
            "rate           8000 Hz\nduration       0.5 s\n");
  scratch.put("in.bin", "abcdef");
  const json report = json::parse(succeed("info in.bin --format cu8 --in-rate 6 --json"));
  EXPECT_EQ(report["samples"], 3);
  EXPECT_EQ(report["duration"], 0.5);
  EXPECT_EQ(report["frequency"], nullptr);
  scratch.put("in.csv", "time,v\n0,1\n0.01,2\n");
  EXPECT_EQ(json::parse(succeed("info in.csv --in-rate 100.5 --json"))["rate"], 100.5);
}

TEST_P(Streaming, TheReportTellsWhatTheOutputHolds) {
  scratch.put("in.bin", "abcdef");
  EXPECT_EQ(run("convert in.bin out.wav --format ru8 --in-rate 8000.25").out,
            "out.wav: 6 uint8 samples at 8000 Hz\n");
}

TEST_P(Streaming, AnnotationsWithNoCentreFrequencyFollowTheirSignal) {
  scratch.put("in.sigmf-data", std::string(80, '\0'));
  scratch.put("in.sigmf-meta", R"({"global": {"core:datatype": "cf32_le", "core:sample_rate": 1000},
      "annotations": [{"core:freq_lower_edge": 100, "core:freq_upper_edge": 200}]})");
  for (const auto& [options, lower] : std::vector<std::pair<std::string, double>>{
           {"", 100}, {"--shift -150", -50}, {"--shift -150 --in-frequency 1e6", 1000100}}) {
    succeed("convert in.sigmf-meta out.sigmf-meta " + options);
    const json annotation = json::parse(bytes_of(scratch / "out.sigmf-meta"))["annotations"][0];
    EXPECT_EQ(annotation["core:freq_lower_edge"], lower) << options;
    EXPECT_EQ(annotation["core:freq_upper_edge"], lower + 100) << options;
  }
}

TEST_P(Streaming, AClosedPipeEndsTheToolQuietly) {
  for (const std::string command : {"resample - - --format ci16 --down 10 </dev/zero",
                                    "design --lowpass 0.5 --numtaps 99999"}) {
    const Outcome outcome = shell("set -o pipefail; cisoid " + command + " | head -c 10");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out.size(), 10);
    EXPECT_EQ(outcome.err, "");
  }
}

TEST_P(Streaming, ABadSampleEndsTheRunEvenIfThePipeStaysOpen) {
  Values samples(300, 0.5);
  samples[250] = NAN;
  save("in.raw", make(samples, float32, cpu), {.raw_format = "rf32"});
  scratch.put("out.wav", "old");
  const Outcome outcome = shell(
      "mkfifo live; exec 3<>live; cat in.raw >&3; "
      "cisoid convert live out.wav --format rf32 --in-rate 8000 --block 100 --out-format int16");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("NaN"));
  EXPECT_EQ(bytes_of(scratch / "out.wav"), "old");
  EXPECT_THAT(scratch.names(), ElementsAre("in.raw", "live", "out.wav"));
}

}  // namespace
}  // namespace cisoid::test
