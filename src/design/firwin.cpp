#include "design/firwin.hpp"

#include <cmath>
#include <numbers>

#include "cisoid/filter_design.hpp"
#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "design/special.hpp"
#include "design/windows.hpp"
#include "platform/wide.hpp"

namespace cisoid {
namespace {

// Kaiser's fit: the attenuation in dB is base + slope * (numtaps - 1) * width.
constexpr double kaiser_base = 7.95;
constexpr double kaiser_slope = 2.285 * std::numbers::pi;

// The ideal low-pass filter, t samples from its centre.
double ideal_lowpass(double cutoff, double t) {
  return t == 0 ? cutoff : design::sin_pi(cutoff * t) / (std::numbers::pi * t);
}

double amplitude(const std::vector<double>& taps, double frequency) {
  platform::Extended sum = 0;
  double t = (static_cast<double>(taps.size()) - 1) / 2;
  for (const double tap : taps) sum += frequency == 0 ? tap : tap * design::cos_pi(frequency * t--);
  return static_cast<double>(sum);
}

}  // namespace

std::vector<double> design::firwin(std::string_view function, std::int64_t numtaps,
                                   const std::vector<double>& cutoffs, const Window& window,
                                   bool pass_zero, bool scale) {
  check_length(function, "numtaps", numtaps, 1);
  std::vector<double> edges = cutoffs;  // Each pair will be a pass band.
  if (pass_zero) edges.insert(edges.begin(), 0);
  if (edges.size() % 2 != 0) {
    if (numtaps % 2 == 0) {
      core::fail(function, "numtaps is {}, but must be odd for a filter that passes fs / 2",
                 numtaps);
    }
    edges.push_back(1);
  }

  std::vector<double> taps = window_values(function, window, numtaps, true);
  for (std::int64_t k = 0; 2 * k < numtaps; ++k) {
    core::poll_interrupt(k);
    const double t = static_cast<double>(numtaps - 1 - 2 * k) / 2;
    double ideal = 0;
    for (std::size_t i = 0; i < edges.size(); i += 2) {
      ideal += ideal_lowpass(edges[i + 1], t) - ideal_lowpass(edges[i], t);
    }
    taps[k] *= ideal;
    if (t > 0) taps[numtaps - 1 - k] *= ideal;
  }
  if (!scale) return taps;

  const double frequency = edges[0] == 0 ? 0 : edges[1] == 1 ? 1 : (edges[0] + edges[1]) / 2;
  const double gain = amplitude(taps, frequency);
  if (gain == 0) {
    core::fail(function, "{} taps under a {} window have no gain to scale; use more taps", numtaps,
               window.name());
  }
  for (double& tap : taps) tap /= gain;
  return taps;
}

double kaiser_beta(double a) {
  if (!std::isfinite(a)) core::fail("kaiser_beta", "a is {}, but must be finite", a);
  if (a > 50) return 0.1102 * (a - 8.7);
  return a > 21 ? 0.5842 * std::pow(a - 21, 0.4) + 0.07886 * (a - 21) : 0;
}

double kaiser_atten(Count numtaps, double width) {
  core::check_length("kaiser_atten", "numtaps", numtaps);
  design::check_positive("kaiser_atten", "width", width);
  return kaiser_base + kaiser_slope * static_cast<double>(numtaps - 1) * width;
}

KaiserOrder kaiserord(double ripple, double width) {
  const double attenuation = std::abs(ripple);
  if (!std::isfinite(attenuation) || attenuation < 8) {
    core::fail("kaiserord", "ripple is {} dB, but Kaiser's formula needs a finite 8 or more",
               ripple);
  }
  design::check_positive("kaiserord", "width", width);
  const double numtaps = std::ceil((attenuation - kaiser_base) / (kaiser_slope * width) + 1);
  if (numtaps > static_cast<double>(core::max_elements)) {
    core::fail("kaiserord", "{} dB within a width of {} takes over 2^58 taps; widen it", ripple,
               width);
  }
  return {static_cast<std::int64_t>(numtaps), kaiser_beta(attenuation)};
}

}  // namespace cisoid
