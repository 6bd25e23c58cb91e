// The logarithm of a minimum-phase spectrum has a causal inverse transform, its cepstrum. So the
// cepstrum of the gain alone, folded onto its causal half, gives the phase.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/warning.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "design/windows.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/prepared.hpp"

namespace cisoid {
namespace {

struct Parameters {
  MinimumPhaseMethod method;
  std::int64_t n;
  bool half;
};

void check_taps(const std::vector<double>& taps) {
  double largest = 0;
  double uneven = 0;
  double not_odd = 0;
  for (std::size_t k = 0; k < taps.size(); ++k) {
    largest = std::max(largest, std::abs(taps[k]));
    uneven = std::max(uneven, std::abs(taps[k] - taps[taps.size() - 1 - k]));
    not_odd = std::max(not_odd, std::abs(taps[k] + taps[taps.size() - 1 - k]));
  }
  if (largest == 0) core::fail("minimum_phase", "h is all zeros, so it has no phase");
  if (std::min(uneven, not_odd) > 1e-5 * largest) {
    warn({"minimum_phase: h is not symmetric, so it has no linear phase and the result may be poor",
          Warning::Subject::result});
  }
}

// A small floor keeps the logarithm finite at the filter's zeros.
Array log_gain(const Array& spectrum) {
  const Array gain = abs(spectrum);
  return log(gain + 1e-7 * min(where(gain > 0, gain, std::numeric_limits<double>::infinity())));
}

// Damera-Venkata and Evans: the amplitude is lifted until it is nowhere negative, and scaled so
// that its square root ripples about 1.
Array log_root_of_lifted(const Array& spectrum, std::int64_t delay, std::int64_t n) {
  const Array k = arange(spectrum.size(), {.dtype = float64, .device = spectrum.device()});
  const Array phase =
      k * (2 * std::numbers::pi * static_cast<double>(delay) / static_cast<double>(n));
  const Array amplitude = real(spectrum * make_complex(cos(phase), sin(phase)));
  const Array top = max(amplitude);
  const Array bottom = min(amplitude);
  const Array scale = 2 / (sqrt(top - bottom) + sqrt(2 - top - bottom));
  return log(sqrt(maximum(amplitude - bottom, 0)) * scale + 1e-10);
}

Array minimum_phase_taps(const Parameters& parameters, const Array& h) {
  const auto [method, n, half] = parameters;
  const Array spectrum = rfft(astype(h, float64), {.n = n});
  const Array logarithm = method == MinimumPhaseMethod::hilbert
                              ? log_root_of_lifted(spectrum, h.size() / 2, n)
                              : log_gain(spectrum) * (half ? 0.5 : 1);
  const Array k = arange(n / 2 + 1, {.device = h.device()});
  const Array cepstrum = slice(irfft(logarithm, {.n = n}), {0, n / 2 + 1});
  const Array folded = cepstrum * where(k == 0, 1, 1 + sign(n - 2 * k));
  const Array taps = irfft(exp(rfft(folded, {.n = n})), {.n = n});
  return astype(slice(taps, {0, half ? (h.size() + 1) / 2 : h.size()}),
                h.dtype() == float32 ? float32 : float64);
}

}  // namespace

Array minimum_phase(const Array& h, const MinimumPhaseOptions& options) {
  core::check_real("minimum_phase", h);
  if (h.ndim() != 1 || h.size() < 3) {
    core::fail("minimum_phase", "h has shape {}, but must be 1-D with at least 3 taps",
               core::format_shape(h.shape()));
  }
  if (options.method == MinimumPhaseMethod::hilbert && !options.half) {
    core::fail("minimum_phase",
               "a full-length result is only supported when method is homomorphic");
  }
  design::check_length("minimum_phase", "the number of taps", h.size(), 3);
  const std::int64_t n = options.n_fft.value_or(
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(200 * (h.size() - 1)))));
  design::check_length("minimum_phase", "n_fft", n, h.size());
  if (graph::can_read_now(h.device())) check_taps(h.to_vector<double>());
  return graph::prepared(&minimum_phase_taps, Parameters{options.method, n, options.half}, h);
}

}  // namespace cisoid
