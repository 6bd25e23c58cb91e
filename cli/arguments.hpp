// The command line, as plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cisoid::cli {

// The command line is wrong, whatever the files hold.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Command { info, hilbert, envelope, resample, correlate, design };

struct DesignArguments {
  std::optional<std::int64_t> numtaps;
  std::string band_type;  // firwin's pass_zero, or empty for firls.
  std::vector<double> cutoffs;
  std::string window = "hamming";  // A name, then any parameters, between commas.
  std::optional<double> ripple;
  std::optional<double> width;
  std::vector<double> bands;
  std::vector<double> desired;
  std::vector<double> weight;
};

struct Arguments {
  Command command = Command::info;
  std::string command_name;
  std::string input;
  std::string second_input;
  std::optional<std::string> output;

  int axis = 0;
  std::optional<double> in_rate;
  std::optional<std::string> out_format;
  std::optional<std::string> device;
  bool json = false;
  bool explain = false;

  std::optional<double> rate;  // resample's new rate, or the rate that design's filter runs at.
  std::int64_t up = 1;
  std::int64_t down = 1;
  std::string mode = "full";
  DesignArguments design;
};

// Nothing if the help or the version was asked for, and so printed. Throws UsageError.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace cisoid::cli
