// A search over all lags names a few candidates. Their tapered overlaps, which show far smaller
// mismatches than the search can, decide among them, and Newton's method refines the winner.
#include <algorithm>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/nodes.hpp"
#include "graph/recipe.hpp"
#include "signal/measure/delay_fit.hpp"
#include "signal/measure/delay_search.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/overlaps.hpp"
#include "signal/operands.hpp"

namespace cisoid {
namespace {

using signal::DelayFits;
using signal::DelayPreview;
using signal::DelayProblem;
using signal::Lags;
using signal::stored;

constexpr std::string_view function = "estimate_delay";
constexpr int rivals = 2;
constexpr double least_mismatch = 1e-6;  // Closer fits count as exact, and alike.

// Which of each row's candidates wins, as (rows, 1). The favourite does, unless another fits
// several times as closely. So noise and rounding do not decide among the periods of a periodic
// signal.
Array winner(const DelayProblem& problem, const DelayFits& fits, const Array& favourite) {
  constexpr double margin = 8;
  const Array mismatch = 1 + least_mismatch - fits.coefficient;
  // The less of the favourite's overlap another has, the closer a fit chance can give it.
  const Array share = minimum(fits.count / graph::gather(fits.count, favourite, 1), 1);
  const Array doubt = (1 - share) * signal::doubt_about(fits.count, problem.a, problem.b);
  const Array as_rival = margin * (mismatch + doubt) / (share * square(share));
  const Array index = arange(fits.delay.shape()[1], {int64, favourite.device()});
  return expand_dims(argmin(where(index == favourite, mismatch, as_rival), {-1}), -1);
}

Array candidate(const Array& x, std::int64_t k) { return slice(x, {k, k + 1}); }

DelayFits plain_fit(const DelayProblem& problem) {
  DelayPreview preview =
      preview_delays(problem, signal::search_lags(problem.a, problem.b, problem.max_lag, rivals));
  // A periodic signal matches exactly at many lags, and then the nearest is the one to beat. But
  // where one signal is shorter, a nearer lag may match only because little overlaps.
  const Array distance = abs(preview.fits.delay);
  const Array& count = preview.fits.count;
  const Array prefers_nearest = candidate(preview.fits.coefficient, 1) > 1 - least_mismatch &&
                                candidate(distance, 1) < candidate(distance, 0) &&
                                2 * candidate(count, 1) >= candidate(count, 0);
  Array best = winner(problem, preview.fits, astype(prefers_nearest, int64));
  const auto of_best = [&](const Array& x) { return graph::gather(x, best, 1); };

  if (!is_complex(problem.a.dtype())) {
    // In a narrow band the search can be some crests off. So the three crests or troughs around the
    // envelope's peak challenge the winner. As many candidates as before need no new kernels.
    const Array index = arange(distance.shape()[1], {float64, best.device()});
    const Array peak = of_best(preview.envelope_peak);
    const Array crests = sign(peak) * (maximum(rint(abs(peak)), 1) + index - 2);
    const Array hops = where(index == 0, 0, crests * of_best(preview.crest_spacing));
    preview = preview_delays(problem, lags_at(problem, of_best(preview.fits.delay) + hops));
    best = winner(problem, preview.fits, zeros(best.shape(), {int64, best.device()}));
  }
  return refine_delays(problem, lags_at(problem, of_best(preview.fits.delay)), Weighting::plain);
}

// Whitening draws the parts that do not overlap into those that do, which misleads the search in a
// narrow band. So the plain delay is a candidate too, and the whitened overlaps decide. It is
// refined first, since the tapers of a whitened smooth signal hold Newton's method near its start.
DelayFits whitened_fit(const DelayProblem& problem) {
  const Lags white = signal::search_lags(signal::whitened(problem.a), signal::whitened(problem.b),
                                         problem.max_lag, 0);
  const Array delays = concatenate({plain_fit(problem).delay, white.whole + white.fraction}, {1});
  const DelayFits fits = refine_delays(problem, lags_at(problem, delays), Weighting::phat);
  const Array scores = signal::evidence(fits.coefficient, fits.count,
                                        signal::doubt_about(fits.count, problem.a, problem.b));
  // Only the plain delay is sure to be a periodic signal's smallest.
  const Array prefers_white =
      candidate(scores, 1) >= candidate(scores, 0) && candidate(fits.coefficient, 0) < 0.9999;
  const Array best = winner(problem, fits, astype(prefers_white, int64));
  const auto of_best = [&](const Array& x) { return graph::gather(x, best, 1); };
  return {of_best(fits.delay), of_best(fits.coefficient), of_best(fits.count)};
}

// The delays, stacked on the confidences.
Array measure(const DelayProblem& problem, Weighting weighting) {
  const DelayFits fit = weighting == Weighting::plain ? plain_fit(problem) : whitened_fit(problem);
  return stack({where(fit.coefficient > 0, fit.delay, std::numeric_limits<double>::quiet_NaN()),
                fit.coefficient});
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
  if (options.max_lag.value_or(0) < 0) {
    core::fail(function, "max_lag is {}, but must not be negative", options.max_lag.value());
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
        return measure({part({0, a_length}), part({a_length}), max_lag}, weighting);
      });
  return {reshape(answers[0], batch), reshape(answers[1], batch)};
}

}  // namespace cisoid
