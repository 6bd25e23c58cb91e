// `filter` and `design` with recursive filters.
#include <fmt/format.h>

#include <random>

#include "cli/tool.hpp"

namespace cisoid::test {
namespace {

using Samples = std::vector<Exact>;
using Sections = std::vector<std::vector<double>>;

// Each section's difference equation, after an input that has always been `before`.
Samples recursion(const Sections& sections, Samples x, Exact before = 0) {
  for (const std::vector<double>& section : sections) {
    const std::vector<long double> c(section.begin(), section.end());
    Exact x1 = before, x2 = before;
    before *= (c[0] + c[1] + c[2]) / (1 + c[4] + c[5]);
    Exact y1 = before, y2 = before;
    for (Exact& value : x) {
      const Exact y = c[0] * value + c[1] * x1 + c[2] * x2 - c[4] * y1 - c[5] * y2;
      x2 = std::exchange(x1, value);
      y2 = std::exchange(y1, value = y);
    }
  }
  return x;
}

Samples both_ways(const Sections& sections, const Samples& x, int poles) {
  const int pad = 3 * (poles + 1);
  Samples y;
  for (int k = pad; k > 0; --k) y.push_back(2.0L * x.front() - x[k]);
  y.insert(y.end(), x.begin(), x.end());
  for (int k = 1; k <= pad; ++k) y.push_back(2.0L * x.back() - x[x.size() - 1 - k]);
  for (int pass = 0; pass < 2; ++pass) {
    y = recursion(sections, y, y.front());
    std::ranges::reverse(y);
  }
  return {y.begin() + pad, y.end() - pad};
}

Samples exact(const Array& x) {
  const Values values = values_of(x);
  return {values.begin(), values.end()};
}

// In decibels, at a share of the Nyquist frequency.
double gain_of(const Sections& sections, double frequency) {
  const std::complex<double> w = std::polar(1.0, -std::numbers::pi * frequency);
  double gain = 1;
  for (const auto& c : sections) {
    gain *= std::abs((c[0] + w * (c[1] + w * c[2])) / (c[3] + w * (c[4] + w * c[5])));
  }
  return 20 * std::log10(gain);
}

class Recursive : public ToolTest {
 protected:
  [[nodiscard]] Sections design(const std::string& options) const {
    return json::parse(succeed("design --json " + options))["sos"];
  }
};
INSTANTIATE_TEST_SUITE_P(EveryDevice, Recursive, testing::ValuesIn(test_devices()), device_label);

// No frequency gains, so neither does the energy, unless rounding errors take over.
TEST_P(Recursive, OrdersManySectionsSoThatRoundingStaysSmall) {
  const Sections sections = design("--iir cheby1 --order 64 --bandstop 0.1,0.3");
  ASSERT_EQ(sections.size(), 64);
  EXPECT_NEAR(gain_of(sections, 0.1), -0.5, 1e-6);
  Samples impulse(2000);
  impulse[0] = 1;
  long double energy = 0;
  for (const Exact& value : recursion(sections, impulse)) energy += std::norm(value);
  EXPECT_NEAR(static_cast<double>(energy), 0.75, 0.05);
}

TEST_P(Recursive, EachFamilyHasItsOwnGainAtTheCutoff) {
  const double half_power = -10 * std::log10(2);
  for (const auto& [options, gain] : std::vector<std::pair<std::string, double>>{
           {"butter --order 3 --lowpass 0.2", half_power},
           {"cheby1 --highpass 0.2", -0.5},
           {"cheby1 --ripple 2 --bandpass 0.2,0.3", -2},
           {"cheby2 --bandstop 0.1,0.2", -60},
           {"ellip --ripple 0.1 --attenuation 45 --lowpass 4.8k --rate 48k", -0.1},
           {"cheby2 --attenuation 45 --lowpass 0.2", -45},
           {"bessel --order 2 --lowpass 0.2", -10 * std::log10(3)}}) {
    EXPECT_NEAR(gain_of(design("--iir " + options), 0.2), gain, 1e-9) << options;
  }
  // An elliptic filter of even order ends on a top of its stop band.
  EXPECT_NEAR(gain_of(design("--iir ellip --attenuation 45 --lowpass 0.2"), 1), -45, 1e-9);
  EXPECT_EQ(design("--iir butter --order 5 --bandpass 0.2,0.3").size(), 5);

  const Sections notches = design("--notch 50,400 --width 2 --rate 1k");
  EXPECT_LT(std::max(gain_of(notches, 0.1), gain_of(notches, 0.8)), -200);
  EXPECT_NEAR(gain_of(notches, 0.102), half_power, 0.1);
  EXPECT_EQ(design("--notch 60 --rate 1k"), design("--notch 60 --rate 1k --width 2"));
}

TEST_P(Recursive, FilterEqualsTheRecursionHoweverTheSignalIsCut) {
  const std::vector<std::pair<std::string, int>> filters = {
      {"--iir butter --order 3 --highpass 0.5 --notch 60", 5},
      {"--iir ellip --order 2 --bandpass 10,20", 4},
      {"--notch 50", 2}};
  std::mt19937 random(5);
  for (const auto& [options, poles] : filters) {
    const Sections sections = design("--rate 1k " + options);
    for (const DType dtype : {float32, complex128, int16}) {
      // The shortest that can be padded, or far more.
      const std::int64_t length = random() % 3 == 0 ? 3 * poles + 4 : 100 + random() % 3000;
      const std::string block = " --block " + std::to_string(1 + random() % (length / 4));
      const Array x = noise({length, 2}, dtype, cpu, random()) + 3;
      save("in.npy", x);
      save("rows.npy", transpose(x));
      const Samples channel = exact(x(Slice{}, 1));
      for (const std::string way : {"", " --zero-phase"}) {
        const Samples expected =
            way.empty() ? recursion(sections, channel) : both_ways(sections, channel, poles);
        const auto expect = [&](const std::string& input, int axis) {
          const std::string line =
              fmt::format("filter {} out.npy --in-rate 1k {}{}", input, options, way);
          succeed(line);
          const Array y = moveaxis(load("out.npy").samples, axis, 0);
          EXPECT_EQ(y.dtype(), dtype == int16 ? float64 : dtype) << line;
          EXPECT_LT(relative_l2_error(y(Slice{}, 1), expected), dtype == float32 ? 2e-6 : 1e-11)
              << line;
        };
        expect("in.npy" + block, 0);
        expect("rows.npy --axis 1", 1);
      }
    }
  }
}

TEST_P(Recursive, ZeroPhaseTakesAPipeOfManyBlocks) {
  // Its impulse response outlasts a block, so no overlap of blocks would do.
  const std::string options = "--iir butter --order 2 --highpass 0.05";
  const Array x = noise({600001}, float32, cpu) / 8;
  save("in.f32", x);
  const Outcome outcome =
      shell("cat in.f32 | TMPDIR=. cisoid filter - - --format rf32 --in-rate 48k --zero-phase " +
            options + " >out.f32");
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(scratch.names(), testing::UnorderedElementsAre("in.f32", "out.f32"));
  EXPECT_LT(relative_l2_error(load("out.f32").samples,
                              both_ways(design("--rate 48k " + options), exact(x), 2)),
            2e-6);

  const std::string rest =
      " cisoid filter - out.npy --format rf32 --in-rate 1k --notch 50 --zero-phase";
  EXPECT_THAT(shell("head -c 36 in.f32 |" + rest).err,
              HasSubstr("more than 9 samples with this filter, and there are 9"));
  EXPECT_THAT(shell("head -c 40 in.f32 | TMPDIR=absent" + rest).err,
              HasSubstr("temporary file in absent: No such file"));
  EXPECT_THAT(shell("ulimit -f 64; cat in.f32 | CISOID_DEVICE=cpu" + rest).err,
              HasSubstr("set TMPDIR"));
  EXPECT_EQ(scratch.names().size(), 2);
}

TEST_P(Recursive, ZeroPhaseMemoryDoesNotGrowWithTheInput) {
  // In KiB, once both passes are done and the first result has come.
  const auto peak_for = [&](const std::string& bytes) {
    return std::stoll(
        shell("exec 3< <(exec cisoid filter - - --format cu8 --in-rate 2M --notch 1k --zero-phase "
              "--device cpu < <(head -c " +
              bytes +
              " /dev/zero)); tool=$!; head -c 1 <&3 >first; "
              "awk '/VmHWM/ {print $2}' /proc/$tool/status")
            .out);
  };
  // As complex64, the longer signal takes 112 MiB more.
  EXPECT_LT(peak_for("32M") - peak_for("4M"), 32 << 10);
}

TEST_P(Recursive, DesignedSectionsServeFilterAndNeverPassForTaps) {
  save("in.wav", noise({500}, float32, cpu) / 8, {.rate = 8000});
  for (const std::string options : {" --notch 50", " --iir cheby1 --order 5 --lowpass 900"}) {
    succeed("filter in.wav expected.npy" + options);
    scratch.put("printed.txt", succeed("design --rate 8k" + options));
    for (const std::string file : {"sos.npy", "sos.csv", "sos.txt", "printed.txt"}) {
      if (file != "printed.txt") succeed("design --force --rate 8k" + options, {file});
      succeed("filter in.wav out.npy --sos " + file);
      EXPECT_EQ(bytes_of(scratch / "out.npy"), bytes_of(scratch / "expected.npy")) << file;
      EXPECT_THAT(refuse("filter in.wav out.npy --taps " + file), HasSubstr("give --sos"));
    }
  }
  succeed("design taps.npy --lowpass 0.2 --numtaps 6");
  EXPECT_THAT(refuse("filter in.wav out.npy --sos taps.npy"), HasSubstr("give --taps"));
  EXPECT_THAT(refuse("design sos.wav --rate 8k --notch 50"), HasSubstr("OUT must end in .npy"));
  scratch.put("ones.txt", "1 1 1 1 1 1\n");
  succeed("filter in.wav out.npy --taps ones.txt");
  EXPECT_THAT(run("filter in.wav out.npy --sos ones.txt").err,
              HasSubstr("warning: ones.txt: the filter is not stable"));
}

TEST_P(Recursive, ThePlotHasNoDelayIfTheFilterRunsBothWays) {
  save("in.wav", noise({500}, float32, cpu) / 8, {.rate = 8000});
  const auto height_for = [&](const std::string& line) {
    succeed(line + " --iir ellip --lowpass 1k --notch 50 --plot plot.svg");
    const std::string svg = bytes_of(scratch / "plot.svg");
    EXPECT_THAT(svg, HasSubstr("<title>Response of a filter of 3 second-order sections"));
    return std::stoi(svg.substr(svg.find("height=\"") + 8));
  };
  EXPECT_GT(height_for("design --rate 8k --log-frequency"),
            height_for("filter in.wav out.wav --zero-phase") + 200);
}

TEST_P(Recursive, OptionsThatDoNotGoTogetherAreRefused) {
  save("in.wav", noise({500}, float32, cpu) / 8, {.rate = 8000});
  for (const auto& [options, text] : std::vector<std::pair<std::string, std::string>>{
           {"--iir butter", "--iir needs --lowpass"},
           {"--lowpass 100 --order 4", "--order requires --iir"},
           {"--lowpass 100 --zero-phase", "--zero-phase needs --iir"},
           {"--lowpass 100 --notch 50", "--lowpass goes with --notch only under --iir"},
           {"--iir butter --lowpass 100 --numtaps 9", "--numtaps is for an FIR filter"},
           {"--notch 50 --mode full", "--mode is for an FIR filter"},
           {"--sos a.npy --taps b.npy", "--taps is for an FIR filter"},
           {"--sos a.npy --notch 50", "excludes"},
           {"--iir butter --lowpass 100 --width 9", "--width does not go with --iir"},
           {"--iir butter --lowpass 100 --order 65", "over the limit of 64"},
           {"--iir cheby2 --lowpass 100 --ripple 1", "takes --attenuation"},
           {"--iir ellip --lowpass 100 --ripple 80", "takes --attenuation"},
           {"--iir cheby1 --lowpass 100 --attenuation 80", "--attenuation is for cheby2 and ellip"},
           {"--iir ellip --lowpass 100 --attenuation 0.5", "more than --ripple"}}) {
    const Outcome outcome = run("filter in.wav out.wav " + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(text));
  }
  EXPECT_THAT(refuse("filter in.wav out.wav --notch 4k"), HasSubstr("under 4000 Hz"));
  EXPECT_THAT(refuse("filter in.wav out.wav --iir butter --bandpass 9,8"), HasSubstr("must rise"));
  EXPECT_THAT(refuse("filter in.wav out.wav --iir butter --highpass 1e-15"),
              HasSubstr("too narrow"));
}

}  // namespace
}  // namespace cisoid::test
