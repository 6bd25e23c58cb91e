// That each command passes the right things to the library, which has its own tests of the values.

#include "cli/tool.hpp"

namespace cisoid::test {
namespace {

// The options that make `resample` the library's resample_poly.
constexpr const char* as_scipy = " --quality standard --ends zeros";

Array quiet_noise(const Shape& shape) { return noise(shape, float32, cpu) / 16; }

CISOID_TOOL_SUITE(Commands);

TEST_P(Commands, InfoListsTheVersionAndTheDevices) {
  EXPECT_THAT(succeed("info"), HasSubstr("cisoid " + std::string(version())));
  const json report = json::parse(succeed("info --json"));
  EXPECT_EQ(report["device"], name(device()));
  EXPECT_EQ(report["devices"].size(), available_devices().size());
  EXPECT_EQ(json::parse(succeed("--json --device cpu info"))["device"], "cpu");
}

TEST_P(Commands, EveryHelpHasExamples) {
  for (const std::string command : {"", "info", "hilbert", "envelope", "resample", "filter",
                                    "convert", "correlate", "design"}) {
    EXPECT_THAT(succeed(command + " --help"), HasSubstr("Examples:\n  cisoid " + command));
  }
}

TEST_P(Commands, IntegersAreDecimalEvenWithLeadingZeros) {
  succeed("design taps.npy --lowpass 0.25 --numtaps 010");
  EXPECT_EQ(load("taps.npy").samples.size(), 10);
  save("in.npy", quiet_noise({90}));
  succeed("resample in.npy out.npy --up 010 --down 09 --axis -01");
  EXPECT_EQ(load("out.npy").samples.size(), 100);
  EXPECT_THAT(run("resample in.npy out.npy --up 0x10").err, HasSubstr("needs a whole number"));
}

TEST_P(Commands, HilbertTakesIntegersAsTheyAre) {
  save("in.NPY", make({1, 2, 3, 4}, int16, cpu));
  succeed("hilbert in.NPY out.npy");
  EXPECT_EQ(load("out.npy").samples.dtype(), complex128);
  EXPECT_LT(relative_l2_error(load("out.npy").samples, Values{{1, 1}, {2, -1}, {3, -1}, {4, 1}}),
            1e-14);
}

TEST_P(Commands, TimeIsTheFirstAxisUnlessAnOptionOnEitherSideSaysOtherwise) {
  const Array x = noise({32, 16}, float32, cpu);
  save("in.npy", x);
  for (const auto& [line, axis] :
       std::vector<std::pair<std::string, int>>{{"envelope in.npy out.npy", 0},
                                                {"envelope in.npy out.npy --axis -1", 1},
                                                {"envelope --axis=-2 in.npy out.npy", 0},
                                                {"--axis -1 envelope in.npy out.npy", 1}}) {
    succeed(line);
    EXPECT_LT(relative_l2_error(load("out.npy").samples, abs(hilbert(x, {.axis = axis}))), 2e-6)
        << line;
  }
}

TEST_P(Commands, AWavOutputKeepsTheFormatAndGetsTheNewRate) {
  for (const std::string format : {"uint8", "int16", "int24", "int32", "float32", "float64"}) {
    save("in.wav", quiet_noise({480, 2}), {.rate = 48000, .format = format});
    succeed("resample in.wav out.WAV --rate 44100" + std::string(as_scipy));
    const io::Recording got = load("out.WAV");
    EXPECT_EQ(got.format->name(), format);
    EXPECT_EQ(got.rate, 44100);
    const Array expected = resample_poly(load("in.wav").samples, 147, 160);
    EXPECT_LE(max(abs(got.samples - expected)).item<double>(), format == "uint8" ? 0.004 : 2e-5);
  }
  succeed("resample in.wav out.wav --down 3 --out-format int24");
  EXPECT_EQ(load("out.wav").rate, 16000);
  EXPECT_EQ(load("out.wav").format->name(), "int24");
}

TEST_P(Commands, RatesNeedNotBeWhole) {
  save("in.npy", noise({30}, float64, cpu));
  const json report =
      json::parse(succeed("resample in.npy out.npy --in-rate 0.3 --rate 0.2 --json"));
  EXPECT_EQ(report["up"], 2);
  EXPECT_EQ(report["down"], 3);
  EXPECT_EQ(report["output"]["rate"], 0.2);
  EXPECT_EQ(report["output"]["shape"], json::array({20}));
}

TEST_P(Commands, TheTimeAxisComesFirstInAWavOutput) {
  const Array rows = quiet_noise({2, 64});
  save("rows.npy", rows);
  succeed("resample rows.npy out.wav --axis 1 --in-rate 8000 --up 2" + std::string(as_scipy));
  EXPECT_EQ(load("out.wav").rate, 16000);
  EXPECT_LT(relative_l2_error(load("out.wav").samples, resample_poly(transpose(rows), 2, 1)), 2e-6);
}

TEST_P(Commands, WhatMaySurpriseIsWarnedOf) {
  save("loud.wav", make({0.9, 0.9, -0.9, -0.9}, float32, cpu), {.rate = 8000, .format = "int16"});
  save("nan.npy", make({0, NAN, 0, 0}, float32, cpu));
  scratch.put("cut.wav", bytes_of(scratch / "loud.wav").substr(0, 48));
  for (const auto& [line, warning] : std::vector<std::pair<std::string, std::string>>{
           {"envelope loud.wav out.wav", "out.wav: clipped 4 samples"},
           {"envelope cut.wav out.npy", "cut.wav: the file is cut short"},
           {"spectrum nan.npy", "nan.npy: some samples are NaN"}}) {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 0) << line;
    EXPECT_THAT(outcome.err, testing::AllOf(StartsWith("cisoid: warning: "), HasSubstr(warning)));
  }
}

TEST_P(Commands, CorrelateHasThreeModesOverAllAxes) {
  save("a.npy", make({1, 2, 3, 4, 5, 6}, int16, cpu, Shape{2, 3}));
  save("b.npy", make({1, 10}, int16, cpu, Shape{1, 2}));
  const auto rows = [&](const std::string& options) {
    succeed("correlate a.npy b.npy out.txt " + options);
    return bytes_of(scratch / "out.txt");
  };
  EXPECT_EQ(rows(""), "10 21 32 3\n40 54 65 6\n");
  EXPECT_EQ(rows("--mode same"), "10 21 32\n40 54 65\n");
  EXPECT_EQ(rows("--mode valid"), "21 32\n54 65\n");
}

TEST_P(Commands, ACorrelationIsNotClipped) {
  save("in.wav", make(Values(8, 0.5), float32, cpu), {.rate = 8000, .format = "int16"});
  EXPECT_EQ(run("correlate in.wav in.wav out.wav --mode valid").status, 0);
  EXPECT_NEAR(load("out.wav").samples.item<double>(), 2, 1e-5);
}

TEST_P(Commands, TheOutputMayBeTheInput) {
  const Array x = noise({64}, float64, cpu);
  save("x.npy", x);
  succeed("resample x.npy x.npy --up 3 --down 2" + std::string(as_scipy));
  EXPECT_LT(relative_l2_error(load("x.npy").samples, resample_poly(x, 3, 2)), 1e-14);
  EXPECT_THAT(scratch.names(), ElementsAre("x.npy"));
}

TEST_P(Commands, JsonHoldsThePlanAndIsValidForAnyName) {
  const std::string odd = "a \"b\"\\\n\t\xc3\xa9\xff.npy";
  save(odd, noise({64}, float32, cpu));
  const json report = json::parse(succeed("--explain envelope --json", {odd, "out.npy"}));
  EXPECT_EQ(report["inputs"][0]["path"], "a \"b\"\\\n\t\xc3\xa9\xef\xbf\xbd.npy");
  EXPECT_EQ(report["device"], name(device()));
  EXPECT_THAT(report["plan"].get<std::string>(), HasSubstr("kernel"));
  EXPECT_EQ(load("out.npy").samples.shape(), Shape{64});
}

TEST_P(Commands, DesignCoversEachMethod) {
  // The length and beta are SciPy's kaiserord(60, 0.125), which gives 60 and 5.65326.
  const Window kaiser_60("kaiser", {5.65326});
  for (const auto& [line, expected] : std::vector<std::pair<std::string, Array>>{
           {"--lowpass 0.25 --numtaps 8", firwin(8, 0.25, {.device = cpu})},
           {"--numtaps 9 --window kaiser,8 --rate 8000 --highpass 1000",
            firwin(9, 0.25, {.window = Window("kaiser", {8}), .pass_zero = false, .device = cpu})},
           {"--numtaps 9 --window hann --bandpass 0.2,0.4",
            firwin(9, {0.2, 0.4}, {.window = "hann", .pass_zero = false, .device = cpu})},
           {"--numtaps 31 --width 0.2 --bandstop 0.2 0.6",
            firwin(31, {0.2, 0.6}, {.width = 0.2, .device = cpu})},
           {"--lowpass 2000 --rate 8000 --ripple 60 --width 500",
            firwin(60, 0.5, {.window = kaiser_60, .device = cpu})},
           {"--highpass 2000 --rate 8000 --ripple 60 --width 500",
            firwin(61, 0.5, {.window = kaiser_60, .pass_zero = false, .device = cpu})},
           {"--numtaps 10 --bands 0,0.2,0.3,1 --desired 1,1,0,0 --weight 1,10",
            firls(10, {0, 0.2, 0.3, 1}, {1, 1, 0, 0}, {.weight = {1, 10}, .device = cpu})}}) {
    succeed("design " + line + " taps.npy --force");
    EXPECT_LT(relative_l2_error(load("taps.npy").samples, expected), 1e-14) << line;
  }
}

TEST_P(Commands, DesignGivesTheSameTapsEverywhere) {
  const std::string line = "design --lowpass 1000 --rate 8000 --numtaps 7";
  const auto taps = firwin(7, 0.25, {.device = cpu}).to_vector<double>();
  succeed(line + " taps.wav");
  succeed(line + " taps.txt");
  std::istringstream printed(succeed(line));
  EXPECT_EQ(std::vector<double>(std::istream_iterator<double>(printed), {}), taps);
  EXPECT_EQ(bytes_of(scratch / "taps.txt"), printed.str());
  EXPECT_EQ(json::parse(succeed(line + " --json"))["taps"], json(taps));
  EXPECT_EQ(load("taps.wav").samples.to_vector<double>(), taps);
  EXPECT_EQ(load("taps.wav").rate, 8000);
}

}  // namespace
}  // namespace cisoid::test
