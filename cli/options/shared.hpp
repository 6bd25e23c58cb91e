// The files and options that most commands have.
#pragma once

#include "failure.hpp"
#include "options/command.hpp"
#include "plot/figure.hpp"

namespace cisoid::cli {

inline Declaration input_file(const char* name) {
  return {name, "", "A file, or - for standard input", {.is_required = true}};
}

// How an input is stored.
constexpr Option<value::raw_format> format_option{
    "--format", "FORMAT", "How a raw input stores samples: cu8, cs16, rf32_le, ..."};
constexpr Option<value::narrow<value::count>> in_channels_option{
    "--in-channels", "N", "How many channels a raw input interleaves (default: 1)"};
constexpr Option<value::positive_hertz> in_rate_option{"--in-rate", "HZ",
                                                       "The rate of an input that carries none"};
constexpr Switch iq_option{"--iq", "Take each two channels as I and Q, of one complex channel"};
constexpr Switch even_option{"--even", "Interpolate a table with uneven times onto an even grid"};

inline Declarations storage_options() {
  return {format_option, in_channels_option, in_rate_option, iq_option, even_option};
}

// Which part of it to take.
constexpr Option<value::whole> page_option{"--page", "N",
                                           "The one page of a TIFF stack to take, from 0"};
constexpr Switch conjugate_option{"--conjugate", "Negate Q, for receivers that invert it"};
constexpr Option<value::duration> start_option{"--start", "N|TIME",
                                               "How much to skip: samples, or a time such as 1.5s"};
constexpr Option<value::positive_duration> count_option{
    "--count", "N|TIME", "How much to take, likewise (default: the rest)"};
constexpr Option<value::list<value::text>> channel_option{
    "--channel", "C,C", "The channels to take: numbers from 0, or a table's names", {any_length}};
constexpr Option<value::gain> gain_option{
    "--gain", "DB", "Raise the level by so many decibels, or lower it if negative"};

inline Declarations input_options() {
  return {storage_options(), page_option,    conjugate_option, start_option,
          count_option,      channel_option, gain_option};
}

constexpr Option<value::narrow<value::integer>> axis_option{
    "--axis", "INT", "The axis that time runs along (default: 0)"};
constexpr Option<value::hertz> in_frequency_option{
    "--in-frequency", "HZ",
    "The input's centre frequency, for a spectrum or an output that holds one"};
constexpr Option<value::count> block_option{"--block", "N", "How many samples to stream at a time"};

// For an input that may stream.
inline Declarations signal_options() {
  return {input_options(), axis_option, in_frequency_option, block_option};
}

constexpr Option<value::hertz> shift_option{"--shift", "HZ",
                                            "Move every frequency up by this, or down if negative"};
constexpr Switch keep_nan_option{"--keep-nan",
                                 "Take NaN and infinite samples, which spread to others"};
constexpr Switch explain_option{"--explain", "Also print the plan: its kernels and temporaries"};

constexpr Switch force_option{"--force", "Replace an existing file even where OUT is optional"};
constexpr Option<value::output_format> out_format_option{
    "--out-format", "FORMAT", "How the output stores samples: int16, float32, cu8, cf32, ..."};

inline Declarations output_file() {
  const char* const help = "The file to write or replace, or - for standard output";
  return {Declaration{"OUT", "", help, {.is_required = true}}, force_option};
}

inline Declarations results_file(const std::string& contents, const Rules& rules = {}) {
  return {force_option,
          Declaration{"OUT", "", "An NPY, CSV, TSV or TXT file for " + contents, rules}};
}

constexpr Option<value::picture_path> plot_option{"--plot", "FILE", ""};

inline Declarations plot_of(const std::string& subject) {
  return Declarations(plot_option, "Draw " + subject + ", in a PNG or SVG file");
}

template <auto Read>
Range read_range(const std::string& typed) {
  const std::vector<double> ends = value::list<Read>(typed);
  if (ends[0] >= ends[1]) throw UsageError("needs the lower end first");
  return {ends[0], ends[1]};
}

constexpr Option<read_range<value::hertz>> frequency_range_option{
    "--frequency-range", "F1,F2", "The frequencies that the plot shows", {2}};
constexpr Option<read_range<value::level>> db_range_option{
    "--db-range", "DB1,DB2", "The levels that it shows, such as -120,0", {2}};
constexpr Switch log_frequency_option{"--log-frequency", "Give it a logarithmic frequency axis"};

// For a plot of levels against frequency.
inline Declarations plot_with_view_of(const std::string& subject) {
  return {plot_of(subject), frequency_range_option, db_range_option, log_frequency_option};
}

constexpr Option<value::text> device_option{
    "--device", "DEVICE",
    "cpu, cuda or cuda:N (default: $CISOID_DEVICE, else the CPU for all but heavy work)"};
constexpr Switch json_option{"--json", "Report as one JSON object"};
constexpr Switch quiet_option{"--quiet,-q",
                              "Show no progress, and do not describe the output file"};

inline Declarations general_options() { return {device_option, json_option, quiet_option}; }

}  // namespace cisoid::cli
