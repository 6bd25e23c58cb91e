#include "cisoid/filter_design.hpp"

#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "design/firls.hpp"
#include "design/firwin.hpp"
#include "design/firwin_2d.hpp"
#include "design/remez/remez.hpp"
#include "design/windows.hpp"
#include "signal/common/designed.hpp"

namespace cisoid {
namespace {

// The cutoffs as fractions of Nyquist.
std::vector<double> check_cutoffs(std::string_view function, const OptionalList<double>& cutoff,
                                  double nyquist) {
  if (!cutoff.has_value() || cutoff.value().empty()) {
    core::fail(function, "there is no cutoff; give at least one");
  }
  std::vector<double> cutoffs;
  double previous = 0;
  for (const double frequency : cutoff.value()) {
    if (!(frequency > 0 && frequency < nyquist)) {
      core::fail(function, "cutoff {} must lie strictly between 0 and fs / 2, which is {}",
                 frequency, nyquist);
    }
    if (frequency <= previous) {
      core::fail(function, "cutoff {} follows {}, but cutoffs must rise", frequency, previous);
    }
    previous = frequency;
    cutoffs.push_back(frequency / nyquist);
  }
  return cutoffs;
}

bool check_pass_zero(std::string_view function, const decltype(FirwinOptions::pass_zero)& pass_zero,
                     std::size_t cutoffs) {
  if (const bool* passes = std::get_if<bool>(&pass_zero)) return *passes;
  const auto type = std::get<Choice<BandType>>(pass_zero);
  const bool has_one_edge = type == BandType::lowpass || type == BandType::highpass;
  if (has_one_edge != (cutoffs == 1)) {
    core::fail(function, "a {} filter takes {}, not {}", type.name(),
               has_one_edge ? "one cutoff" : "two cutoffs or more", cutoffs);
  }
  return type == BandType::lowpass || type == BandType::bandstop;
}

}  // namespace

Array firwin(Count numtaps, const OptionalList<double>& cutoff, const FirwinOptions& options) {
  design::check_length("firwin", "numtaps", numtaps, 1);
  design::check_positive("firwin", "fs", options.fs);
  const double nyquist = options.fs / 2;
  const std::vector<double> cutoffs = check_cutoffs("firwin", cutoff, nyquist);
  const bool pass_zero = check_pass_zero("firwin", options.pass_zero, cutoffs.size());
  Window window = options.window;
  if (options.width) {
    design::check_positive("firwin", "width", *options.width);
    window = Window("kaiser", {kaiser_beta(kaiser_atten(numtaps, *options.width / nyquist))});
  }
  return signal::designed_array("firwin", options.dtype, options.device, [&] {
    return design::firwin("firwin", numtaps, cutoffs, window, pass_zero, options.scale);
  });
}

Array firwin_2d(const ShapeLike& hsize, const std::vector<Window>& window,
                const Firwin2dOptions& options) {
  if (hsize.size() != 2)
    core::fail("firwin_2d", "hsize has {} lengths, but must have 2", hsize.size());
  if (window.size() != (options.circular ? 1 : 2)) {
    core::fail("firwin_2d", "there are {} windows; give one for each axis, or only one if circular",
               window.size());
  }
  for (const std::int64_t length : hsize) design::check_length("firwin_2d", "a length", length, 1);
  design::check_length("firwin_2d", "the number of taps", hsize[0] * hsize[1], 1);
  design::check_positive("firwin_2d", "fs", options.fs);
  const std::vector<double> cutoffs = check_cutoffs("firwin_2d", options.fc, options.fs / 2);
  const design::PlanarFilter filter{hsize[0], hsize[1], cutoffs,
                                    check_pass_zero("firwin_2d", options.pass_zero, cutoffs.size()),
                                    options.scale};
  const auto taps = [&] {
    return options.circular ? circular_taps(filter, window[0])
                            : separable_taps(filter, window[0], window[1]);
  };
  return reshape(signal::designed_array("firwin_2d", options.dtype, options.device, taps), hsize);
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

Array remez(Count numtaps, const std::vector<double>& bands, const std::vector<double>& desired,
            const RemezOptions& options) {
  if (numtaps < 2 || numtaps > design::max_remez_taps) {
    core::fail("remez", "numtaps is {}, but must be from 2 to {}; firwin makes longer filters",
               numtaps, design::max_remez_taps);
  }
  if (options.grid_density < 1 || options.grid_density > design::max_remez_grid / numtaps) {
    core::fail("remez", "grid_density is {}, but for {} taps must be from 1 to {}",
               options.grid_density, numtaps, design::max_remez_grid / numtaps);
  }
  core::check_length("remez", "maxiter", options.maxiter);
  design::check_positive("remez", "fs", options.fs);
  if (2 * desired.size() != bands.size()) {
    core::fail("remez", "there are {} band edges for {} gains; give two edges for each gain",
               bands.size(), desired.size());
  }
  for (const double weight : options.weight) design::check_positive("remez", "a weight", weight);
  std::vector<double> at_edges;
  for (const double gain : desired) at_edges.insert(at_edges.end(), 2, gain);
  const auto checked = design::make_bands("remez", bands, at_edges, options.weight, options.fs / 2);
  return signal::designed_array("remez", options.dtype, options.device,
                                [&] { return design::remez(numtaps, checked, options); });
}

}  // namespace cisoid
