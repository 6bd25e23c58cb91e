// The FIR filters of `design` and `filter`, from their options.
#pragma once

#include "cisoid/windows.hpp"
#include "options/shared.hpp"

namespace cisoid::cli {

constexpr Option<value::count> numtaps_option{"--numtaps", "N", "The filter's length"};
constexpr Option<value::list<value::hertz>> bands_option{
    "--bands", "F,F", "Least squares: band edges in pairs", {any_length, "--numtaps --desired"}};
constexpr Option<value::text> window_option{
    "--window", "NAME", "hamming (default), hann, kaiser,8, ...", {.excludes = "--bands"}};

// Those and the rest. `design` has no default width, so there --ripple needs --width.
Declarations fir_options(const char* ripple_needs);

struct Band {
  std::string type;  // lowpass, highpass, bandpass or bandstop.
  std::vector<double> cutoffs;
};
std::optional<Band> band_of(const CommandLine& given);

struct FirDesign {
  Array taps;          // float64, on the CPU.
  std::string method;  // SciPy's name for it.
  std::optional<double> kaiser_beta{};
};
FirDesign design_fir(const CommandLine& given, double rate);

// The same for `filter`, which chooses a width and an attenuation where no length is given.
Array fir_for_filter(const CommandLine& given, double rate);

// "hann" or "kaiser,8".
Window parse_window(const std::string& text);

}  // namespace cisoid::cli
