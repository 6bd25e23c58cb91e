// A search over whole lags, then Newton's method on the cross-spectrum of the overlap.
#include <algorithm>
#include <complex>
#include <limits>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/windows.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/nodes.hpp"
#include "graph/recipe.hpp"
#include "ops/axes.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/overlaps.hpp"
#include "signal/operands.hpp"
#include "signal/tables.hpp"

namespace cisoid {
namespace {

using signal::squared_magnitude;
using signal::stored;

constexpr std::string_view function = "estimate_delay";
constexpr int refining_rounds = 4;
constexpr std::int64_t interpolator_reach = 32;  // In lags. It serves up to 0.45 cycles a sample.
constexpr double usual_ramp = 64;                // Of a taper, in samples.

// Below, signals are (rows, samples), and what is known of each row is (rows, 1).
Array row_sums(const Array& x) { return sum(x, {.axis = -1, .keepdims = true}); }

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

// Abrupt ends would fill the empty bands, and then match each other. So they are faded.
Array whitened(const Array& x) {
  const std::int64_t length = x.shape().back();
  const std::int64_t n = next_fast_len(length);
  const Array t = ops::positions(length, x.device());
  const Array from_an_end = astype(minimum(t + 1, length - t), core::real_type(x.dtype()));
  const auto samples = static_cast<double>(length);
  const double fade = std::max(samples / 8, std::min(samples / 2, usual_ramp));
  const Array bins = flattened(spectrum_of(x * ramp(from_an_end / fade), n));
  return stored(slice(is_complex(x.dtype()) ? ifft(bins) : irfft(bins, {n}), {0, length}));
}

// A delay as whole samples in int64, and the rest in float64.
struct Lag {
  Array whole;
  Array fraction;
};

// The band-limited values at every half lag, from the first lag to the last.
Array at_half_lags(const Array& x) {
  constexpr std::int64_t centre = 2 * interpolator_reach;
  const Array taps =
      signal::cached_table(core::Key(function), core::real_type(x.dtype()), x.device(), [&] {
        const Array window = kaiser(2 * centre + 1, 9, {.device = x.device()});
        const Array t = arange(-centre, centre + 1, {float64, x.device()}) / 2;
        return astype(sinc(t) * window, core::real_type(x.dtype()));
      });
  return graph::polyphase(x, taps, 1, {2, 1, centre, 2 * x.shape()[1] - 1});
}

// A few samples match by chance. But the shortest signals have no more than a few.
Array doubt_about(const Array& count, const Array& a, const Array& b) {
  const auto shortest = static_cast<double>(std::min(a.shape()[1], b.shape()[1]));
  const Array few = std::min(6.0, shortest / 6) / count;
  return few * square(few);
}

Lag search(const Array& a, const Array& b, std::int64_t max_lag) {
  // Lags past max_lag are only there to interpolate between the others.
  const std::int64_t first = -std::min(a.shape()[1], max_lag + interpolator_reach);
  const std::int64_t last = std::min(b.shape()[1], max_lag + interpolator_reach);
  const signal::OverlapMatch match = signal::match_overlaps(a, b, {{1, first, last - first + 1}});
  const Array halves = at_half_lags(stored(match.coefficient));
  const Array heights = is_complex(a.dtype()) ? stored(abs(halves)) : halves;

  // The candidates are (rows, lags, 2): each whole lag, and the half lag after it.
  const std::int64_t start = -std::min(a.shape()[1] - 1, max_lag) - first;
  const std::int64_t count = std::min(b.shape()[1] - 1, max_lag) - first - start + 1;
  const auto heights_at = [&](int by) {
    return reshape(slice(heights, {2 * start + by, 2 * (start + count) + by}),
                   {a.shape()[0], count, 2});
  };
  const auto of_lag = [&](const Array& x) {
    return expand_dims(stored(slice(x, {start, start + count})), -1);
  };
  const Array polarity = sign(heights_at(0));
  const Array before = polarity * heights_at(-1);
  const Array height = abs(heights_at(0));
  const Array after = polarity * heights_at(1);

  // A band-pass signal's many crests would be ranked by how near a candidate they happen to lie, so
  // take the crest of the sinusoid through three points. No cosine of it is under 0.
  const Array cosine = maximum((before + after) / (2 * height), 0);
  const Array crest =
      sqrt(square(height) + square(after - before) / (4 * maximum(1 - square(cosine), 1e-4)));
  const Array score =
      signal::evidence(crest, of_lag(match.share), of_lag(doubt_about(match.count, a, b)));
  // Half a period from a match there is an inverted one, which must not win a tie.
  constexpr double inverted_handicap = 0.8;
  const Array is_crest = height > 0 && height >= before && height >= after;
  const Array ranks =
      where(is_crest, where(polarity < 0, inverted_handicap * score, score), height - 2);
  const Array best = expand_dims(argmax(ranks, {.axis = {1, 2}}), -1) + 2 * start;

  const auto at_best = [&](int by) {
    return astype(graph::gather(heights, best + by, 1), float64);
  };
  const Array vertex =
      (at_best(1) - at_best(-1)) / (2 * (2 * at_best(0) - at_best(1) - at_best(-1)));
  return {floor_divide(best, 2) + first,
          stored((best % 2 + where(isfinite(vertex), clip(vertex, -0.5, 0.5), 0)) / 2)};
}

// The samples that a and b share at a whole lag, as (2, rows, samples), and how many they are.
struct Overlap {
  Array samples;
  Array count;
};

Overlap overlap_at(const Array& a, const Array& b, const Array& lag) {
  const Array t = arange(std::min(a.shape()[1], b.shape()[1]), {int64, a.device()});
  return {
      stack({graph::gather(a, t - minimum(lag, 0), 1), graph::gather(b, t + maximum(lag, 0), 1)}),
      minimum(b.shape()[1] - lag, a.shape()[1]) + minimum(lag, 0)};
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
  const Array weights =
      stored(ramp(from_an_end / minimum(astype(count + 1, dtype) / 2, usual_ramp)));
  return spectrum_of(weights * (x - row_sums(weights * x) / row_sums(weights)), n);
}

struct Round {
  Array step;
  Array coefficient;
};

// Newton's step towards the peak of log |r|, where r is the band-limited correlation. Unlike r
// itself, that is concave over a whole lobe.
Round newton_round(const Overlap& overlap, const Array& fraction, Weighting weighting) {
  const Device device = fraction.device();
  const DType dtype = core::real_type(overlap.samples.dtype());
  const bool is_real = !is_complex(overlap.samples.dtype());
  const std::int64_t n = next_fast_len(overlap.samples.shape()[2]);
  Array spectra = tapered_spectra(overlap, fraction, n);
  if (weighting == Weighting::phat) spectra = flattened(spectra);

  const Array k = ops::positions(spectra.shape()[2], device);
  const Array omega = astype(where(2 * k > n, k - n, k), dtype) * (2 * std::numbers::pi / n);
  // Next to the Nyquist frequency, a taper folds bins over, and a delay has no one phase.
  spectra = spectra * ramp((std::numbers::pi - abs(omega)) / (0.2 * std::numbers::pi));
  const Array phase = omega * astype(fraction, dtype);
  const Array cross = stored(spectra[1] * conj(spectra[0]) * make_complex(cos(phase), sin(phase)));
  const auto total = [&](const Array& terms) {
    return signal::at_precision(row_sums(is_real ? real(terms) : terms), float64);
  };
  const Array r = total(cross);
  const Array slope = total(cross * omega * std::complex<double>(0, 1)) / r;
  const Array bend = real(total(cross * square(omega)) / r + square(slope));
  const Array energies = astype(row_sums(squared_magnitude(spectra)), float64);
  return {where(bend > 0, real(slope) / bend, 0), abs(r) / sqrt(energies[0] * energies[1])};
}

// In float64. The coefficient is 0 where the delay is NaN.
struct Candidate {
  Array delay;
  Array coefficient;
  Array count;  // Of the samples that overlap.
};

Candidate refine(const Array& a, const Array& b, const Lag& lag, Weighting weighting,
                 std::int64_t max_lag) {
  const Overlap overlap = overlap_at(a, b, lag.whole);
  const auto allowed = [&](const Array& fraction) {
    return clip(fraction, astype(-max_lag - lag.whole, float64),
                astype(max_lag - lag.whole, float64));
  };
  Array fraction = allowed(lag.fraction);
  Round round = newton_round(overlap, fraction, weighting);
  Array next = stored(allowed(fraction + clip(round.step, -0.5, 0.5)));
  for (int done = 1; done < refining_rounds; ++done) {
    const Round later = newton_round(overlap, next, weighting);
    // The tapers pull each step towards the guess that placed them. A secant measures by how much.
    const Array response = (round.step - later.step) / (next - fraction);
    const Array step = later.step / where(response > 0, clip(response, 0.05, 2), 1);
    fraction = next;
    round = later;
    next = stored(allowed(fraction + clip(step, -1, 1)));
  }
  const Array is_known = round.coefficient > 0 && isfinite(round.coefficient);
  return {where(is_known, lag.whole + next, std::numeric_limits<double>::quiet_NaN()),
          where(is_known, minimum(round.coefficient, 1), 0), astype(overlap.count, float64)};
}

// The delays, stacked on the confidences.
Array measure(const Array& a, const Array& b, Weighting weighting, std::int64_t max_lag) {
  const Candidate plain = refine(a, b, search(a, b, max_lag), weighting, max_lag);
  if (weighting == Weighting::plain) return stack({plain.delay, plain.coefficient});

  // Whitening draws the parts that do not overlap into those that do, which misleads the search in
  // a narrow band. So the plain search's lag is judged too, by the whitened overlap alone.
  const Candidate white =
      refine(a, b, search(whitened(a), whitened(b), max_lag), weighting, max_lag);
  const auto score = [&](const Candidate& one) {
    return signal::evidence(one.coefficient, one.count, doubt_about(one.count, a, b));
  };
  const Array is_plain = score(plain) > score(white);
  return stack({where(is_plain, plain.delay, white.delay),
                where(is_plain, plain.coefficient, white.coefficient)});
}

}  // namespace

DelayEstimate estimate_delay(const Array& a, const Array& b, const EstimateDelayOptions& options) {
  core::check_same_device(function, a, b);
  const int ndim = std::max(a.ndim(), b.ndim());
  const int from_end = core::check_axis(function, ndim, options.axis) - ndim;
  const auto as_rows = [&](const Array& x) {
    if (x.ndim() == 0 ||
        x.shape()[x.ndim() == 1 ? 0 : core::check_axis(function, x, from_end)] == 0) {
      core::fail(function, "shape {} has no samples along axis {}", core::format_shape(x.shape()),
                 options.axis);
    }
    return x.ndim() == 1 ? x : moveaxis(x, from_end, -1);
  };
  const Array a_rows = as_rows(a);
  const Array b_rows = as_rows(b);
  if (options.max_lag && *options.max_lag < 0) {
    core::fail(function, "max_lag is {}, but must not be negative", *options.max_lag);
  }
  const std::int64_t a_length = a_rows.shape().back();
  const std::int64_t length = a_length + b_rows.shape().back();
  const std::int64_t max_lag = std::min(options.max_lag.value_or(length), length);
  const Shape batch =
      core::check_broadcast(function, {a_rows.shape().begin(), a_rows.shape().end() - 1},
                            {b_rows.shape().begin(), b_rows.shape().end() - 1});
  const auto broadcast = [&](const Array& x) {
    Shape shape = batch;
    shape.push_back(x.shape().back());
    return broadcast_to(x, shape);
  };

  // As one array, the two can have their long formula traced only once.
  const Array both = reshape(concatenate({broadcast(a_rows), broadcast(b_rows)}, {-1}),
                             {core::element_count(batch), length});
  const Weighting weighting = options.weighting;
  const Array answers =
      graph::formula_traced_once(core::Key(function, a_length, weighting, max_lag), both, [&] {
        const auto part = [&](const Slice& range) {
          return stored(signal::standardised(slice(both, range), {1},
                                             signal::filter_type(both.dtype(), float32)));
        };
        return measure(part({0, a_length}), part({a_length}), weighting, max_lag);
      });
  return {reshape(answers[0], batch), reshape(answers[1], batch)};
}

}  // namespace cisoid
