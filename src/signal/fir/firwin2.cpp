// FIR design by sampling a response: the taps are its inverse transform, delayed and windowed.
#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/filter_design.hpp"
#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "design/special.hpp"
#include "design/windows.hpp"
#include "graph/trace/formula.hpp"
#include "signal/common/designed.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "firwin2";

// The frequencies, rising strictly: a step becomes a ramp one rounding error wide on each side, so
// a sample that falls on it takes the middle.
std::vector<double> check_corners(const std::vector<double>& freq, double nyquist) {
  if (freq.size() < 2 || freq.front() != 0 || freq.back() != nyquist) {
    core::fail(function, "freq must start at 0 and end at fs / 2, which is {}", nyquist);
  }
  if (freq[1] == 0 || freq[freq.size() - 2] == nyquist) {
    core::fail(function, "freq repeats 0 or fs / 2; a step must lie between them");
  }
  std::vector<double> corners = freq;
  const double margin = std::numeric_limits<double>::epsilon() * nyquist;
  for (std::size_t k = 1; k < freq.size(); ++k) {
    if (!(freq[k] >= freq[k - 1])) {
      core::fail(function, "frequency {} follows {}, but freq must not fall", freq[k], freq[k - 1]);
    }
    if (freq[k] != freq[k - 1]) continue;
    corners[k - 1] = freq[k] - margin;
    corners[k] = freq[k] + margin;
  }
  const auto crowded = std::ranges::adjacent_find(corners, std::greater_equal());
  if (crowded != corners.end()) {
    core::fail(function, "three frequencies lie within rounding of {}, but a step takes two",
               freq[crowded - corners.begin()]);
  }
  return corners;
}

void check_gains(std::int64_t numtaps, const std::vector<double>& gain, bool antisymmetric) {
  for (const double value : gain) {
    if (!std::isfinite(value)) core::fail(function, "a gain is {}, but must be finite", value);
  }
  if (antisymmetric && gain.front() != 0) {
    core::fail(function, "the gain at 0 is {}, but an antisymmetric filter's is 0", gain.front());
  }
  if (antisymmetric == (numtaps % 2 != 0) && gain.back() != 0) {
    core::fail(
        function,
        "the gain at fs / 2 is {}, but with {} taps of this symmetry it is 0; use one tap more",
        gain.back(), numtaps);
  }
}

// The response at `count` frequencies from 0 to Nyquist, delayed to the middle of the taps.
std::vector<std::complex<double>> sample_response(std::int64_t numtaps,
                                                  const std::vector<double>& corners,
                                                  const std::vector<double>& gain,
                                                  std::int64_t count, bool antisymmetric) {
  const std::int64_t steps = count - 1;
  std::vector<std::complex<double>> response(count);
  std::size_t right = 1;
  for (std::int64_t k = 0; k < count; ++k) {
    core::poll_interrupt(k);
    const double f = static_cast<double>(k) / static_cast<double>(steps) * corners.back();
    while (corners[right] < f) ++right;
    const double along = (f - corners[right - 1]) / (corners[right] - corners[right - 1]);
    // In half turns, reduced in integers so that it does not drift.
    const double phase =
        (antisymmetric ? 0.5 : 0) -
        static_cast<double>((numtaps - 1) * k % (4 * steps)) / static_cast<double>(2 * steps);
    response[k] = std::lerp(gain[right - 1], gain[right], along) *
                  std::complex(design::cos_pi(phase), design::sin_pi(phase));
  }
  return response;
}

}  // namespace

Array firwin2(Count numtaps, const std::vector<double>& freq, const std::vector<double>& gain,
              const Firwin2Options& options) {
  design::check_length(function, "numtaps", numtaps, 1);
  design::check_positive(function, "fs", options.fs);
  if (freq.size() != gain.size()) {
    core::fail(function, "there are {} frequencies and {} gains; give one gain for each",
               freq.size(), gain.size());
  }
  const std::vector<double> corners = check_corners(freq, options.fs / 2);
  check_gains(numtaps, gain, options.antisymmetric);
  if (options.nfreqs) design::check_length(function, "nfreqs", *options.nfreqs, numtaps + 1);
  const std::int64_t count = options.nfreqs.value_or(
      1 + static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(numtaps))));

  return signal::designed_array(function, options.dtype, options.device, [&] {
    std::vector<double> taps =
        design::window_values(function, options.window.value_or("boxcar"), numtaps, true);
    const auto response = sample_response(numtaps, corners, gain, count, options.antisymmetric);
    const graph::Untraced untraced;
    const Array impulse = irfft(wrap(response, {.device = Device::cpu()}));
    const double* ideal = impulse.data<const double>();
    // The ideal taps are symmetric but for rounding, which the mean of each pair removes.
    const double parity = options.antisymmetric ? -1 : 1;
    for (std::int64_t k = 0; k < numtaps; ++k) {
      taps[k] *= (ideal[k] + parity * ideal[numtaps - 1 - k]) / 2;
    }
    return taps;
  });
}

}  // namespace cisoid
