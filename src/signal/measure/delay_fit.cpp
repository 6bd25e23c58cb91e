#include "signal/measure/delay_fit.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/reduction.hpp"
#include "core/dtypes.hpp"
#include "graph/nodes.hpp"
#include "ops/axes.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/operands.hpp"

namespace cisoid::signal {
namespace {

constexpr int refining_rounds = 4;
constexpr double usual_ramp = 64;  // Of a taper, in samples.
constexpr std::complex<double> i(0, 1);

// A smooth step from 0 to 1.
Array ramp(const Array& position) {
  const Array u = clip(position, 0, 1);
  return u * u * u * (10 + u * (6 * u - 15));
}

Array spectrum_of(const Array& x, std::int64_t n) {
  return is_complex(x.dtype()) ? fft(x, {n}) : rfft(x, {n});
}

// The phase transform. The weakest bins hold only leakage and rounding, so they stay weak.
Array flattened(const Array& spectrum) {
  constexpr double weakest = 1e-3;  // Of the mean power.
  const Array power = squared_magnitude(spectrum);
  return spectrum * (1 / sqrt(power + weakest * mean(power, {.axis = -1, .keepdims = true})));
}

// The samples that a and b share at whole lags, as (2, rows * candidates, samples). The rest are
// (rows * candidates, 1).
struct Overlap {
  Array samples;
  Array count;
  Array ramp_length;
};

// Long tapers are the most exact, but can sink a transient at an end into the noise of the rest. So
// they are shortened until it stands clear of what lies well inside.
Array ramp_length(const Array& samples, const Array& count) {
  constexpr double clearance = 300;      // In power.
  constexpr double most_of_ramp = 0.75;  // A signal that is spread evenly lies deeper than this.
  const DType dtype = core::real_type(samples.dtype());
  const Array t = ops::positions(samples.shape()[2], samples.device());
  const Array usual = minimum(astype(count + 1, dtype) / 2, usual_ramp);
  const Array depth = astype(minimum(t + 1, astype(count, t.dtype()) - t), dtype);
  const Array power = abs(samples[0] * samples[1]);  // It is 0 past the overlap.
  const Array sums = row_sums(make_complex(power * minimum(depth, usual), power));
  const Array inner_share = row_sums(where(depth > 2 * usual_ramp, power, 0)) / imag(sums);
  // Near its foot, the ramp is 10 u^3.
  const Array u = minimum(cisoid::power(clearance * inner_share / 100, 1.0 / 6), most_of_ramp);
  const Array enough = real(sums) / imag(sums) / u;
  return stored(where(enough < usual, enough, usual));
}

Array as_column(const Array& x) { return reshape(x, {x.size(), 1}); }

Array count_at(const DelayProblem& problem, const Array& lag) {
  return minimum(problem.b.shape()[1] - lag, problem.a.shape()[1]) + minimum(lag, 0);
}

Overlap overlap_at(const DelayProblem& problem, const Array& lags) {
  const std::int64_t length = std::min(problem.a.shape()[1], problem.b.shape()[1]);
  const Array t = arange(length, {int64, lags.device()});
  const auto from = [&](const Array& x, const Array& starts) {
    const Shape shape = {lags.shape()[0], lags.shape()[1], x.shape()[1]};
    return graph::gather(broadcast_to(expand_dims(x, 1), shape), t + expand_dims(starts, -1), 2);
  };
  const Array both = stack({from(problem.a, -minimum(lags, 0)), from(problem.b, maximum(lags, 0))});
  const Array samples = reshape(both, {2, lags.size(), length});
  const Array count = as_column(count_at(problem, lags));
  return {samples, count, ramp_length(samples, count)};
}

// The two spectra, under tapers that lie `fraction` apart. If that is the delay, one tapered signal
// is exactly the other delayed, wherever the excerpts were cut.
Array tapered_spectra(const Overlap& overlap, const Array& fraction, std::int64_t n) {
  const Array& x = overlap.samples;
  const Array t = ops::positions(x.shape()[2], x.device());
  const DType dtype = core::real_type(x.dtype());
  const Array count = astype(overlap.count, t.dtype());
  const Array half = astype(fraction / 2, dtype);
  const Array lateness = half * (2 * ops::along(ops::positions(2, x.device()), 0, 3) - 1);
  const Array from_an_end =
      minimum(astype(t + 1, dtype) - lateness, astype(count - t, dtype) + lateness) - abs(half);
  const Array weights = stored(ramp(from_an_end / overlap.ramp_length));
  return spectrum_of(weights * (x - row_sums(weights * x) / row_sums(weights)), n);
}

// The band-limited correlation r at a delay, in double precision and as (rows, candidates). For
// real signals it is the real part of these, or with `analytic` they keep their imaginary part too.
struct Correlation {
  Array r;
  Array slope;      // r'
  Array curvature;  // -r''
  Array norm;       // What r would be for a perfect match.
};

Correlation correlation_at(const Overlap& overlap, const Array& fractions, Weighting weighting,
                           bool analytic) {
  const Array fraction = as_column(fractions);
  const Device device = fraction.device();
  const DType dtype = core::real_type(overlap.samples.dtype());
  const bool is_real = !analytic && !is_complex(overlap.samples.dtype());
  const std::int64_t n = next_fast_len(overlap.samples.shape()[2], {.real = true});
  Array spectra = tapered_spectra(overlap, fraction, n);
  if (weighting == Weighting::phat) spectra = flattened(spectra);

  const Array k = ops::positions(spectra.shape()[2], device);
  const Array omega = astype(where(2 * k > n, k - n, k), dtype) * (2 * std::numbers::pi / n);
  // Next to the Nyquist frequency, a taper folds bins over, and a delay has no one phase.
  spectra = spectra * ramp((std::numbers::pi - abs(omega)) / (0.2 * std::numbers::pi));
  const Array phase = omega * astype(fraction, dtype);
  const Array cross = stored(spectra[1] * conj(spectra[0]) * make_complex(cos(phase), sin(phase)));
  const auto total = [&](const Array& terms) {
    return reshape(at_precision(row_sums(is_real ? real(terms) : terms), float64),
                   fractions.shape());
  };
  const Array energies = astype(row_sums(squared_magnitude(spectra)), float64);
  return {total(cross), total(cross * omega * i), total(cross * square(omega)),
          reshape(sqrt(energies[0] * energies[1]), fractions.shape())};
}

// Newton's step towards the peak of log |r|. Unlike r itself, that is concave over a whole lobe.
Array newton_step(const Correlation& at) {
  const Array slope = at.slope / at.r;
  const Array bend = real(at.curvature / at.r + square(slope));
  return where(bend > 0, real(slope) / bend, 0);
}

// The step to the crest of the sinusoid that has the real part's value, slope and curvature.
Array step_to_crest(const Correlation& at) {
  const Array omega = sqrt(real(at.curvature) / real(at.r));
  return where(omega > 0, arctan2(real(at.slope) / real(at.r), omega) / omega, 0);
}

Array allowed(const DelayProblem& problem, const Array& whole, const Array& fraction) {
  return stored(clip(fraction, astype(-problem.max_lag - whole, float64),
                     astype(problem.max_lag - whole, float64)));
}

DelayFits fits_of(const DelayProblem& problem, const Array& whole, const Array& fraction,
                  const Array& coefficient) {
  return {whole + fraction, where(isfinite(coefficient), minimum(coefficient, 1), 0),
          astype(count_at(problem, whole), float64)};
}

}  // namespace

Lags lags_at(const DelayProblem& problem, const Array& delay) {
  const Array bounded =
      clip(where(isnan(delay), 0, delay), -std::min(problem.max_lag, problem.a.shape()[1] - 1),
           std::min(problem.max_lag, problem.b.shape()[1] - 1));
  const Array whole = rint(bounded);
  return {stored(astype(whole, int64)), bounded - whole};
}

DelayPreview preview_delays(const DelayProblem& problem, const Lags& lags) {
  const bool is_real = !is_complex(problem.a.dtype());
  const Array start = allowed(problem, lags.whole, lags.fraction);
  const Correlation at =
      correlation_at(overlap_at(problem, lags.whole), start, Weighting::plain, true);
  const Array end = allowed(problem, lags.whole,
                            start + clip(is_real ? step_to_crest(at) : newton_step(at), -1, 1));

  // The logarithm of the analytic correlation is nearly a parabola.
  const Array step = end - start;
  const Array slope = at.slope / at.r;
  const Array bend = at.curvature / at.r + square(slope);
  const Array change = step * (slope - bend * step / 2);
  constexpr double most_growth = 0.01;  // Far from a peak, the parabola promises too much.
  const Array reached = at.r * exp(make_complex(minimum(real(change), most_growth), imag(change)));
  const Array spacing = std::numbers::pi / imag(slope);
  return {fits_of(problem, lags.whole, end, abs(is_real ? real(reached) : reached) / at.norm),
          (newton_step(at) - step) / spacing, spacing};
}

DelayFits refine_delays(const DelayProblem& problem, const Lags& lags, Weighting weighting) {
  const Overlap overlap = overlap_at(problem, lags.whole);
  Array fraction = allowed(problem, lags.whole, lags.fraction);
  Correlation at = correlation_at(overlap, fraction, weighting, false);
  Array next = allowed(problem, lags.whole, fraction + clip(newton_step(at), -0.5, 0.5));
  for (int done = 1; done < refining_rounds; ++done) {
    const Correlation later = correlation_at(overlap, next, weighting, false);
    // The tapers pull each step towards the guess that placed them. A secant measures by how much.
    const Array response = (newton_step(at) - newton_step(later)) / (next - fraction);
    const Array step = newton_step(later) / where(response > 0, clip(response, 0.05, 2), 1);
    fraction = next;
    at = later;
    next = allowed(problem, lags.whole, fraction + clip(step, -1, 1));
  }
  return fits_of(problem, lags.whole, next, abs(at.r) / at.norm);
}

// Abrupt ends would fill the empty bands, and then match each other. So they are faded.
Array whitened(const Array& x) {
  const std::int64_t length = x.shape().back();
  const std::int64_t n = next_fast_len(length, {.real = true});
  const Array t = ops::positions(length, x.device());
  const Array from_an_end = astype(minimum(t + 1, length - t), core::real_type(x.dtype()));
  const auto samples = static_cast<double>(length);
  const double fade = std::max(samples / 8, std::min(samples / 2, usual_ramp));
  const Array bins = flattened(spectrum_of(x * ramp(from_an_end / fade), n));
  return stored(slice(is_complex(x.dtype()) ? ifft(bins) : irfft(bins, {n}), {0, length}));
}

}  // namespace cisoid::signal
