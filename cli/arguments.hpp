// The command line, as plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "cisoid/io.hpp"
#include "plot/view.hpp"

namespace cisoid::cli {

// The command line is wrong, whatever the files hold.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Command {
  info,
  hilbert,
  envelope,
  resample,
  filter,
  convert,
  correlate,
  design,
  delay,
  registration,
  match,
  piv,
  spectrum,
  spectrogram,
};

// Whether OUT gets numbers that are not a signal, which audio and IQ files cannot hold.
inline bool writes_results(Command command) {
  return command == Command::match || command == Command::piv || command == Command::spectrum ||
         command == Command::spectrogram;
}

// Whether OUT may be left out, so that a second name may have been meant as an input.
inline bool has_optional_output(Command command) {
  return command == Command::match || command == Command::design || command == Command::spectrum ||
         command == Command::spectrogram;
}

// A number of samples, or a time in its place.
struct Duration {
  std::int64_t samples = 0;
  std::optional<double> seconds{};
};

struct DesignArguments {
  std::optional<std::int64_t> numtaps;
  std::string band_type;  // firwin's pass_zero, or empty for firls.
  std::vector<double> cutoffs;
  std::optional<std::string> window;  // A name, then any parameters, between commas.
  std::optional<double> ripple;
  std::optional<double> width;
  std::vector<double> bands;
  std::vector<double> desired;
  std::vector<double> weight;
};

struct SpectrumArguments {
  std::optional<std::int64_t> nperseg;
  std::optional<std::int64_t> noverlap;
  std::string window = "hann";
  std::optional<std::string> detrend;
  std::string scaling = "density";
};

// What is not given takes the library's default.
struct RegisterArguments {
  std::optional<std::int64_t> search_size;
  std::optional<std::int64_t> fit_pixels;
};

struct PivArguments {
  std::int64_t window = 32;
  std::optional<std::int64_t> overlap;
  int passes = 1;
};

// How to read an input, and which part of it.
struct InputArguments {
  std::optional<double> rate{};
  std::optional<double> frequency{};
  std::optional<io::RawFormat> format{};
  std::optional<int> interleaved{};
  bool conjugate = false;
  bool iq = false;
  bool even = false;
  std::optional<std::int64_t> page{};
  std::optional<int> axis{};
  Duration start{};
  std::optional<Duration> count{};
  std::vector<std::string> channels{};  // Numbers or names.
  std::optional<double> gain{};         // In decibels.
};

struct Arguments {
  Command command = Command::info;
  std::string command_name;
  std::optional<std::string> input;
  std::string second_input;
  std::optional<std::string> output;
  std::optional<std::string> plot;
  PlotView view;

  InputArguments source;
  std::optional<double> shift;
  std::optional<std::int64_t> block;
  // --out-format is one or the other.
  std::optional<Choice<io::SampleFormat>> out_format;
  std::optional<io::RawFormat> out_raw_format;
  std::optional<std::string> device;
  bool json = false;
  bool explain = false;
  bool quiet = false;
  bool force = false;
  bool keep_nan = false;

  std::optional<double> rate;  // resample's new rate, or the rate that design's filter runs at.
  std::int64_t up = 1;
  std::int64_t down = 1;
  std::string quality = "high";
  std::optional<std::string> ends;
  std::optional<std::int64_t> fir_taps;
  std::optional<std::string> taps_file;
  std::optional<std::string> mode;
  DesignArguments design;
  std::string weighting = "auto";
  std::optional<Duration> max_lag;
  SpectrumArguments spectrum;
  RegisterArguments registration;
  PivArguments piv;
};

// Nothing if the help or the version was asked for, and so printed. Throws UsageError.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace cisoid::cli
