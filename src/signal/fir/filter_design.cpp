#include "cisoid/filter_design.hpp"

#include "core/check.hpp"
#include "design/firls.hpp"
#include "design/firwin.hpp"
#include "design/windows.hpp"
#include "signal/common/designed.hpp"

namespace cisoid {
namespace {

// The cutoffs as fractions of Nyquist.
std::vector<double> check_cutoffs(const OptionalList<double>& cutoff, double nyquist) {
  if (!cutoff.has_value() || cutoff.value().empty()) {
    core::fail("firwin", "there is no cutoff; give at least one");
  }
  std::vector<double> cutoffs;
  double previous = 0;
  for (const double frequency : cutoff.value()) {
    if (!(frequency > 0 && frequency < nyquist)) {
      core::fail("firwin", "cutoff {} must lie strictly between 0 and fs / 2, which is {}",
                 frequency, nyquist);
    }
    if (frequency <= previous) {
      core::fail("firwin", "cutoff {} follows {}, but cutoffs must rise", frequency, previous);
    }
    previous = frequency;
    cutoffs.push_back(frequency / nyquist);
  }
  return cutoffs;
}

bool check_pass_zero(const FirwinOptions& options, std::size_t cutoffs) {
  if (const bool* passes = std::get_if<bool>(&options.pass_zero)) return *passes;
  const auto type = std::get<Choice<BandType>>(options.pass_zero);
  const bool has_one_edge = type == BandType::lowpass || type == BandType::highpass;
  if (has_one_edge != (cutoffs == 1)) {
    core::fail("firwin", "a {} filter takes {}, not {}", type.name(),
               has_one_edge ? "one cutoff" : "two cutoffs or more", cutoffs);
  }
  return type == BandType::lowpass || type == BandType::bandstop;
}

}  // namespace

Array firwin(Count numtaps, const OptionalList<double>& cutoff, const FirwinOptions& options) {
  design::check_length("firwin", "numtaps", numtaps, 1);
  design::check_positive("firwin", "fs", options.fs);
  const double nyquist = options.fs / 2;
  const std::vector<double> cutoffs = check_cutoffs(cutoff, nyquist);
  const bool pass_zero = check_pass_zero(options, cutoffs.size());
  Window window = options.window;
  if (options.width) {
    design::check_positive("firwin", "width", *options.width);
    window = Window("kaiser", {kaiser_beta(kaiser_atten(numtaps, *options.width / nyquist))});
  }
  return signal::designed_array("firwin", options.dtype, options.device, [&] {
    return design::firwin("firwin", numtaps, cutoffs, window, pass_zero, options.scale);
  });
}

Array firls(Count numtaps, const std::vector<double>& bands, const std::vector<double>& desired,
            const FirlsOptions& options) {
  design::check_length("firls", "numtaps", numtaps, 1);
  design::check_positive("firls", "fs", options.fs);
  const auto checked = design::make_bands("firls", bands, desired, options.weight, options.fs / 2);
  for (std::size_t i = 0; i < bands.size(); ++i) {
    if (desired[i] < 0) core::fail("firls", "a gain is {}, but must not be negative", desired[i]);
    if (i % 2 == 1 && bands[i] == bands[i - 1]) {
      core::fail("firls", "the band at {} has no width; widen it or leave it out", bands[i]);
    }
  }
  return signal::designed_array("firls", options.dtype, options.device, [&] {
    return design::firls("firls", numtaps, checked, design::Symmetry::even);
  });
}

}  // namespace cisoid
