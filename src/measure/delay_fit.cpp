#include "measure/delay_fit.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/nodes.hpp"
#include "measure/inputs.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {
namespace {

constexpr int refining_rounds = 4;
constexpr double usual_ramp = 64;  // Of a taper, in samples.
// Of 1 - r^2. Rounding leaves less than this, so closer fits count as exact, and alike.
constexpr double least_mismatch = 4e-6;
constexpr std::complex<double> i(0, 1);

// A smooth step from 0 to 1.
Array ramp(const Array& position) {
  const Array u = clip(position, 0, 1);
  return u * u * u * (10 + u * (6 * u - 15));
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
  const Array power = where(depth > 0, abs(samples[0] * samples[1]), 0);
  const Array sums = row_sums(make_complex(power * minimum(depth, usual), power));
  const Array inner_share = row_sums(where(depth > 2 * usual_ramp, power, 0)) / imag(sums);
  // Near its foot, the ramp is 10 u^3.
  const Array u = minimum(cisoid::power(clearance * inner_share / 100, 1.0 / 6), most_of_ramp);
  const Array enough = real(sums) / imag(sums) / u;
  return graph::stored(where(enough < usual, enough, usual));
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
  const Array end = minimum(problem.b.shape()[1] - lags, problem.a.shape()[1]) - problem.unused;
  const Array count = reshape(end + minimum(lags, 0), {lags.size(), 1});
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
  const Array weights = graph::stored(ramp(from_an_end / overlap.ramp_length));
  const Array tapered = weights * (x - row_sums(weights * x) / row_sums(weights));
  return is_complex(x.dtype()) ? fft(tapered, {n}) : rfft(tapered, {n});
}

// The band-limited correlation r at a delay, in double precision and as (rows, candidates). For
// real signals it is the real part of these, or with `analytic` they keep their imaginary part too.
struct Correlation {
  Array r;
  Array slope;      // r'
  Array curvature;  // -r''
  Array norm;       // What r would be for a perfect match.
  Array freedom;    // The bins, or fewer if what does not match lies in the same band as what does.
};

Correlation correlation_at(const Overlap& overlap, const Array& fractions, bool is_phat,
                           bool analytic) {
  const Array fraction = reshape(fractions, {fractions.size(), 1});
  const Device device = fraction.device();
  const DType dtype = core::real_type(overlap.samples.dtype());
  const bool is_real = !analytic && !is_complex(overlap.samples.dtype());
  const std::int64_t n = next_fast_len(overlap.samples.shape()[2], {.real = true});
  Array spectra = tapered_spectra(overlap, fraction, n);
  if (is_phat) spectra = flattened(spectra);

  const Array k = ops::positions(spectra.shape()[2], device);
  const Array omega = astype(where(2 * k > n, k - n, k), dtype) * (2 * std::numbers::pi / n);
  // Next to the Nyquist frequency, a taper folds bins over, and a delay has no one phase.
  spectra = spectra * ramp((std::numbers::pi - abs(omega)) / (0.2 * std::numbers::pi));
  const Array phase = omega * astype(fraction, dtype);
  const Array cross =
      graph::stored(spectra[1] * conj(spectra[0]) * make_complex(cos(phase), sin(phase)));
  const auto shaped = [&](const Array& x) {
    return reshape(at_precision(x, float64), fractions.shape());
  };
  const auto total = [&](const Array& x) { return shaped(row_sums(is_real ? real(x) : x)); };
  const Array powers = squared_magnitude(spectra);
  const Array energies = row_sums(powers);
  const Array norm = sqrt(energies[0]) * sqrt(energies[1]);
  // The spectra of the signals' sum and difference, if their gain is real.
  const Array both = powers[0] / energies[0] + powers[1] / energies[1];
  const Array common = real(cross) * (2 * sign(row_sums(real(cross))) / norm);
  const Array left = abs(both - common);
  const Array freedom = row_sums(both + common) * row_sums(left) / row_sums((both + common) * left);
  return {total(cross), total(cross * omega * i), total(cross * square(omega)), shaped(norm),
          shaped(freedom)};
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
  return graph::stored(clip(fraction, astype(-problem.max_lag - whole, float64),
                            astype(problem.max_lag - whole, float64)));
}

// The nearest whole lags that are allowed, in int64. NaN becomes 0.
Array whole_lags(const DelayProblem& problem, const Array& delays) {
  const auto most = [&](const Array& x) { return std::min(problem.max_lag, x.shape()[1] - 1); };
  const Array known = where(isnan(delays), 0, delays);
  return graph::stored(astype(rint(clip(known, -most(problem.a), most(problem.b))), int64));
}

// One step from each of some delays, and what it should reach. Each is (rows, candidates).
struct Preview {
  Array delay;
  Array coefficient;  // Negative at a trough.
  Array spacing;      // From a crest to a trough, in samples.
  Array summit;       // Where the envelope peaks, in such spacings from the delay.
  Correlation at;
};

Preview preview(const DelayProblem& problem, const Array& delays) {
  const Array whole = whole_lags(problem, delays);
  const Array start = allowed(problem, whole, clip(delays - whole, -1, 1));
  const Correlation at = correlation_at(overlap_at(problem, whole), start, false, true);
  const Array step = allowed(problem, whole, start + clip(step_to_crest(at), -1, 1)) - start;

  // The logarithm of the analytic correlation is nearly a parabola.
  const Array slope = at.slope / at.r;
  const Array bend = at.curvature / at.r + square(slope);
  const Array change = step * (slope - bend * step / 2);
  constexpr double most_growth = 0.01;  // Far from a peak, the parabola promises too much.
  const Array reached = at.r * exp(make_complex(minimum(real(change), most_growth), imag(change)));
  const Array spacing = std::numbers::pi / imag(slope);
  return {whole + start + step, real(reached) / at.norm, spacing,
          (newton_step(at) - step) / spacing, at};
}

}  // namespace

std::pair<Array, Array> best_crest(const DelayProblem& problem, const Array& delay) {
  constexpr double least_rival = 0.8;  // Of the best coefficient.
  // The candidates are this crest, the two beside it, and the three around the envelope's peak.
  const Preview first = preview(problem, delay);
  const Array index = arange(6, {float64, delay.device()});
  const Array around = sign(first.summit) * (maximum(rint(abs(first.summit)), 3) + index - 4);
  const Array hops = where(index < 3, index * (3 * index - 5) / 2, around);
  const Preview crests = preview(problem, first.delay + where(index == 0, 0, hops * first.spacing));

  // The log-likelihood of one crest over each other. A fuller overlap fits better at any crest, as
  // in a ring-down, so what that could explain is taken off.
  const Array height =
      graph::stored(where(isfinite(crests.coefficient), minimum(abs(crests.coefficient), 1), 0));
  const auto lead_of = [&](const Array& k) {
    const auto its = [&](const Array& x) { return graph::gather(x, k, 1); };
    const Array misfit = log(maximum(1 - square(height), least_mismatch));
    const Array gap = misfit - its(misfit);
    const Array lead =
        sign(gap) * maximum(abs(gap) - 4 * abs(log(crests.at.norm / its(crests.at.norm))), 0);
    // An inverted signal is the less likely.
    return lead * its(crests.at.freedom) +
           1.5 * (sign(its(crests.coefficient)) - sign(crests.coefficient));
  };
  const Array first_lead = lead_of(zeros(delay.shape(), {int64, delay.device()}));
  const Array best = argmin(where(index > 0 && height > 0, first_lead + 0.5, 0), {1, true});
  const Array found = graph::gather(crests.delay, best, 1);
  const Array is_rival = abs(crests.delay - found) > first.spacing / 2 &&
                         height > least_rival * graph::gather(height, best, 1);
  const Array lead = min(where(is_rival, lead_of(best), infinity), {.axis = 1, .keepdims = true});
  return {found, sqrt(maximum(lead, 0))};
}

Array fits_exactly(const DelayProblem& problem, const Array& delays) {
  const Array whole = whole_lags(problem, delays);
  const Array start = allowed(problem, whole, clip(delays - whole, -1, 1));
  const Correlation at = correlation_at(overlap_at(problem, whole), start, false, false);
  constexpr double leeway = 1.02;  // What a step would gain is known to about this factor.
  const Array growth = real(at.slope / at.r) * clip(newton_step(at), -0.1, 0.1) * (leeway / 2);
  return 1 - square(abs(at.r) * exp(growth) / at.norm) < least_mismatch;
}

DelayFit refine_delay(const DelayProblem& problem, const Array& delay, bool is_phat) {
  const Array whole = whole_lags(problem, delay);
  const Overlap overlap = overlap_at(problem, whole);
  Array fraction = allowed(problem, whole, delay - whole);
  Correlation at = correlation_at(overlap, fraction, is_phat, false);
  Array next = allowed(problem, whole, fraction + clip(newton_step(at), -0.5, 0.5));
  for (int done = 1; done < refining_rounds; ++done) {
    const Correlation later = correlation_at(overlap, next, is_phat, false);
    // The tapers pull each step towards the guess that placed them. A secant measures by how much.
    const Array response = (newton_step(at) - newton_step(later)) / (next - fraction);
    const Array step = newton_step(later) / where(response > 0, clip(response, 0.05, 2), 1);
    fraction = next;
    at = later;
    next = allowed(problem, whole, fraction + clip(step, -1, 1));
  }
  const Array coefficient = abs(at.r) / at.norm;
  return {whole + next, where(isfinite(coefficient), minimum(coefficient, 1), 0)};
}

}  // namespace cisoid::signal
