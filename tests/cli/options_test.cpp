// Units, and the options that change an input, a report or a plot.
#include <stb_image.h>

#include "cli/tool.hpp"

namespace cisoid::test {
namespace {

class Options : public ToolTest {
 protected:
  // Where a plot's brightest colour or its curve's top lies, as a share of the way across and up
  // its frame.
  [[nodiscard]] std::pair<double, double> peak_in(const std::string& line, bool is_heat_map) const {
    succeed(line + " --plot plot.png");
    int width = 0;
    int height = 0;
    stbi_uc* const bytes = stbi_load((scratch / "plot.png").c_str(), &width, &height, nullptr, 3);
    const Array x = array(bytes, uint8, {height, width, 3}, {int32, cpu});
    stbi_image_free(bytes);
    const Array is_ink = max(x, {2}) < 90 && max(x, {2}) - min(x, {2}) < 25;
    const auto lines = [&](int along, int least) {
      return nonzero(sum(is_ink, {.axis = along}) > least).front().to_vector<std::int64_t>();
    };
    const std::vector<std::int64_t> rows = lines(1, 700);
    const std::vector<std::int64_t> columns = lines(0, 370);
    const Array inside =
        x(Slice{rows.at(0) + 1, rows.at(1)}, Slice{columns.at(0) + 1, columns.at(1)});
    const Array marked = is_heat_map ? inside(ellipsis, 1) == max(inside(ellipsis, 1))
                                     : inside(ellipsis, 2) - inside(ellipsis, 0) > 60;
    const std::vector<Array> places = nonzero(marked);
    const auto share = [&](int axis) {
      const Array chosen = is_heat_map ? mean(places[axis]) : places[axis][0];
      return (chosen.item<double>() + 1.5) / static_cast<double>(marked.shape()[axis] + 1);
    };
    return {share(1), 1 - share(0)};
  }
};
INSTANTIATE_TEST_SUITE_P(EveryDevice, Options, testing::ValuesIn(test_devices()), device_label);

TEST_P(Options, RatesAndFrequenciesTakePrefixes) {
  save("in.npy", tone(100, 0.1));
  for (const auto& [text, hertz] : std::vector<std::pair<std::string, double>>{{"44.1k", 44100},
                                                                               {"48KHz", 48000},
                                                                               {"2.046M", 2046000},
                                                                               {"1.001G", 1001e6},
                                                                               {"4.1M", 4100000},
                                                                               {"1e3", 1000}}) {
    EXPECT_EQ(json::parse(succeed("info in.npy --json --in-rate " + text))["rate"], hertz);
  }
  const json report =
      json::parse(succeed("resample in.npy out.npy --in-rate 2M --rate 500k --shift -250k "
                          "--in-frequency 1.09G --json"));
  EXPECT_EQ(report["down"], 4);
  EXPECT_EQ(report["output"]["frequency"], 1090.25e6);
  EXPECT_EQ(succeed("design --rate 48k --bandpass 300,3.4k --width 1k --numtaps 9"),
            succeed("design --rate 48000 --bandpass 300,3400 --width 1000 --numtaps 9"));
}

TEST_P(Options, StartAndCountTakeTimes) {
  const Array x = noise({2000}, float64, cpu) / 8;
  save("in.wav", x, {.rate = 1000});
  for (const std::string part :
       {"1.5s --count 20ms", "1500ms --count 20", "1500 --count 19600us"}) {
    succeed("convert in.wav out.npy --start " + part);
    EXPECT_EQ(values_of(load("out.npy").samples), values_of(x[Slice{1500, 1520}])) << part;
  }
  EXPECT_THAT(refuse("convert in.wav out.npy --start 1e300s"), HasSubstr("2000 samples, or 2 s"));
  EXPECT_THAT(refuse("convert in.wav out.npy --count 1us"), HasSubstr("less than one sample"));
  EXPECT_THAT(refuse("convert out.npy out.npy --start 1s"), HasSubstr("give --in-rate"));
  save("late.wav", roll(x, 12), {.rate = 1000});
  succeed("delay in.wav late.wav --max-lag 13ms");
}

TEST_P(Options, GainIsInDecibelsAndKeepsThePrecision) {
  save("in.npy", make({1, -2}, float32, cpu));
  succeed("convert in.npy out.npy --gain 20dB");
  EXPECT_EQ(load("out.npy").samples.dtype(), float32);
  EXPECT_THAT(load("out.npy").samples.to_vector<double>(), ElementsAre(10, -20));
  save("in.npy", make({30000, -5}, int16, cpu, Shape{1, 2}));
  succeed("convert in.npy out.npy --gain 20 --axis 1");
  EXPECT_THAT(load("out.npy").samples.to_vector<double>(), ElementsAre(300000, -50));
}

TEST_P(Options, QuietKeepsAnswersAndWarnings) {
  save("in.npy", real(tone(900, 0.1)));
  EXPECT_EQ(succeed("-q convert in.npy out.npy"), "");
  EXPECT_EQ(succeed("spectrum in.npy power.npy --quiet"), succeed("spectrum in.npy"));
  EXPECT_THAT(run("convert in.npy out.npy --count 901 -q").err, HasSubstr("warning"));
}

TEST_P(Options, APlotShowsTheRangesThatAreAskedFor) {
  // At a bin's frequency for each length below, with a power of -40 dB.
  save("in.wav", 0.01 * std::sqrt(2) * real(tone(20000, 1.0 / 32)), {.rate = 32000});
  for (const auto& [view, place] : std::vector<std::pair<std::string, double>>{
           {"", 1.0 / 16},
           {"--frequency-range 700,1.1k", 0.75},
           {"--frequency-range 100,10k --log-frequency", 0.5}}) {
    for (const std::string length : {"2048", "16384"}) {
      std::string rest = " in.wav --scaling spectrum --db-range -100,-20 --nperseg ";
      rest.append(length).append(" ").append(view);
      SCOPED_TRACE(rest);
      const auto [across, up] = peak_in("spectrum" + rest, false);
      EXPECT_NEAR(across, place, 0.005);
      EXPECT_NEAR(up, 0.75, 0.01);
      EXPECT_NEAR(peak_in("spectrogram" + rest, true).second, place, 0.005);
    }
  }
  EXPECT_THAT(refuse("spectrum in.wav --plot a.png --frequency-range 20k,30k"),
              HasSubstr("outside"));
  save("iq.npy", tone(100, 0.1));
  EXPECT_THAT(refuse("spectrum iq.npy --plot a.png --log-frequency"), HasSubstr("negative"));
}

}  // namespace
}  // namespace cisoid::test
