// That what a file or its name says reaches the output, and that a live input is kept.
#include <fmt/format.h>

#include "cli/tool.hpp"
#include "io/bytes.hpp"

namespace cisoid::test {
namespace {

// Starts the tool as a job, on a pipe that stays open. Once 8 MB have gone in, it is reading.
std::string on_a_live_pipe(const std::string& line, const std::string& then) {
  return fmt::format(
      "mkfifo live; set -m; env --default-signal cisoid {} <live & exec 3>live; rm live; "
      "head -c 8000000 /dev/zero >&3; {}; wait $!",
      line, then);
}

CISOID_TOOL_SUITE(Files);

TEST_P(Files, TheFirstCtrlCEndsALiveInputAndKeepsIt) {
  const std::string ctrl_c = "kill -INT $!";
  EXPECT_EQ(shell(on_a_live_pipe("convert - out.sigmf-meta --format cu8", ctrl_c)).status, 0);
  EXPECT_EQ(load("out.sigmf-meta").samples.size(), 4000000);

  const Outcome spectrum =
      shell(on_a_live_pipe("spectrum - power.npy --format cu8 --json", ctrl_c));
  EXPECT_EQ(json::parse(spectrum.out)["inputs"][0]["shape"][0], 4000000);
  EXPECT_EQ(load("power.npy").samples.shape(), (Shape{4096, 2}));
}

TEST_P(Files, ASecondCtrlCAbandonsTheRun) {
  // Nothing reads the output, so the run cannot finish by itself.
  const Outcome outcome = shell(
      "mkfifo stalled; exec 4<>stalled; " +
      on_a_live_pipe("envelope - stalled --format rf32",
                     "for k in {1..600}; do kill -INT $! || break; sleep 0.1; done 2>/dev/null"));
  EXPECT_EQ(outcome.status, 130);
}

TEST_P(Files, OtherSignalsLeaveTheOldFileAndNoOther) {
  scratch.put("out.sigmf-data", "old");
  for (const auto& [signal, status] : {std::pair("TERM", 143), {"HUP", 129}}) {
    const Outcome outcome = shell(on_a_live_pipe(
        "convert - out.sigmf-meta --format cu8 --block 1000", fmt::format("kill -{} $!", signal)));
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(bytes_of(scratch / "out.sigmf-data"), "old");
    EXPECT_THAT(scratch.names(), ElementsAre("out.sigmf-data"));
  }
}

TEST_P(Files, AnExtensionIsAFormat) {
  scratch.put("in.cu8", hex("c0 40"));
  for (const auto& [output, bytes] : std::vector<std::pair<std::string, std::string>>{
           {"out.cf32", "00 00 00 3f 00 00 00 bf"},
           {"out.CFILE --format cu8", "00 00 00 3f 00 00 00 bf"},
           {"out.cs16", "00 40 00 c0"},
           {"out.cs8", "40 c0"},
           {"out.bin --out-format cs16", "00 40 00 c0"},
           {"out.bin", "c0 40"},
           {"out", "c0 40"}}) {
    succeed("convert in.cu8 " + output);
    EXPECT_EQ(bytes_of(scratch / output.substr(0, output.find(' '))), hex(bytes)) << output;
  }
  EXPECT_THAT(refuse("convert in.cu8 out.cf32 --out-format cu8"), HasSubstr("out.cf32: "));
  EXPECT_THAT(refuse("convert in.cu8 out.cf32 --out-format int16"), HasSubstr("out.cf32: "));
  EXPECT_THAT(refuse("convert in.cu8 out.xlsx --format cu8"), HasSubstr("out.xlsx: unknown type"));
  // --format is for the input that needs it.
  EXPECT_EQ(json::parse(succeed(
                "correlate out.cs16 out.bin r.npy --format cu8 --json"))["inputs"][0]["format"],
            "ci16_le");
}

TEST_P(Files, GqrxsNameGivesTheRateAndFrequency) {
  const std::string name = "gqrx_20240101_120000_100000000_1800000_fc.raw";
  scratch.put(name, std::string(80, '\0'));
  succeed("convert " + name + " out.sigmf-meta");
  EXPECT_EQ(load("out.sigmf-meta").rate, 1.8e6);
  EXPECT_EQ(load("out.sigmf-meta").frequency, 100e6);
}

TEST_P(Files, TagsAreKeptOrNamed) {
  const io::Tags tags = {{"artist", "Ünal"}, {"title", "Dawn"}};
  save("a.flac", noise({400}, float32, cpu) / 16, {.rate = 8000, .tags = tags});
  for (const char* line : {"convert a.flac a.flac", "resample a.flac a.flac --up 2"}) {
    succeed(line);
    EXPECT_EQ(load("a.flac").tags, tags) << line;
  }
  succeed("envelope a.flac a.wav");
  EXPECT_EQ(load("a.wav").tags, tags);
  EXPECT_THAT(run("convert a.flac a.raw").err, HasSubstr("artist"));
  EXPECT_THAT(succeed("info a.flac"), HasSubstr("title: Dawn\n"));
}

TEST_P(Files, IqPairsTwoChannelsAndAComplexOutputStaysComplex) {
  const Array z = tone(9000, -0.125) / 2;
  save("in.wav", stack({real(z), imag(z)}, {1}), {.rate = 48000});
  EXPECT_THAT(succeed("spectrum in.wav --iq"), HasSubstr(" at -6000.0 Hz"));
  succeed("convert in.wav out.wav --iq --in-frequency 7.1M");
  EXPECT_THAT(succeed("spectrum out.wav"), HasSubstr(" at 7094000.0 Hz"));
  succeed("convert in.wav out.csv --iq --conjugate");
  EXPECT_LT(relative_l2_error(load("out.csv").samples, conj(z)), 1e-15);
}

TEST_P(Files, AnUnevenTableNeedsEven) {
  scratch.put("in.csv", "time (s),v\n0,0\n0.1,1\n0.2,2\n0.3,3\n1.1,11\n1.2,12\n");
  EXPECT_THAT(refuse("convert in.csv out.npy"), HasSubstr("--even"));
  succeed("convert in.csv out.csv --even");
  const io::Recording got = load("out.csv");
  const Array times = arange(got.samples.size(), {float64, cpu}) / *got.rate;
  EXPECT_LT(relative_l2_error(got.samples, 10 * times), 1e-9);
}

TEST_P(Files, AWavFileMayComeThroughAPipe) {
  save("in.wav", noise({5000, 2}, float32, cpu) / 16, {.rate = 8000, .format = "int16"});
  succeed("resample in.wav file.wav --rate 4k");
  EXPECT_EQ(shell("cat in.wav | cisoid resample - piped.wav --rate 4k").status, 0);
  EXPECT_EQ(values_of(load("piped.wav").samples), values_of(load("file.wav").samples));
  EXPECT_THAT(shell("head -c 999 /dev/zero | cisoid spectrum -").err, HasSubstr("--format"));
}

TEST_P(Files, AnnotationsFollowTheSamplesWithNoRate) {
  scratch.put("in.sigmf-data", std::string(8000, '\0'));
  scratch.put("in.sigmf-meta", R"({"global": {"core:datatype": "cf32_le", "core:author": "A"},
      "captures": [{"core:sample_start": 0, "core:datetime": "2020-01-01T00:00:00Z"}],
      "annotations": [{"core:sample_start": 400, "core:sample_count": 100}]})");
  for (const auto& [line, start, count, time] :
       std::vector<std::tuple<std::string, int, int, json>>{
           {"convert --in-rate 1k", 400, 100, "2020-01-01T00:00:00Z"},
           {"convert --start 450", 0, 50, nullptr},
           {"resample --up 3", 1200, 300, "2020-01-01T00:00:00Z"},
           {"resample --down 2 --start 100", 150, 50, nullptr},
           {"resample --in-rate 1k --rate 500 --start 0.1s", 150, 50, "2020-01-01T00:00:00.1Z"}}) {
    succeed(line + " in.sigmf-meta out.sigmf-meta");
    json got = json::parse(bytes_of(scratch / "out.sigmf-meta"));
    EXPECT_EQ(got["global"]["core:author"], "A") << line;
    EXPECT_EQ(got["annotations"][0]["core:sample_start"], start) << line;
    EXPECT_EQ(got["annotations"][0]["core:sample_count"], count) << line;
    EXPECT_EQ(got["captures"][0]["core:datetime"], time) << line;
  }
}

TEST_P(Files, ARetunedRecordingHasTheFrequencyOfThePartTaken) {
  save("in.sigmf-meta", tone(3000, 0.25), {.rate = 1000});
  json meta = json::parse(bytes_of(scratch / "in.sigmf-meta"));
  meta["captures"] = json::parse(R"([{"core:sample_start": 0, "core:frequency": 5000},
      {"core:sample_start": 1000, "core:frequency": 7000}, {"core:sample_start": 2000}])");
  scratch.put("in.sigmf-meta", meta.dump());
  for (const auto& [part, peak] : std::vector<std::pair<std::string, double>>{
           {"--count 1s", 5250}, {"--start 1s", 7250}, {"--start 2.5s", 7250}, {"", 250}}) {
    const json report = json::parse(run("spectrum in.sigmf-meta --json " + part).out);
    EXPECT_NEAR(report["peak_frequency"].get<double>(), peak, 0.1) << part;
    EXPECT_EQ(report["inputs"][0]["frequency"].is_null(), part.empty());
  }
  for (const auto& [options, expected] : std::vector<std::pair<std::string, json>>{
           {"--shift -250", {5250, 7250, nullptr}},
           {"--in-frequency 9k --start 500", {9000, 11000, nullptr}},
           {"--start 1500 --shift -250", {7250, nullptr}},
           {"--start 2500", {7000}}}) {
    EXPECT_EQ(run("convert in.sigmf-meta out.sigmf-meta " + options).status, 0);
    json got = json::parse(bytes_of(scratch / "out.sigmf-meta"))["captures"];
    for (json& capture : got) capture = json(capture["core:frequency"]);
    EXPECT_EQ(got, expected) << options;
  }
  EXPECT_EQ(run("convert in.sigmf-meta out.wav --start 1s").status, 0);
  EXPECT_EQ(load("out.wav").frequency, 7000);
}

TEST_P(Files, SigmfsChecksumIsCheckedAndItsTimeMovesWithTheStart) {
  scratch.put("in.sigmf-data", std::string(8000, '\0'));
  json meta = json::parse(R"({"global": {"core:datatype": "ci16_le", "core:sample_rate": 1000},
      "captures": [{"core:sample_start": 0, "core:datetime": "2024-12-31T23:59:59Z"}]})");
  scratch.put("in.sigmf-meta", meta.dump());
  succeed("resample in.sigmf-meta out.sigmf-meta --start 1.5s --down 2");
  EXPECT_THAT(bytes_of(scratch / "out.sigmf-meta"), HasSubstr("2025-01-01T00:00:00.5"));

  meta["global"]["core:sha512"] = std::string(128, '0');
  scratch.put("in.sigmf-meta", meta.dump());
  for (const char* line : {"convert in.sigmf-meta bad.npy", "spectrum in.sigmf-meta"}) {
    EXPECT_THAT(refuse(line), HasSubstr("sha512"));
  }
}

}  // namespace
}  // namespace cisoid::test
