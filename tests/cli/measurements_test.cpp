// The commands that give answers, against shifts and tones that the tests make.

#include "cisoid/spectra.hpp"
#include "cli/tool.hpp"

namespace cisoid::test {
namespace {

// A sum of many waves, which can be sampled anywhere: here, moved down and right.
Array waves(std::int64_t rows, std::int64_t columns, double down, double right) {
  const Array random = noise({3, 60}, float64, cpu);
  const Array y = arange(rows, {float64, cpu})(Slice{}, newaxis, newaxis) - down;
  const Array x = arange(columns, {float64, cpu})(Slice{}, newaxis) - right;
  return sum(cos(0.7 * (random[0] * y + random[1] * x) + 10 * random[2]), {.axis = -1});
}

Array late(std::int64_t length, double samples) { return waves(1, length, 0, samples)[0]; }

CISOID_TOOL_SUITE(Measurements);

TEST_P(Measurements, DelayIsPositiveWhereBIsLater) {
  save("a.wav", late(2000, 0) / 50, {.rate = 8000});
  save("b.wav", late(1500, 12.25) / 80, {.rate = 8000});

  const json report = json::parse(succeed("delay a.wav b.wav --json"));
  EXPECT_NEAR(report["delay_samples"].get<double>(), 12.25, 0.01);
  EXPECT_NEAR(report["delay_seconds"].get<double>(), 12.25 / 8000, 0.01 / 8000);
  EXPECT_GT(report["confidence"], 0.99);
  EXPECT_EQ(succeed("delay b.wav a.wav --start 100"),
            "delay -12.250 samples (-0.00153125 s), B is earlier; confidence 1.000\n");
  const json bounded =
      json::parse(run("delay a.wav b.wav --max-lag 5 --weighting phat --json").out);
  EXPECT_LE(std::abs(bounded["delay_samples"].get<double>()), 5);
  EXPECT_THAT(run("delay a.wav b.wav --max-lag 12").err, HasSubstr("the delay is at --max-lag"));
  succeed("delay a.wav b.wav --max-lag 13");
}

TEST_P(Measurements, DelayAnswersForEachChannel) {
  save("a.npy", late(1000, 0));
  save("b.npy", stack({late(1000, 3.5), zeros({1000}, {float64, cpu})}, {1}));

  const json report = json::parse(succeed("delay a.npy b.npy --json"));
  EXPECT_NEAR(report["delay_samples"][0].get<double>(), 3.5, 0.01);
  EXPECT_TRUE(report["delay_samples"][1].is_null());
  EXPECT_EQ(report["confidence"][1], 0);
  EXPECT_FALSE(report.contains("delay_seconds"));
  EXPECT_THAT(succeed("delay a.npy b.npy"), HasSubstr("channel 1: no delay"));
}

TEST_P(Measurements, RegisterGivesDownThenRight) {
  save("a.npy", waves(48, 64, 0, 0));
  save("b.npy", 2 * waves(48, 64, 4.25, -3.5) + 7);

  const json report = json::parse(succeed("register a.npy b.npy --json"));
  EXPECT_NEAR(report["shift"][0].get<double>(), 4.25, 0.02);
  EXPECT_NEAR(report["shift"][1].get<double>(), -3.5, 0.02);
  EXPECT_EQ(succeed("register a.npy a.npy"),
            "shift 0.000 px down, 0.000 px right; confidence 1.000\n");
}

TEST_P(Measurements, RegisterPassesOnItsOptions) {
  save("a.npy", waves(48, 64, 0, 0));
  save("b.npy", waves(48, 64, 4.25, -3.5));

  const json report =
      json::parse(succeed("register a.npy b.npy --search-size 32 --fit-pixels 1024 --json"));
  EXPECT_NEAR(report["shift"][0].get<double>(), 4.25, 0.02);
  EXPECT_THAT(run("register a.npy b.npy --search-size 2").err, HasSubstr("must be at least"));
}

TEST_P(Measurements, ALowConfidenceIsWarnedOf) {
  save("a.npy", noise({64, 64}, float32, cpu));
  save("b.npy", noise({64, 64}, float32, cpu, 2));
  save("x.npy", noise({3000}, float32, cpu));
  save("y.npy", noise({3000}, float32, cpu, 2));

  for (const char* line : {"register a.npy b.npy", "delay x.npy y.npy"}) {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("the confidence is low"));
  }
  EXPECT_THAT(run("match a.npy b.npy").err, HasSubstr("the score is low"));
  EXPECT_THAT(run("piv a.npy b.npy flow.npy").err, HasSubstr("no window gives a valid vector"));

  const Array a = noise({160, 160}, float32, cpu);
  const Array b = noise({160, 160}, float32, cpu, 2);
  b(Slice{0, 48}, Slice{0, 48}).assign(a(Slice{0, 48}, Slice{0, 48}));
  save("a.npy", a);
  save("b.npy", b);
  EXPECT_THAT(run("piv a.npy b.npy flow.npy").err, HasSubstr("the vectors may be guesses"));
}

TEST_P(Measurements, APlotDoesNotReplaceAnInput) {
  succeed("design --lowpass 0.25 --numtaps 31 --plot a.png");
  const std::string picture = bytes_of(scratch / "a.png");

  for (const std::string line : {"register a.png b.png", "match b.png a.png"}) {
    const Outcome outcome = run(line + " --plot ./a.png");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the plot would replace an input"));
  }
  EXPECT_EQ(bytes_of(scratch / "a.png"), picture);
}

TEST_P(Measurements, MatchGivesTheTopLeftCorner) {
  const Array image = noise({40, 50}, float32, cpu);
  save("image.npy", image);
  save("part.npy", 3 * image(Slice{7, 15}, Slice{31, 41}));

  EXPECT_THAT(succeed("match image.npy part.npy scores.npy"),
              StartsWith("top left corner at row 7 px, column 31 px; score 1.000\n"));
  EXPECT_EQ(load("scores.npy").samples.shape(), (Shape{33, 41}));
  EXPECT_EQ(json::parse(succeed("match image.npy part.npy --json"))["position"], json({7, 31}));
}

TEST_P(Measurements, PivWritesAGridOrATable) {
  const Array image = noise({70, 90}, float32, cpu);
  save("a.npy", image);
  save("b.npy", roll(image, {2, -1}, {.axis = {0, 1}}));
  const std::string options = " --window 24 --overlap 4 --passes 2";

  const json report = json::parse(succeed("piv a.npy b.npy flow.npy --json" + options));
  EXPECT_THAT(succeed("piv a.npy b.npy flow.csv" + options), StartsWith("3 x 4 vectors, 12 valid"));

  EXPECT_NEAR(report["median_shift"][0].get<double>(), 2, 0.1);
  const Array grid = load("flow.npy").samples;
  ASSERT_EQ(grid.shape(), (Shape{3, 4, 6}));
  const auto vector = grid(1, 2).to_vector<double>();
  EXPECT_THAT(vector, ElementsAre(31.5, 51.5, testing::DoubleNear(2, 0.1),
                                  testing::DoubleNear(-1, 0.1), testing::Gt(2), 1));
  const io::Recording table = load("flow.csv");
  EXPECT_THAT(table.channel_names, ElementsAre("y", "x", "down", "right", "peak_ratio", "valid"));
  EXPECT_LT(relative_l2_error(table.samples, reshape(grid, {12, 6})), 1e-7);
}

TEST_P(Measurements, TheKarmanPairMovesAsIsKnown) {
  const auto a = data_file("piv/PIVlab_Karman_01.bmp");
  const auto b = data_file("piv/PIVlab_Karman_02.png");
  if (!a || !b) GTEST_SKIP() << "needs the Karman pair in piv/ under $CISOID_DATA";

  succeed("piv --passes 1 --window 32 --overlap 16 --plot flow.png", {*a, *b, "flow.npy"});

  // The window whose top left corner is at row 128, column 128.
  EXPECT_THAT(
      load("flow.npy").samples(8, 8, Slice{0, 4}).to_vector<double>(),
      ElementsAre(143.5, 143.5, testing::DoubleNear(0.02, 0.05), testing::DoubleNear(-1.86, 0.05)));
  EXPECT_THAT(bytes_of(scratch / "flow.png"), StartsWith("\x89PNG"));
}

TEST_P(Measurements, SpectraInBlocksAreThoseOfTheWholeSignal) {
  const Array x = noise({700, 2}, float64, cpu);
  save("in.npy", x);
  save("rows.npy", transpose(x));
  const Spectrum whole = welch(x, {.fs = 50, .nperseg = 64, .noverlap = 40, .axis = 0});
  const TimeFrequency each = spectrogram(
      x, {.fs = 50, .window = Window("hann"), .nperseg = 64, .noverlap = 40, .axis = 0});

  for (const std::string input : {"in.npy", "in.npy --block 37", "rows.npy --axis 1"}) {
    SCOPED_TRACE(input);
    const std::string rest = input + " out.npy --force --in-rate 50 --nperseg 64 --noverlap 40";
    succeed("spectrum " + rest);
    EXPECT_LT(relative_l2_error(load("out.npy").samples,
                                concatenate({expand_dims(whole.f, 1), whole.values}, {1})),
              1e-14);
    succeed("spectrogram " + rest);
    EXPECT_LT(relative_l2_error(load("out.npy").samples, transpose(each.values)), 1e-14);
  }
  succeed("spectrogram in.npy out.csv --in-rate 50 --nperseg 64 --noverlap 40 --channel 1");
  const io::Recording table = load("out.csv");
  EXPECT_NEAR(*table.start_time, each.t[0].item<double>(), 1e-9);
  EXPECT_EQ(table.channel_names[1], "0.78125 Hz");
}

TEST_P(Measurements, ASpectrumsPeakIsFoundBetweenBinsAndOnEitherSide) {
  save("real.wav", 0.5 * real(tone(9000, 440.0 / 8000)), {.rate = 8000});
  save("iq.cf32", tone(9000, -0.125), {.raw_format = "cf32"});
  save("silent.npy", zeros({100}, {float32, cpu}));

  const json audio = json::parse(succeed("spectrum real.wav --json"));
  EXPECT_NEAR(audio["peak_frequency"].get<double>(), 440, 0.04);
  EXPECT_EQ(audio["nperseg"], 4096);
  EXPECT_EQ(shell("cat iq.cf32 | cisoid spectrum - --format cf32 --in-rate 8e5 --in-frequency 1e8 "
                  "--scaling spectrum")
                .out,
            "peak 0.0 dB at 99900000 Hz\n");
  EXPECT_THAT(succeed("spectrum silent.npy"), StartsWith("no peak"));
}

TEST_P(Measurements, APeakAtAnEndOfTheBandIsRightOrNotGiven) {
  for (const double hertz : {3.0, 23998.0}) {
    save("iq.npy", tone(48000, hertz / 48000));
    save("real.npy", real(tone(48000, hertz / 48000)));

    const json report = json::parse(succeed("spectrum iq.npy --in-rate 48000 --json"));
    EXPECT_NEAR(report["peak_frequency"].get<double>(), hertz, 0.02 * 48000 / 4096);
    const Outcome hidden = run("spectrum real.npy --json");
    EXPECT_EQ(json::parse(hidden.out)["peak_frequency"], nullptr);
    EXPECT_THAT(hidden.err, HasSubstr("unreliable; raise --nperseg"));
  }
  EXPECT_THAT(run("spectrum real.npy --in-rate 48k").out, HasSubstr("between 23965 and 24000 Hz"));
  save("iq.npy", tone(48000, 3.0 / 48000));
  EXPECT_THAT(run("spectrum iq.npy --detrend constant").err, HasSubstr("give --detrend none"));
}

TEST_P(Measurements, PowerOutsideThePrecisionsRangeGivesNoPeak) {
  const Array x = real(tone(9000, 0.1));
  save("loud.npy", astype(1e22 * x, float32));
  save("faint.npy", astype(1e-25 * x, float32));

  for (const std::string command : {"spectrum", "spectrogram"}) {
    const Outcome outcome = run(command + " loud.npy");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the power overflows single precision"));
    EXPECT_THAT(succeed(command + " faint.npy"), HasSubstr("too faint for single precision"));
  }
}

TEST_P(Measurements, ASpectrogramSaysWhenItsPeakCame) {
  const Array t = arange(8000, {float64, cpu});
  save("in.wav", 0.5 * real(tone(8000, 0.125)) * exp(-square((t - 6016) / 200)), {.rate = 8000});

  const json report = json::parse(succeed("spectrogram in.wav --start 1024 --block 999 --json"));

  EXPECT_EQ(report["nperseg"], 256);
  EXPECT_NEAR(report["peak_frequency"].get<double>(), 1000, 1);
  EXPECT_NEAR(report["peak_time"].get<double>(), 6016.0 / 8000, 1e-9);
}

}  // namespace
}  // namespace cisoid::test
