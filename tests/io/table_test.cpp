// CSV, TSV and text. Python's tests add tables that are saved in random ways.
#include <cmath>
#include <cstdio>
#include <iomanip>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using namespace std::complex_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Tables : public testing::Test {
 protected:
  [[nodiscard]] io::Recording read(const std::string& text,
                                   const std::string& name = "in.csv") const {
    return io::read(scratch.put(name, text), {.device = Device::cpu()});
  }

  // A table of one channel, with these times.
  static std::string timed(const std::string& name, const std::vector<std::string>& times) {
    std::string text = name + ",v\n";
    for (const std::string& time : times) text += time + ",1\n";
    return text;
  }

  Scratch scratch;
};

TEST_F(Tables, EachWayOfSavingGivesTheCleanFilesResult) {
  for (const char* text : {
           "time,a,b\n0,1.5,-2\n0.25,0.125,4000\n",
           "\xef\xbb\xbftime,a,b\r\n0,1.5,-2\r\n0.25,0.125,4000",
           "time,a,b\r0,1.5,-2\r0.25,0.125,4000\r",
           "Time;a;b\n0;1,5;-2\n0,25;0,125;4000\n",
           "time;a;b\n0;1.5;-2\n0.25;0.125;4000\n",
           "TIME\ta\tb\n0\t1,5\t-2\n0,25\t0,125\t4000\n",
           "time, a, b\n0, +1.5, -2.\n2.5E-1, .125, 4e+03\n",
           "time,\ta,\tb\n0,\t1.5,\t-2\n0.25,\t0.125,\t4000\n",
           "time,a,b,\n0,1.5,-2,\n0.25,0.125,4000, \n",
           R"("time","a","b")"
           "\n"
           R"("0","1,5","-2")"
           "\n"
           R"("0,25","0,125","4000")",
           "\n\nRun 7, Monday\n\ntime,a,b\n\n0,1.5,-2\n,,\n  \n0.25,0.125,4000\n\n,,\n",
           "2024\n2024-03-01\n5\" probe; left,,\ntime,a,b\n0,1.5,-2\n0.25,0.125,4000\n",
           "sep=;\nTime series;;\n;;\nZeit [s];a;b\n0;1,5;-2\n0,25;0,125;4000\n",
           "Model,X1\nSample Interval,0.25\nTime,12:00:01\nTIME,a,b\n0,1.5,-2\n0.25,0.125,4000\n",
           "x-axis,a,b\nsecond,Volt,Volt\n0,1.5,-2\n0.25,0.125,4000\n",
           "Time,a,b\n(ms),(V),(mV)\n\n0,1.5,-2\n250,0.125,4000\n",
           "\"Time\n(ms)\",a,b\n0,1.5,-2\n250,0.125,4000\n",
           "X,a,b,Start,Increment,\nSequence,Volt,Volt,0,2.5e-1,\n0,1.5,-2,\n1,0.125,4000,\n",
           ",,,\n,Results,,\n,time,a,b\n,0,1.5,-2\n,0.25,0.125,4000\n",
           "# 3 probes\n# t a b\n 0    1.5    -2\n# paused\n 0.25 0.125 4000\n",
           "Time (s)  a  b\n0 1,5 -2\n0,25 0,125 4000\n",
           "time,a,b\n# calibrated\n0,1.5,-2\n0.25,0.125,4000\n",
       }) {
    for (const char* name : {"in.csv", "IN.CSV", "in.tsv", "in.txt"}) {
      SCOPED_TRACE(testing::Message() << name << ":\n" << text);
      const io::Recording got = read(text, name);
      EXPECT_EQ(got.samples.shape(), (Shape{2, 2}));
      EXPECT_THAT(values_of(got.samples), ElementsAre(1.5, -2.0, 0.125, 4000.0));
      EXPECT_EQ(got.rate, 4);
      EXPECT_EQ(got.start_time, 0);
      EXPECT_THAT(got.channel_names, ElementsAre("a", "b"));
      EXPECT_THAT(got.warnings, IsEmpty());
    }
  }
}

TEST_F(Tables, AHeaderIsNotNeeded) {
  for (const char* text : {"1,2\n3,4\n", "1 2\n3 4\n", "My data\n1.0,2\n3,4\n", "# x\n1;2\n3;4",
                           "3 runs of data\n1 2\n3 4\n"}) {
    const io::Recording got = read(text);
    EXPECT_EQ(to_string(got.samples), to_string(array({{1.0, 2.0}, {3.0, 4.0}}))) << text;
    EXPECT_EQ(got.rate, std::nullopt);
    EXPECT_THAT(got.channel_names, IsEmpty());
  }
}

TEST_F(Tables, OneColumnIsOneAxis) {
  for (const char* text : {"1\n0.05\n", "v\n1\n\n0.05\n", "v\n1\n0,05\n", "v\n1,00\n0,05\n",
                           "1,00\n0,05\n", "v\n\"1\"\n\"0,05\"\n", "Title\nv\n1;\n0,05;\n"}) {
    const Array got = read(text).samples;
    EXPECT_EQ(got.shape(), Shape{2}) << text;
    EXPECT_THAT(values_of(got), ElementsAre(1.0, 0.05)) << text;
  }
}

TEST_F(Tables, OneColumnMayShowItsDecimalCommaLateOrOnlyByASign) {
  std::string text = "v\n";
  for (int row = 0; row < 500; ++row) text += "0\n";
  EXPECT_EQ(read(text + "2,5\n").samples[500].item<double>(), 2.5);
  EXPECT_THAT(values_of(read("1,5\n-0,5\n").samples), ElementsAre(1.5, -0.5));
}

TEST_F(Tables, ComplexNumbersAreReadAsNumPyWritesThem) {
  EXPECT_THAT(values_of(read("2\n1-0.5j\n (1.0e+00+2.0e+00j)\n3i\n", "in.txt").samples),
              ElementsAre(2.0, 1.0 - 0.5i, 1.0 + 2i, 3i));
}

TEST_F(Tables, ANanIsKeptWithAWarning) {
  const io::Recording got = read("a,b\n1,2\n3,NaN\n");
  EXPECT_TRUE(std::isnan(got.samples(1, 1).item<double>()));
  EXPECT_THAT(got.warnings, ElementsAre(HasSubstr("in.csv: line 3: column 2 (b) is NaN")));
}

TEST_F(Tables, ADoubtfulReadingGetsAWarning) {
  for (const auto& [text, warning] : std::vector<std::pair<std::string, std::string>>{
           {"0,25\n0,5\n", "line 1: '0,25' is read as two whole numbers"},
           {"0.25f\n0.5\n", "line 1: '0.25f' is read as the header"},
           {"3.3V,5V\n1.5,2\n", "line 1: '3.3V,5V' is read as the header"},
           {",time,v\n0,0.0,1\n1,0.5,2\n", "line 1: 'time' is read as a channel"}}) {
    EXPECT_THAT(read(text).warnings, ElementsAre(HasSubstr(warning)));
  }
  for (const char* text : {"1,-2\n3,4\n", "a,b\n1,2\n", "\"3.3V\"\n1\n", "time,3.3V\n0,1\n",
                           "v,T,Rise time\n1,2,3\n", "Time,12:00 PM\na,b\n1.5,2\n"}) {
    EXPECT_THAT(read(text).warnings, IsEmpty()) << text;
  }
}

TEST_F(Tables, TheFirstColumnIsTimeOnlyIfItsNameSaysSo) {
  for (const auto& [name, rate] :
       std::vector<std::pair<std::string, double>>{{"time", 0.5},
                                                   {"t", 0.5},
                                                   {"time_s", 0.5},
                                                   {"Seconds", 0.5},
                                                   {"Timestamp", 0.5},
                                                   {"Elapsed Time", 0.5},
                                                   {"Time (ms)", 500},
                                                   {"t/ms", 500},
                                                   {"timeMs", 500},
                                                   {"time in us", 5e5},
                                                   {"Time [\xc2\xb5s]", 5e5},
                                                   {"Time (\xb5s)", 5e5},
                                                   {"Time(nS)", 5e8},
                                                   {"milliseconds", 500},
                                                   {"millis", 500},
                                                   {"micros", 5e5},
                                                   {"Time (\xc2\xb5sec)", 5e5},
                                                   {"Time (min)", 1.0 / 120}}) {
    const io::Recording got = read(timed(name, {"0", "2", "4"}));
    EXPECT_DOUBLE_EQ(got.rate.value_or(0), rate) << name;
    EXPECT_EQ(got.samples.shape(), Shape{3});
  }
  for (const char* name : {"x", "s", "t1", "T (K)", "RR (ms)", "lifetime", "sample"}) {
    EXPECT_EQ(read(timed(name, {"0", "2", "4"})).samples.shape(), (Shape{3, 2})) << name;
  }
}

TEST_F(Tables, RoundedTimesGiveTheRoundRate) {
  struct Case {
    double rate;
    double start;
    const char* format;
    int rows = 5000;
  };
  for (const Case& c : std::vector<Case>{{360, 0, "%.6f"},
                                         {360, 0, "%.6f", 3},
                                         {360, 0, "%.3f"},
                                         {44100, 0, "%g"},
                                         {48000, -0.05, "%.6e"},
                                         {1e5, 0, "%.5f"},
                                         {2.5e9, -1e-6, "%.5E"},
                                         {250, 1.7e9, "%.3f"},
                                         {1 / 0.3, 0, "%.1f", 3},
                                         {1 / 0.0123, 0, "%.4f"},
                                         {48000.0 / 7, 0, "%.17g"}}) {
    std::vector<std::string> times;
    for (int k = 0; k < c.rows; ++k) {
      char text[40];
      std::snprintf(text, sizeof text, c.format, c.start + k / c.rate);
      times.emplace_back(text);
    }
    const io::Recording got = read(timed("time", times));
    EXPECT_DOUBLE_EQ(*got.rate, c.rate) << c.format;
    EXPECT_EQ(got.start_time, c.start);
    if (c.rows < 5000) continue;
    times.erase(times.begin() + 4500);
    EXPECT_ERROR(read(timed("time", times)), io::FileError, "line 4502: the times are uneven");
  }
}

TEST_F(Tables, TimesMayHaveBeenComputedInSinglePrecision) {
  std::vector<std::string> times(2000);
  for (int k = 0; k < 2000; ++k) {
    times[k] = (std::ostringstream() << std::setprecision(12) << float(k * 4e-6 - 1e-3)).str();
  }
  EXPECT_EQ(read(timed("time", times)).rate, 250000);
}

TEST_F(Tables, AFaultIsNamedWithItsLine) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {timed("time", {"0.1", "0.2", "0.4", "0.5"}), "line 4: the times are uneven"},
           {timed("time", {"0", "0.001", "0.002", "0.0035"}), "line 5: the times are uneven"},
           {timed("time", {"0.0000", "0.1000", "0.2010"}), "line 4: the times are uneven"},
           {timed("time", {"0", "1", "1"}), "line 4: the times are uneven: 1 does not come after"},
           {timed("time", {"0", "nan"}), "line 3: 'nan' is not a time"},
           {timed("time", {"12:00:00", "12:00:01"}), "line 2: '12:00:00' in column 1 (time)"},
           {timed("time (weeks)", {"0", "1"}), "line 1: 'time (weeks)' names no known unit"},
           {timed("time", {"1700000000.000", "1700000000.010", "1700000000.024"}),
            "line 4: the times are uneven"},
           {timed("timestamp", {"1700000000000", "1700000000010"}),
            "line 2: '1700000000000' is ambiguous"},
           {"time,v\nsamples,V\n0,1.5\n1,2\n",
            "line 2: 'samples,V' lies under the header on line 1"},
           {"time,v\nms,V\navg,max\n0,1.5\n1,2\n",
            "line 3: 'avg,max' lies under the header on line 1"},
           {"time,v\n======\n0,1.5\n1,2\n", "line 2: '======' lies under the header on line 1"},
           {"0.25 # first\n0.5\n0.25\n", "line 1: '0.25 # first' in column 1 is not a number"},
           {"{0.25,\n0.5,\n0.25,\n", "line 1: '{0.25' in column 1 is not a number"},
           {"\u22120.25\n0.5\n0.25\n", "line 1: '\u22120.25' in column 1 is not a number"},
           {"time\n0\n1\n", "line 1: the only column, 'time', holds times"},
           {"a,b,c\n1,2,3\n\r\n4,,6\n", "line 4: a value is missing in column 2 (b)"},
           {"\"a\nb\",c\n1,2\n3\n", "line 4: a value is missing in column 2 (c)"},
           {"a,b\n1,\n3,4\n5,6\n", "line 2: a value is missing"},
           {"a,b\n,2\n3,4\n5,6\n", "line 2: a value is missing in column 1"},
           {"a\tb\n\t2\n3\t4\n5\t6\n", "line 2: a value is missing in column 1"},
           {"a\tb\n0\t1\n1\t\n2\t\n3\t\n", "line 3: a value is missing in column 2"},
           {"a,b,c\n1,2\n3,4\n", "line 2: a value is missing in column 3"},
           {"a,b\n1,2\n#N/A,4\n", "line 3: a value is missing"},
           {"v\nN/A\n1\n2\n", "line 2: a value is missing"},
           {"a,b\nO.5,2\n3,4\n", "line 2: 'O.5' in column 1 (a) is not a number"},
           {"a,b\n1,oops\n", "line 2: 'oops' in column 2 (b) is not a number"},
           {"a,b\n1,2\n3,4 V\n", "line 3: '4 V' in column 2 (b) is not a number"},
           {"a,b\n1,2\n3,(4)\n", "line 3: '(4)' in column 2 (b) is not a number"},
           {"a,b\n1,2\n3,1e999\n", "line 3: '1e999' in column 2 (b) is not a number"},
           {"a,b\n1,2\na,b\n3,4\n5,6\n", "line 3: 'a' in column 1 (a) is not a number"},
           {"a,b\n1,2\nc,d,e\n3,4,5\n6,7,8\n", "line 3: there are 3 values"},
           {"a,b\n1,2\nTotal\n3\n", "line 3: 'Total' in column 1 (a)"},
           {"a,b\n0,5,1,5\n", "line 2: there are 4 values, and the header on line 1 has 2"},
           {"a;b\n1;1.234,5\n", "line 2: '1.234,5' in column 2 (b) is ambiguous"},
           {"a;b\n1;2,5\n3;1.5\n",
            "line 3: '1.5' is ambiguous: it has a point, and '2,5' on line 2"},
           {"a,b\n1,987\n2,\"1,234\"\n", "line 3: '1,234' is ambiguous"},
           {"a;b\n1;987\n2;1.234\n", "line 3: '1.234' is ambiguous"},
           {"Voltage, V\n1,5\n2,05\n", "line 2: '1,5' is ambiguous"},
           {"v\n1,5\n2,25\n", "line 2: '1,5' is ambiguous"},
           {"a,b\n1,\"2\n3,4\n", "line 2: a quote is opened and not closed"},
           {"a shopping list\neggs\n", "line 2: 'eggs' is not a row of numbers"},
           {"\n,,\n", "in.csv: the file holds only empty rows"},
           {std::string("\xff\xfe"
                        "1\0\n\0",
                        6),
            "in.csv: not UTF-8 text"}}) {
    SCOPED_TRACE(text);
    EXPECT_ERROR(read(text), io::FileError, cause);
  }
}

TEST_F(Tables, LimitsAreStated) {
  const auto repeat = [](const std::string& text, int count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
  };
  EXPECT_EQ(read(repeat("1 ", 65536)).samples.shape(), (Shape{1, 65536}));
  EXPECT_ERROR(read(repeat("1 ", 65537)), io::FileError, "line 1: there are more columns");
  EXPECT_ERROR(read(std::string((1 << 22) + 1, '1')), io::FileError, "limit of 4194304 bytes");
  EXPECT_ERROR(read(repeat(std::string(99, 'x') + "\n", 11000) + "1\n"), io::FileError,
               "in the first 1048576 bytes");
}

TEST_F(Tables, ALineEndMayStraddleTheReadersBuffer) {
  for (int padding = 0; padding < 3; ++padding) {
    std::string text = "v" + std::string(padding, ' ') + "\r\n";
    for (int row = 0; row < 30000; ++row) text += "1\r\n";
    EXPECT_ERROR(read(text + "x\r\n"), io::FileError, "line 30002: 'x'");
  }
}

TEST_F(Tables, TheEcgMatchesItsBinaryCopy) {
  const auto folder = data_file("ecg");
  if (!folder) GTEST_SKIP() << "needs ecg under $CISOID_DATA";
  const io::Recording table = io::read(*folder / "mitdb100_10s.csv", {.device = Device::cpu()});
  const Array counts = io::read(*folder / "mitdb100_5min.npy", {.device = Device::cpu()}).samples;
  EXPECT_EQ(table.rate, 360);
  EXPECT_THAT(table.channel_names, ElementsAre("MLII_mV", "V5_mV"));
  EXPECT_LT(relative_l2_error(table.samples, (counts[Slice{0, 3600}] - 1024) / 200.0), 1e-15);
}

TEST_F(Tables, WritingGivesAHeaderAndTimes) {
  const Array x = make({0.1, -2, 3, 4}, float32, Device::cpu(), Shape{2, 2});
  io::write(scratch / "out.csv", x, {.rate = 4, .start_time = -1, .channel_names = {"a", "b"}});
  EXPECT_EQ(bytes_of(scratch / "out.csv"), "time_s,a,b\n-1,0.1,-2\n-0.75,3,4\n");
  EXPECT_THAT(io::write(scratch / "out.tsv", make({1.0 - 2i}, complex64, Device::cpu())).warnings,
              ElementsAre(HasSubstr("real, then imaginary")));
  EXPECT_EQ(bytes_of(scratch / "out.tsv"), "ch0_real\tch0_imag\n1\t-2\n");
  EXPECT_ERROR(io::write(scratch / "out.csv", x, {.channel_names = {"a"}}), io::FileError,
               "1 names for 2 channels");
}

TEST_F(Tables, ANameStaysText) {
  const std::vector<std::string> names = {"=1+2", "-V", "@a", "7", "#1", "'+", "a,\"b\"\nc", ""};
  io::write(scratch / "out.csv", ones({1, 8}, {.device = Device::cpu()}), {.channel_names = names});
  EXPECT_EQ(bytes_of(scratch / "out.csv"),
            "'=1+2,'-V,'@a,'7,'#1,''+,\"a,\"\"b\"\"\nc\",'\n1,1,1,1,1,1,1,1\n");
  EXPECT_EQ(io::read(scratch / "out.csv").channel_names, names);
}

}  // namespace
}  // namespace cisoid::test
