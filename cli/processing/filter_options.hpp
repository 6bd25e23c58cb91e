// The options with which `design` and `filter` specify a filter.
#pragma once

#include "cisoid/iir_design.hpp"
#include "options/shared.hpp"

namespace cisoid::cli {

constexpr const char* cutoff_help = "Where the gain is a half, or with --iir the family's own edge";
constexpr Option<value::list<value::hertz>> band_options[] = {
    {"--lowpass", "F", cutoff_help, {1, "", "--bands"}},
    {"--highpass", "F", cutoff_help, {1, "", "--bands --lowpass"}},
    {"--bandpass", "F1,F2", cutoff_help, {2, "", "--bands --lowpass --highpass"}},
    {"--bandstop", "F1,F2", cutoff_help, {2, "", "--bands --lowpass --highpass --bandpass"}}};
constexpr Option<value::positive_hertz> width_option{
    "--width",
    "F",
    "Of a Kaiser filter's transitions, or of each notch at -3 dB, in place of HZ / 30",
    {.excludes = "--bands --window"}};
constexpr Option<value::positive> ripple_option{
    "--ripple",
    "DB",
    "Choose the length for this attenuation; with --iir, the pass band's ripple, in place of 0.5",
    {.excludes = "--numtaps"}};

constexpr Option<value::count> numtaps_option{"--numtaps", "N", "The filter's length"};
constexpr Option<value::list<value::hertz>> bands_option{
    "--bands", "F,F", "Least squares: band edges in pairs", {any_length, "--numtaps --desired"}};
constexpr Option<value::list<value::number>> desired_option{
    "--desired", "G,G", "The gain at each edge", {any_length, "--bands"}};
constexpr Option<value::list<value::number>> weight_option{
    "--weight", "W,W", "A weight for each band", {any_length, "--bands"}};
constexpr Option<value::text> window_option{
    "--window", "NAME", "hamming (default), hann, kaiser,8, ...", {.excludes = "--bands"}};

constexpr Option<value::text> iir_option{"--iir",
                                         "FAMILY",
                                         "A recursive filter, in place of an FIR one",
                                         {.choices = ChoiceNames<IirFamily>::names}};
constexpr Option<value::count> order_option{
    "--order", "N", "Its order, which two edges double (default: 4)", {.needs = "--iir"}};
constexpr Option<value::positive> attenuation_option{
    "--attenuation",
    "DB",
    "Of the stop band, for cheby2 and ellip (default: 60)",
    {.needs = "--iir"}};
constexpr Option<value::list<value::positive_hertz>> notch_option{
    "--notch",
    "HZ",
    "Remove these frequencies by recursive notches, after any --iir",
    {any_length}};

inline Declarations filter_options() {
  const auto& [lowpass, highpass, bandpass, bandstop] = band_options;
  return {numtaps_option, bands_option, desired_option, weight_option,      lowpass,
          highpass,       bandpass,     bandstop,       window_option,      width_option,
          ripple_option,  iir_option,   order_option,   attenuation_option, notch_option};
}

struct Band {
  std::string type;  // lowpass, highpass, bandpass or bandstop.
  std::vector<double> cutoffs;
};

inline std::optional<Band> band_of(const CommandLine& given) {
  for (const auto& option : band_options) {
    if (given[option]) return Band{option.name + 2, *given[option]};
  }
  return std::nullopt;
}

inline void check_cutoffs(const Band& band, double rate) {
  double last = 0;
  for (const double cutoff : band.cutoffs) {
    if (cutoff <= std::exchange(last, cutoff) || cutoff >= rate / 2) {
      fail("--{} {}: frequencies must rise between 0 and {} Hz, which is half the sample rate",
           band.type, fmt::join(band.cutoffs, ","), rate / 2);
    }
  }
}

}  // namespace cisoid::cli
