#include <algorithm>

#include "cli/tool.hpp"
#include "io/bytes.hpp"

namespace cisoid::test {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;  // A line, and what it must say.

class Errors : public ToolTest {
 protected:
  void SetUp() override {
    save("in.npy", noise({4000}, float32, Device::cpu()));
    scratch.put("in.wav", wav_bytes(hex("00 40 00 c0")));
    scratch.put("out.npy", "old");
    scratch.put("out.wav", "old");
  }

  void expect_one_line(const Outcome& outcome, int status, const std::string& text) const {
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, StartsWith("cisoid: "));
    EXPECT_THAT(outcome.err, HasSubstr(text));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(bytes_of(scratch / "out.npy"), "old");
    EXPECT_EQ(bytes_of(scratch / "out.wav"), "old");
  }

  void expect_failures(int status, const Cases& cases) const {
    const auto before = scratch.names();
    for (const auto& [line, text] : cases) {
      SCOPED_TRACE(line);
      expect_one_line(run(line), status, text);
      EXPECT_EQ(scratch.names(), before);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(EveryDevice, Errors, testing::ValuesIn(test_devices()), device_label);

TEST_P(Errors, ABadFileIsNamedWithTheCause) {
  scratch.put("empty.wav", "");
  scratch.put("commas.txt", "0,25\n0,5\n0,25\n");
  scratch.put("text.wav", "a shopping list");
  scratch.put("silent.wav", wav_bytes(""));
  scratch.put("huge.npy", npy_bytes(npy_header("<f8", "(1000000000000,)"), ""));
  save("complex.npy", noise({4}, complex64, Device::cpu()));
  save("cube.npy", noise({2, 2, 2}, float32, Device::cpu()));
  expect_failures(
      1, {{"hilbert absent.wav out.npy", "absent.wav: cannot open: No such file"},
          {"hilbert empty.wav out.npy --json", "empty.wav: the file is empty"},
          {"hilbert text.wav out.npy", "text.wav: not a WAV file"},
          {"envelope silent.wav out.npy", "silent.wav: the file holds no samples"},
          {"envelope huge.npy out.npy", "huge.npy: the file is cut short"},
          {"envelope complex.npy out.npy --explain", "complex.npy: envelope needs real samples"},
          {"envelope in.npy out.npy --axis 1", "in.npy: --axis 1 is out of range"},
          {"envelope cube.npy out.wav --in-rate 8000 --explain", "out.wav: WAV holds 1 or 2 axes"},
          {"correlate in.npy cube.npy out.npy", "in.npy and cube.npy: in1 has shape"},
          {"correlate in.npy absent.npy out.npy", "absent.npy: cannot open"},
          {"convert in.bin out.npy", "in.bin: raw samples need --format"},
          {"info huge.npy", "huge.npy: the file is cut short"},
          {"filter in.npy out.npy --taps cube.npy", "cube.npy: taps are one column or one row"},
          {"filter in.npy out.npy --taps absent.txt", "absent.txt: cannot open"},
          {"filter in.npy out.npy --taps taps.dat", "taps.dat: --taps needs a name that ends in"},
          {"filter in.npy out.npy --taps commas.txt", "if its comma marks decimals"},
          {"hilbert in.npy out.xlsx", "out.xlsx: unknown type"},
          {"hilbert in.npy absent/out.npy", "absent/out.npy: cannot write"}});
  expect_one_line(run("hilbert", {"two\nlines.wav", "out.npy"}), 1, "two?lines.wav: cannot open");
}

TEST_P(Errors, ValuesThatCannotWorkSayWhy) {
  expect_failures(
      1,
      {{"resample in.npy out.npy --rate 100",
        "in.npy: the file carries no sample rate; give --in-rate"},
       {"envelope in.npy out.wav", "which out.wav needs; give --in-rate"},
       {"envelope in.wav out.npy --in-rate 100", "in.wav: the file says 8000 Hz"},
       {"resample in.wav out.wav --rate 3141.59265358979", "--up P --down Q"},
       {"resample in.wav out.wav --rate 1e300", "--up P --down Q"},
       {"resample in.wav out.wav --up 1000000000000",
        "in.wav: a ratio's terms may be up to 1048576"},
       {"info in.wav --in-rate 100", "in.wav: the file says 8000 Hz"},
       {"filter in.wav out.wav --lowpass 100 --width 500", "give 200 or less"},
       {"filter in.wav out.wav --lowpass 100 --ripple 3", "cannot design the filter: ripple"},
       {"convert in.npy out.npy --shift 10", "which --shift needs; give --in-rate"},
       {"convert in.npy out.npy --start 4000", "in.npy: --start 4000 is past the end"},
       {"convert in.npy out.npy --channel 1", "in.npy: there is no channel 1"},
       {"convert in.npy out.npy --conjugate", "in.npy: "},
       {"filter in.npy out.npy --lowpass 100", "give --in-rate"},
       {"filter in.wav out.wav --lowpass 4000", "between 0 and 4000 Hz"},
       {"filter in.wav out.wav --bandpass 300,200", "must rise"},
       {"filter in.wav out.wav --highpass 1e-6", "resample first"},
       {"filter in.wav out.wav --lowpass 100 --mode valid", "leaves nothing"},
       {"envelope in.npy out.npy --fir 64", "--fir is 64, but must be odd"},
       {"design new.wav --lowpass 0.5 --numtaps 5", "new.wav: an audio file needs a sample rate"},
       {"design new.npy --lowpass 4000 --numtaps 5", "cannot design the filter: "},
       {"design new.npy --highpass 0.5 --numtaps 4", "--highpass needs an odd --numtaps"},
       {"hilbert in.npy out.npy --device gpu", "gpu"},
       {"hilbert in.npy out.npy --device cuda:99", "cuda"}});
  expect_one_line(
      shell("echo abc | cisoid filter - out.npy --format cu8 --taps in.npy --mode valid"), 1,
      "leaves nothing of 2 samples with 4000 taps");
}

TEST_P(Errors, WhatCannotBeMeasuredSaysWhy) {
  const Array image = noise({20, 30}, float32, Device::cpu());
  save("image.npy", image);
  save("turned.npy", transpose(image));
  save("flat.npy", ones_like(image));
  save("nan.npy", sqrt(image));
  save("fast.wav", noise({10}, float32, Device::cpu()) / 10, {.rate = 16000});
  scratch.put("text.png", "a shopping list");
  scratch.put("out.png", "old");
  expect_failures(
      1, {{"delay flat.npy image.npy --axis 0 --plot out.png",
           "flat.npy: the signal is silent or constant"},
          {"delay image.npy turned.npy --axis 0", "they have 30 and 20 channels"},
          {"delay in.wav fast.wav", "the rates differ, 8000 Hz and 16000 Hz"},
          {"register image.npy flat.npy --plot new.svg", "flat.npy: the image is constant"},
          {"register nan.npy image.npy", "nan.npy: some pixels are NaN"},
          {"register image.npy turned.npy", "the sizes differ, 20 x 30 and 30 x 20"},
          {"register in.npy in.npy", "in.npy: an image has two axes"},
          {"register in.wav in.wav", "in.wav: an image's name must end in"},
          {"register text.png image.npy", "text.png: not a PNG, TIFF, BMP or JPEG image"},
          {"register absent.png image.npy", "absent.png: cannot open: No such file"},
          {"match image.npy turned.npy new.npy", "a template of 30 x 20 pixels does not fit"},
          {"piv image.npy image.npy out.npy", "a --window of 32 px does not fit"},
          {"piv image.npy image.npy out.wav --window 8", "OUT must end in .npy"},
          {"spectrogram in.npy out.png", "for a picture give --plot"},
          {"spectrogram image.npy new.csv --axis 0", "a table holds one channel's"},
          {"spectrum in.npy new.npy --nperseg 4001", "there are only 4000 samples"},
          {"spectrum in.npy new.npy --window round", "--window: "},
          {"spectrum in.npy new.npy --plot absent/out.png", "absent/out.png: cannot write"}});
  // A first plot may have Fontconfig write its cache, which the limit would stop with a message.
  EXPECT_EQ(run("spectrum in.npy --plot first.png").status, 0);
  expect_one_line(shell("ulimit -f 4; cisoid spectrum in.npy out.npy --nperseg 16 --plot out.png "
                        "--device cpu --force"),
                  1, "out.png: cannot write");
  EXPECT_EQ(bytes_of(scratch / "out.png"), "old");
}

TEST_P(Errors, ABadCommandLineExitsWithTwo) {
  expect_failures(
      2,
      {{"", "no command"},
       {"hilbret in.npy out.npy", "unknown command or option hilbret"},
       {"hilbert in.npy", "OUT is required"},
       {"hilbert in.npy out.npy third.npy", "third.npy"},
       {"hilbert in.npy out.npy --quick", "--quick"},
       {"--quick hilbert in.npy out.npy", "--quick"},
       {"hilbert in.npy out.npy --axis last", "--axis"},
       {"hilbert in.npy out.npy --out-format int16", "only to a .wav output"},
       {"resample in.wav out.wav", "--rate HZ, or --up P --down Q"},
       {"resample in.wav out.wav --rate 4000 --up 2", "excludes"},
       {"resample in.wav out.wav --rate nan", "finite"},
       {"resample in.wav out.wav --rate 44.1m", "k, M or G, not '44.1m'"},
       {"resample in.wav out.wav --rate -1k", "positive"},
       {"convert in.wav out.wav --start 1.5", "a time ends in s"},
       {"convert in.wav out.wav --count 0s", "positive"},
       {"convert in.wav out.wav --gain loud", "needs decibels"},
       {"filter in.wav out.wav --lowpass 100 --mode full --ends zeros", "--ends needs --mode same"},
       {"spectrum in.npy --log-frequency", "need --plot"},
       {"spectrum in.npy --plot a.png --db-range 0,-90", "the lower end first"},
       {"resample in.wav out.wav --down 0", "positive"},
       {"resample in.wav out.wav --up 1.5", "--up"},
       {"correlate in.npy in.npy out.npy --mode circular", "full,same,valid"},
       {"correlate in.npy in.npy out.npy --axis 0", "--axis"},
       {"--axis 0 correlate in.npy in.npy out.npy", "--axis does not apply to correlate"},
       {"resample in.wav out.wav --up 2 --quality 9", "standard,high,best"},
       {"convert in.bin out.npy --format c16", "such as cu8"},
       {"convert in.wav out.wav --out-format ri16", "give int16"},
       {"convert in.wav out.wav --start -1", "0 or more"},
       {"convert in.wav out.wav --count 99999999999999999999", "too large"},
       {"convert in.wav out.wav --shift nan", "finite"},
       {"envelope in.wav out.wav --shift 10", "--shift"},
       {"envelope in.wav out.wav --block 10", "--block needs --fir"},
       {"filter in.wav out.wav", "filter needs"},
       {"filter in.wav out.wav --taps in.npy --lowpass 100", "excludes"},
       {"filter in.wav out.wav --lowpass 100 --window hann", "--numtaps"},
       {"delay in.npy in.npy --weighting roth", "plain,phat,auto"},
       {"piv a.png b.png out.npy --overlap 32", "--overlap must be less than the window, 32"},
       {"piv a.png b.png out.npy --window 4", "at least 8"},
       {"spectrum in.npy --nperseg 8 --noverlap 8", "--noverlap must be less"},
       {"spectrum in.npy --plot out.pdf", "ends in .png or .svg"},
       {"--plot out.png convert in.npy out.npy", "--plot does not apply to convert"},
       {"design --numtaps 5", "--lowpass"},
       {"design --lowpass 0.5", "--numtaps"},
       {"design --lowpass 0.5 --highpass 0.1 --numtaps 5", "excludes"},
       {"design --lowpass 0.5 --ripple 60", "--width"},
       {"design --lowpass 0.5 --numtaps 5 --window kaiser,wide", "--window"},
       {"design --bands 0,1 --numtaps 5", "--desired"}});
}

TEST_P(Errors, AWriteThatRunsOutOfRoomLeavesTheOldFile) {
  const auto before = scratch.names();
  for (const std::string output : {"out.npy", "out.wav"}) {
    const Outcome outcome =
        run_process({"sh", "-c", "ulimit -f 2 && exec \"$@\"", "sh", program("cisoid"), "envelope",
                     "in.npy", output, "--in-rate", "8000", "--device", "cpu"},
                    scratch / ".");
    expect_one_line(outcome, 1, output + ": cannot write");
  }
  expect_one_line(shell("ulimit -f 64; cisoid convert - out.npy --format cu8 --block 999 "
                        "</dev/zero --device cpu"),
                  1, "out.npy: cannot write");
  expect_one_line(shell("cisoid convert in.npy - >/dev/full"), 1, "No space left");
  EXPECT_EQ(scratch.names(), before);
}

}  // namespace
}  // namespace cisoid::test
