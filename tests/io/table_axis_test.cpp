// Which column of a table is its axis, and the rate that comes of it.
#include <cstdio>
#include <random>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Times = std::vector<double>;

constexpr double levels[] = {0.5, 1.5, -0.5, -1.5, 0.25, 1.25, -0.25, -1.25};

Times ramp(double step, int count = 8, double start = 0) {
  Times times(count);
  for (int k = 0; k < count; ++k) times[k] = start + k * step;
  return times;
}

// The format takes a time and a level.
std::string rows(const Times& times, const char* format = "%.17g,%g\n") {
  std::string text;
  for (std::size_t k = 0; k < times.size(); ++k) {
    char row[100];
    std::snprintf(row, sizeof row, format, times[k], levels[k % 8]);
    text += row;
  }
  return text;
}

class TableAxis : public testing::Test {
 protected:
  [[nodiscard]] io::Recording read(const std::string& text, bool even = false) const {
    return io::read(scratch.put("in.csv", text), {.device = Device::cpu(), .even = even});
  }

  void expect_levels(const std::string& text, std::optional<double> rate) const {
    SCOPED_TRACE(text);
    try {
      const io::Recording got = read(text);
      EXPECT_EQ(got.samples.to_vector<double>(), Times(levels, levels + 8));
      EXPECT_DOUBLE_EQ(got.rate.value_or(0), rate.value_or(0));
      EXPECT_THAT(got.warnings, IsEmpty());
    } catch (const io::FileError& error) {
      ADD_FAILURE() << error.what();
    }
  }

  Scratch scratch;
};

TEST_F(TableAxis, TheUnitGivesTheRate) {
  for (const auto& [name, rate] : std::vector<std::pair<std::string, double>>{
           {"time", 0.5},
           {"t", 0.5},
           {"time_s", 0.5},
           {"Seconds", 0.5},
           {"Timestamp", 0.5},
           {"Elapsed Time", 0.5},
           {"in s", 0.5},
           {"[s]", 0.5},
           {"Aika (s)", 0.5},
           {"Czas/s", 0.5},
           {"Time (s) - Plot 0", 0.5},
           {"relative_time", 0.5},
           {"Time (ms)", 500},
           {"t/ms", 500},
           {"timeMs", 500},
           {"timestamp_ms", 500},
           {"Dauer in ms", 500},
           {"milliseconds", 500},
           {"millis", 500},
           {"Time (ms since boot)", 500},
           {"\u0412\u0440\u0435\u043c\u044f (\u043c\u0441)", 500},
           {"\u65f6\u95f4\uff08ms\uff09", 500},
           {"time in us", 5e5},
           {"Time [\u00b5s]", 5e5},
           {"Time (\xb5s)", 5e5},
           {"micros", 5e5},
           {"Time (\u03bcsec)", 5e5},
           {"Time(nS)", 5e8},
           {"Time (min)", 1.0 / 120},
           {"Time (1e-3 s)", 500},
           {"Time (100 ms)", 5},
           {"Time [x10^-3 s]", 500},
           {"time_10ms", 50},
           {"Time (0.5us)", 1e6},
           {"Time (1/100 s)", 50},
           {"Time 2 (s)", 0.5}}) {
    expect_levels(name + ",v\n" + rows(ramp(2)), rate);
  }
}

TEST_F(TableAxis, WithNoUnitAndNoSettingThereIsNoRate) {
  for (const char* header :
       {"", "x,v\n", ",v\n", "sample,v\n", "T (K),v\n", "Speed (m/s),v\n", "speed_m_s,v\n",
        "lifetime,v\n", "time (weeks),v\n", "Time,v\nsamples,V\n", "temp_min,v\n",
        "Frequency,50 Hz\nPeriod,20 ms\nx,v\n", "Trigger interval,2\nx,v\n",
        "Sample interval: 2 mm\nx,v\n", "Sample rate: 44,100 Hz\nx,v\n",
        "Horizontal Units,Hz\nSample Interval,1\nx,v\n"}) {
    expect_levels(header + rows(ramp(1)), std::nullopt);
  }
  expect_levels("timestamp,v\n" + rows(ramp(10, 8, 1.7e12)), std::nullopt);
}

TEST_F(TableAxis, ASettingGivesTheRateOfTimesOfACountOrOfLevelsAlone) {
  for (const std::string setting :
       {"Sampling Period,1.000E-03,\nMode,Detail,\nWaveform Data,\n", "Sample Rate,1000\n",
        "Sample Rate: 1000 Hz. Linear scale.\nLength: 8 samples 0.008 seconds.\n", "# fs = 1kHz\n",
        "Sample interval (ms),1\n", "Sample Interval,1,ms\n", "Time interval :,1000.0uS\n",
        "Sample Interval,CH1:0.001\n", "\"SampleRate\",\"1.0kSa/s\"\n", "sample_rate_hz=1e3\n",
        "Rate: 0.001 MS/s\n", "XInc:,1E-3\nData:,\n", "Gain,2,Sampling rate,1000,Points,8\n"}) {
    expect_levels(setting + rows(ramp(0.001, 8, -0.002), "%.3e,%g\n"), 1000);
    expect_levels(setting + rows(ramp(1, 8, 1)), 1000);
    expect_levels(setting + rows(ramp(1000)), 1000);
    expect_levels(setting + "0.5\n1.5\n-0.5\n-1.5\n0.25\n1.25\n-0.25\n-1.25\n", 1000);
  }
  expect_levels("Muestreo: 1 kHz\nx,v\n" + rows(ramp(0.001)), 1000);
  expect_levels("Horizontal Units,s\nData\n" + rows(ramp(0.001)), 1000);
  expect_levels("Sample Rate,1e9\nSecond,Volt\n" + rows(ramp(0.001)), 1000);
}

TEST_F(TableAxis, SettingsMayStandBesideTheSamples) {
  for (const std::size_t count : {2, 5, 8}) {
    for (const char* unit : {"", "s"}) {
      if (count == 8 && *unit != 0) continue;
      std::istringstream lines(rows(ramp(0.001), "%015.12f,%10.5f,\n"));
      std::string once;
      std::string twice;
      std::size_t k = 0;
      for (std::string line; std::getline(lines, line); ++k) {
        const std::string setting = k == 1      ? "Sample Interval,1e-3," + std::string(unit)
                                    : k < count ? "Level,2.0,"
                                                : ",,";
        line.insert(0, setting + ",");
        once.append(line).append("\n");
        twice.append(line).append(",").append(line).append("\n");
      }
      expect_levels(once, 1000);
      if (count < 8) {
        EXPECT_EQ(read(twice).samples.shape(), (Shape{8, 2})) << twice;
      }
    }
  }
}

TEST_F(TableAxis, AColumnThatDoesNotRiseEvenlyIsAChannel) {
  for (const Times& first : {Times{1, 3}, Times{1, 2, 4}, Times{0, 1, 4, 9, 16, 25, 36, 49, 64},
                             Times{0, 0, 0, 0, 1, 1, 1, 1}, Times{0, 1, 2, 3, 0, 1, 2, 3}, ramp(0),
                             ramp(-1), Times{7.5, 7.5, 23.5, 23.5, 39.5, 39.5, 55.5, 55.5}}) {
    for (const char* header : {"", "x,v\n", "Sample Rate: 1000\nx,v\n"}) {
      EXPECT_EQ(read(header + rows(first)).samples.shape(), (Shape{std::ssize(first), 2}))
          << header << rows(first);
    }
  }
  EXPECT_EQ(read("RR (ms),v\n" + rows({800, 810, 790})).samples.shape(), (Shape{3, 2}));
  EXPECT_EQ(read("CH1,CH2\n" + rows(ramp(1))).samples.shape(), (Shape{8, 2}));
}

TEST_F(TableAxis, AFlowFieldsRowsAndARealPartAreChannels) {
  Times tops;
  for (int row = 0; row < 100; ++row) tops.insert(tops.end(), 3, 15.5 + 16 * row);
  for (const char* header : {"", "y,x\n"}) {
    EXPECT_EQ(read(header + rows(tops)).samples.shape(), (Shape{300, 2})) << header;
  }
  EXPECT_EQ(read("ch0_real,ch0_imag\n" + rows(ramp(1))).samples.shape(), (Shape{8, 2}));
}

TEST_F(TableAxis, RoundedTimesGiveTheRoundRateAndALostRowIsRefused) {
  struct Case {
    double rate;
    double start;
    const char* format;
    int count = 5000;
  };
  for (const Case& c : std::vector<Case>{{360, 0, "%.6f"},
                                         {360, 0, "%.6f", 3},
                                         {360, 0, "%.3f"},
                                         {44100, 0, "%g"},
                                         {44100, 0, "%.5f"},
                                         {48000, -0.05, "%.6e"},
                                         {1e5, 0, "%.5f"},
                                         {2.5e9, -1e-6, "%.5E"},
                                         {250, 1.7e9, "%.3f"},
                                         {1 / 0.3, 0, "%.1f", 3},
                                         {1 / 0.0123, 0, "%.4f"},
                                         {48000.0 / 7, 0, "%.17g"},
                                         {900, 0, "%.3f"},
                                         {192000, 0, "%.5f", 999},
                                         {1000, 0, "%.2f", 999},
                                         {2000, 0, "%.3f", 99}}) {
    SCOPED_TRACE(testing::Message() << c.rate << " " << c.format);
    const std::string format = c.format + std::string(",%g\n");
    Times times = ramp(1 / c.rate, c.count, c.start);
    const io::Recording got = read("time,v\n" + rows(times, format.c_str()));
    EXPECT_DOUBLE_EQ(*got.rate, c.rate);
    EXPECT_EQ(got.start_time, c.start);
    if (c.count < 5000) continue;
    EXPECT_EQ(read(rows(times, format.c_str())).samples.shape(), Shape{5000});
    times.erase(times.begin() + 4500);
    EXPECT_ERROR(read("time,v\n" + rows(times, format.c_str())), io::FileError,
                 "the times are uneven");
    EXPECT_ERROR(read(rows(times, format.c_str())), io::FileError, "--even");
  }
  expect_levels("Sample Rate: 192000 Hz.\n" + rows(ramp(1 / 192e3), "%.5f\t%g\n"), 192000);
}

TEST_F(TableAxis, TimesMayHaveBeenComputedInSinglePrecision) {
  Times times = ramp(4e-6, 2000, -1e-3);
  for (double& time : times) time = static_cast<float>(time);
  EXPECT_EQ(read("time,v\n" + rows(times, "%.12g,%g\n")).rate, 250000);
}

TEST_F(TableAxis, TimesMayWanderByUnderHalfAStep) {
  std::mt19937 generator(1);
  for (const double jitter : {1e-4, 0.05, 0.3, 0.45}) {
    for (const int count : {50, 1000, 20000}) {
      Times times = ramp(0.001, count);
      for (double& time : times)
        time += std::uniform_real_distribution(-jitter, jitter)(generator) / 1000;
      EXPECT_EQ(read("time,v\n" + rows(times)).rate, 1000) << jitter << " " << count;
      for (int k = count / 2; k < count; ++k) times[k] += 0.003;
      EXPECT_ERROR(read("time,v\n" + rows(times)), io::FileError, "--even");
    }
  }
}

TEST_F(TableAxis, AFaultInTheTimesIsNamedWithItsLine) {
  for (const auto& [times, cause] : std::vector<std::pair<Times, std::string>>{
           {{0.1, 0.2, 0.4, 0.5}, "line 4: the times are uneven"},
           {{0, 1, 2, 3, 3, 4, 5}, "the times are uneven"},
           {{0, 1, 2, 1.5}, "line 5: this is no time, or comes before"},
           {{0, NAN}, "line 3: this is no time"},
           {{2, 2}, "the times are all 2"}}) {
    EXPECT_ERROR(read("time,v\n" + rows(times, "%g,%g\n")), io::FileError, cause);
  }
  EXPECT_ERROR(read("time,v\n" + rows({0, 1, 2, 1e9}), true), io::FileError, "over 100 frames");
}

TEST_F(TableAxis, EvenFillsGapsAtTheUsualStep) {
  const io::Recording got = read("time_ms,v\n10,1\n11,2\n12,0\n15,6\n16,7\n", true);
  EXPECT_EQ(got.rate, 1000);
  EXPECT_EQ(got.start_time, 0.01);
  EXPECT_THAT(values_of(got.samples), ElementsAre(1.0, 2.0, 0.0, 2.0, 4.0, 6.0, 7.0));
  Times lossy = ramp(1.0 / 360, 5000);
  lossy.erase(lossy.begin() + 100, lossy.begin() + 130);
  const io::Recording filled = read("time,v\n" + rows(lossy, "%.4f,%g\n"), true);
  EXPECT_EQ(filled.rate, 360);
  EXPECT_EQ(filled.samples.size(), 5000);
  const std::string rounded = "time,v\n" + rows(ramp(1.0 / 360), "%.4f,%g\n");
  EXPECT_EQ(values_of(read(rounded, true).samples), values_of(read(rounded).samples));
}

TEST_F(TableAxis, EvenGivesTheSameInAnyBlocks) {
  std::mt19937 generator(2);
  Times times(10000);  // Past two bookmarks.
  for (std::size_t k = 1; k < times.size(); ++k)
    times[k] = times[k - 1] + (generator() % 9) * 0.125;
  const io::Recording whole = read("time,v\n" + rows(times), true);
  const Times expected = whole.samples.to_vector<double>();
  io::Reader reader(scratch / "in.csv", {.device = Device::cpu(), .even = true});
  for (int trial = 0; trial < 50; ++trial) {
    if (trial % 2 == 0) reader.seek(generator() % (expected.size() - 600));
    const auto first = expected.begin() + reader.position();
    EXPECT_EQ(reader.read(300).to_vector<double>(), Times(first, first + 300));
  }
}

TEST_F(TableAxis, TheSavedExportsRead) {
  const auto folder = data_file("faults");
  if (!folder) GTEST_SKIP() << "needs faults under $CISOID_DATA";
  for (const char* name :
       {"audacity_timed.txt", "gwinstek_waveform_data.csv", "keysight_blank_first.csv",
        "phyphox_jitter.csv", "tek_side_settings.csv"}) {
    expect_levels(bytes_of(*folder / name), 1000);
  }
}

TEST_F(TableAxis, DatesAndClockTimesAreAnAxis) {
  constexpr double new_year = 1704067200;  // 2024
  for (const auto& [text, rate, start] : std::vector<std::tuple<std::string, double, double>>{
           {"t,v\n23:59:59.50,1\n23:59:59.75,2\n00:00:00.00,4\n", 4, 86399.5},
           {"Zeit;v\n9:00:00,5;1\n9:00:01,0;2\n9:00:01,5;4\n", 2, 32400.5},
           {"'Elapsed time','v'\n'0:59.996',1\n'1:00.000',2\n'1:00.004',4\n", 250, 59.996},
           {"2024-01-01,1\n2024-01-02,2\n2024-01-03,4\n", 1.0 / 86400, new_year},
           {"2024/01/01 00:00\t1\n2024/01/01 00:01\t2\n2024/01/01 00:02\t4\n", 1.0 / 60, new_year},
           {"2024-01-01 00:00:00 1\n2024-01-01 00:00:01 2\n2024-01-01 00:00:02 4\n", 1, new_year},
           {",v\n2024-01-01T00:00:00Z,1\n2024-01-01T01:00:01+01:00,2\n2023-12-31T23:00:02-0100,4\n",
            1, new_year},
           {"Date,Time,v\n2023-12-31,23:59:58,1\n2024-01-01,00:00:00,2\n2024-01-01,00:00:02,4\n",
            0.5, new_year - 2},
           {"n,when,v\n1,12:00:00,1\n2,12:00:02,2\n3,12:00:04,4\n", 0.5, 43200}}) {
    SCOPED_TRACE(text);
    const io::Recording got = read(text);
    EXPECT_THAT(values_of(got.samples), ElementsAre(1.0L, 2.0L, 4.0L));
    EXPECT_DOUBLE_EQ(got.rate.value_or(0), rate);
    EXPECT_DOUBLE_EQ(got.start_time.value_or(0), start);
  }
  const std::string gap = "t,v\n23:59:58,1\n23:59:59,2\n00:00:01,4\n00:00:02,5\n";
  EXPECT_ERROR(read(gap), io::FileError, "uneven");
  EXPECT_THAT(values_of(read(gap, true).samples), ElementsAre(1.0L, 2.0L, 3.0L, 4.0L, 5.0L));
}

TEST_F(TableAxis, NamesAndUnitsMayBeInSingleQuotes) {
  const io::Recording got = read("'Elapsed time','MLII'\n'seconds','mV'\n" + rows(ramp(0.004)));
  EXPECT_EQ(got.rate, 250);
  EXPECT_THAT(got.channel_names, ElementsAre("MLII"));
}

TEST_F(TableAxis, MillihertzAreNotMegahertz) {
  EXPECT_NE(read("Sample rate: 100 mHz\nv\n0.5\n0.25\n").rate, 100e6);
}

}  // namespace
}  // namespace cisoid::test
