// CSV, TSV and text. Python's tests add tables that are saved in random ways.
#include <cmath>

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
           "\n\nRun 7, Monday\n\ntime,a,b\n\n,,\n0,1.5,-2\n\t\n  \n0.25,0.125,4000\n\n,,\n",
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
           "time,a,b\n==========\n0,1.5,-2\n0.25,0.125,4000\n",
           "time,a,b\n-0.5,,\n-0.25,,\n0,1.5,-2\n0.25,0.125,4000\n0.5,,\n",
           ",time,a,b\n7,0,1.5,-2\n9,0.25,0.125,4000\n",
           "No,Aika (ms),a,b\n1,0,1.5,-2\n2,250,0.125,4000\n",
           "a,Time,b\n1.5,0,-2\n0.125,0.25,4000\n",
           "TIME,a,,TIME,b\n0,1.5,,0,-2\n0.25,0.125,,0.25,4000\n",
           "N,2,,Source,a,b\nGain,1,,Second,V,V\nProbe,10,,0,1.5,-2\n,,,0.25,0.125,4000\n",
           "a,b,t0 = 0s, tInc = 0.25,\n1.5,-2,,\n0.125,4000,,\n",
           "Delta_X\t0,25\nX_Value\ta\tb\tComment\n0\t1,5\t-2\tgo\n0,25\t0,125\t4000\n",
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

TEST_F(Tables, TwoWholeNumbersShowThatTheyAreNotDecimals) {
  for (const char* text : {"871,650\n12,7\n400,33\n", "5,2\n3,-4\n1,1\n"}) {
    EXPECT_EQ(read(text).samples.shape(), (Shape{3, 2})) << text;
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

TEST_F(Tables, NamesMayLookLikeNumbers) {
  using Names = std::vector<std::string>;
  for (const auto& [text, names] : std::vector<std::pair<std::string, Names>>{
           {"3.3V,5V\n1.5,2\n", {"3.3V", "5V"}},
           {"\"3.3V\"\n1\n", {"3.3V"}},
           {"time,3.3V\n0,1\n", {"3.3V"}},
           {"time,1,2\n0,1.5,2\n", {"1", "2"}},
           {",0,1\n0,1.5,2\n1,3,4\n2,5,6\n", {"0", "1"}},
           {"v,T,Rise time\n1,2,3\n", {"v", "T", "Rise time"}},
           {"Time,12:00 PM\na,b\n1.5,2\n", {"a", "b"}}}) {
    const io::Recording got = read(text);
    EXPECT_EQ(got.channel_names, names) << text;
    EXPECT_THAT(got.warnings, IsEmpty()) << text;
  }
}

TEST_F(Tables, AFaultIsNamedWithItsLine) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"time,v\n12:00,1\n12:01,2\n", "line 2: '12:00' in column 1 (time)"},
           {"day,v\n01/02/2024,1\n02/02/2024,2\n", "line 2: '01/02/2024' in column 1 (day)"},
           {"day,v\n24-01-02,1\n24-01-03,2\n", "line 2: '24-01-02' in column 1 (day)"},
           {"day,v\n01.02.2024,1\n02.02.2024,2\n", "is no float64, nor an axis's time"},
           {"fs = 1000\nTime (s),v\nabout 0,1\n0.001,2\n", "line 3: 'about 0' in column 1"},
           {"time,v\n12:00:00,1\n5,2\n", "line 3: this is no time"},
           {"time,v\n12:00:00,1\n11:59:59,2\n", "line 3: this is no time, or comes before"},
           {"time,v\n0,1\n1,12:00:01\n", "line 3: '12:00:01' in column 2 (v)"},
           {"v\n1.5\n\"\"\n3.5\n", "line 3: a value is missing in column 1"},
           {"1.5\n########\n3.5\n", "line 2: a value is missing in column 1"},
           {"v\n########\n1.5\n3.5\n", "line 2: a value is missing in column 1"},
           {"a,b\n1,2\n,\n3,4\n", "line 3: a value is missing in column 1"},
           {"a\tb\n1\t2\n\t\n3\t4\n", "line 3: a value is missing in column 1"},
           {"time,v\n0,1\n1,\n2,3\n", "line 3: a value is missing in column 2"},
           {"time,v\n0,\n1,\n", "line 2: a value is missing in column 2"},
           {"time,a,b\n0,1,\n1,2,3\n", "line 2: a value is missing in column 3"},
           {"time,v\n0,1\nEnd\n1,3\n", "line 3: 'End' in column 1"},
           {"N,3,,0,1\nGain,1,,1,oops\n,,,2,3\n", "line 2: 'oops' in column 5"},
           {"a,b\noops,2\n3,4\n", "line 2: 'oops' in column 1 (a) is not a number"},
           {"0,25\n0,5\n0,25\n", "line 1: '0,25' is ambiguous; if its comma marks decimals"},
           {"0.25f\n0.5\n", "line 1: '0.25f' is not a number"},
           {"0.25 # first\n0.5\n0.25\n", "line 1: '0.25 # first' is not a number"},
           {"{0.25,\n0.5,\n0.25,\n", "line 1: '{0.25' is not a number"},
           {"\u22120.25\n0.5\n0.25\n", "line 1: '\u22120.25' is not a number"},
           {"time\n0\n1\n", "the only column holds times"},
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
           {"a,b\n1,oops\n", "line 2: '1,oops' is not a row of numbers"},
           {"a,b\n1,2\n3,4 V\n", "line 3: '4 V' in column 2 (b) is not a number"},
           {"a,b\n1,2\n3,(4)\n", "line 3: '(4)' in column 2 (b) is not a number"},
           {"a,b\n1,2\n3,1e999\n", "line 3: '1e999' in column 2 (b) is no float64"},
           {"a,b\n1,2\na,b\n3,4\n5,6\n", "line 3: 'a' in column 1 (a) is not a number"},
           {"a,b\n1,2\nc,d,e\n3,4,5\n6,7,8\n", "line 3: there are 3 values"},
           {"a,b\n1,2\nTotal\n3\n", "line 3: 'Total' in column 1 (a)"},
           {"a,b\n0,5,1,5\n", "line 2: there are 4 values, and the table has 2"},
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
  EXPECT_ERROR(read(repeat("1 ", 65537)), io::FileError, "the limit is 65536 channels");
  EXPECT_ERROR(read(std::string((1 << 22) + 1, '1')), io::FileError, "limit of 4 MiB");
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
  EXPECT_ERROR(io::write(scratch / "out.csv", x, {.channel_names = {"a"}}), io::FileError,
               "1 names for 2 channels");
}

TEST_F(Tables, ComplexSamplesComeBackWithTheirFrequency) {
  const Array z =
      make({1.0 - 2i, 2.0 + 3i, 3.0, 4i, 5.0, 6i}, complex128, Device::cpu(), Shape{3, 2});
  for (const std::optional<double> given : {std::optional(7.1e6), std::optional<double>()}) {
    for (const char* name : {"out.csv", "out.tsv"}) {
      const io::WriteOptions options{
          .rate = given, .frequency = given, .channel_names = {"a at 1", "b"}};
      EXPECT_THAT(io::write(scratch / name, z, options).warnings, IsEmpty());
      const io::Recording got = io::read(scratch / name, {.device = Device::cpu()});
      EXPECT_EQ(to_string(got.samples), to_string(z));
      EXPECT_EQ(got.rate, given);
      EXPECT_EQ(got.frequency, given);
      EXPECT_EQ(got.channel_names, options.channel_names);
    }
  }
  io::write(scratch / "out.csv", z(Slice{0, 1}, 0), {.frequency = 5});
  EXPECT_EQ(bytes_of(scratch / "out.csv"), "ch0 (real at 5 Hz),ch0 (imag at 5 Hz)\n1,-2\n");
}

TEST_F(Tables, ARampThatWeWriteStaysAChannel) {
  const Array x = reshape(arange(40, {float64, Device::cpu()}), {20, 2});
  for (const char* name : {"out.csv", "out.tsv", "out.txt"}) {
    for (const io::WriteOptions& options :
         std::vector<io::WriteOptions>{{},
                                       {.rate = 0.5},
                                       {.channel_names = {"x", "y"}},
                                       {.channel_names = {"frequency_hz", "y"}}}) {
      io::write(scratch / name, x, options);
      EXPECT_EQ(values_of(io::read(scratch / name).samples), values_of(x))
          << bytes_of(scratch / name);
    }
  }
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
