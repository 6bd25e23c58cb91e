// All lags are searched in the signals as they are and in levelled versions of them. The clearest
// peak is kept, its crest is checked against its neighbours, and Newton's method refines it.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fft.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/windows.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/nodes.hpp"
#include "measure/delay_fit.hpp"
#include "measure/inputs.hpp"
#include "measure/overlaps.hpp"
#include "measure/verdict.hpp"
#include "ops/axes.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"

namespace cisoid {
namespace {

using namespace signal;

constexpr std::string_view function = "estimate_delay";
constexpr std::int64_t interpolator_reach = 32;  // In lags. It serves up to 0.45 cycles a sample.
// Closer matches tie, and the fullest overlap wins.
constexpr double closest_match = 0.999;
// Between lags, an exact match can seem as low as this, if its band is wide or an end cuts a pulse.
constexpr double lowest_exact = 0.95;
// A strong second or third harmonic puts up to two high crests before the exact one.
constexpr int high_crests = 3;

// The band-limited values at every half lag, from the first lag to the last.
Array at_half_lags(const Array& x) {
  constexpr std::int64_t centre = 2 * interpolator_reach;
  const Array taps = graph::cached_table(
      core::Key(std::string_view("estimate_delay")), core::real_type(x.dtype()), x.device(), [&] {
        const Array window = kaiser(2 * centre + 1, 9, {.device = x.device()});
        const Array t = arange(-centre, centre + 1, {float64, x.device()}) / 2;
        return astype(sinc(t) * window, core::real_type(x.dtype()));
      });
  return graph::polyphase(x, taps, 1, {2, 1, centre, 2 * x.shape()[1] - 1});
}

struct Search {
  Verdict verdict;
  Array envelope;  // Lags that are further from the winner than this are other peaks.
  Array highs;     // The fullest crests that could be exact matches, in that order, or NaN.
  Array closest;   // The lag of the fullest crest over closest_match, or NaN.
  Array repeats;   // Whether such a crest is far from the winner.
};

// For signals of shape (rows, samples) with little mean. `doubt` is as for fisher_z. Crests under
// the winner's own envelope do not count as its rivals: best_crest judges those.
Search search_lags(const Array& a, const Array& b, std::int64_t max_lag, double doubt) {
  // Lags past max_lag are searched too, since a better match there casts doubt on those within.
  const std::int64_t reach = std::max<std::int64_t>(4 * max_lag, 4096);
  const std::int64_t first = -std::min(a.shape()[1], reach);
  const std::int64_t count = std::min(b.shape()[1], reach) - first - 1;
  const OverlapMatch match = match_overlaps(a, b, {{1, first, count + 2}}, doubt > 0);
  const Array halves = at_half_lags(match.coefficient);
  const Array heights = is_complex(a.dtype()) ? graph::stored(abs(halves)) : halves;

  // The candidates are (rows, 2, lags): each inner whole lag, and the half lag after it.
  const auto heights_at = [&](int by) {
    const Array run = slice(heights, {2 + by, 2 * count + 2 + by});
    return swapaxes(reshape(run, {a.shape()[0], count, 2}), 1, 2);
  };
  const auto flat = [&](const Array& x) {
    return reshape(graph::stored(x), {x.shape()[0], 2 * count});
  };
  const auto of_lag = [&](const Array& x) { return expand_dims(slice(x, {1, -1}), 1); };
  const Array polarity = sign(heights_at(0));
  const Array before = polarity * heights_at(-1);
  const Array height = abs(heights_at(0));
  const Array after = polarity * heights_at(1);

  // A band-pass signal's many crests would be ranked by how near a candidate they happen to lie, so
  // take the crest of the sinusoid through three points. No cosine of it is under 0.
  const Array cosine = maximum((before + after) / (2 * height), 0);
  const Array crest =
      sqrt(square(height) + square(after - before) / (4 * maximum(1 - square(cosine), 1e-4)));
  const Array is_crest = height > 0 && height >= before && height >= after;
  // Half a period from a match there is an inverted one, which must not win a tie.
  const Array z = fisher_z(minimum(crest, closest_match), of_lag(match.count), doubt) *
                  (0.975 + 0.025 * polarity);
  constexpr double last_place = -1e4;  // What is no crest ranks after all that are.
  const Array merit = (z - of_lag(match.chance)) * of_lag(match.weight);
  const Array scores = flat(where(is_crest, merit, last_place + height));
  const Array wholes = ops::positions(count, a.device()) + first + 1;
  const Array half_lags = ravel(2 * wholes + expand_dims(ops::positions(2, a.device()), 1));
  const Array is_allowed = abs(half_lags) <= 2 * std::min(max_lag, reach) + 1;
  const Array best = argmax(where(is_allowed, scores, 2 * last_place), {1, true});

  const auto height_at = [=](const Array& lag) {
    return astype(graph::gather(heights, astype(rint(2 * (lag - first)), int64), 1), float64);
  };
  const auto lag_of = [&](const Array& index) {
    const Array lag = index % count + first + 1 + astype(floor_divide(index, count), float64) / 2;
    return lag + vertex(height_at(lag - 0.5), height_at(lag), height_at(lag + 0.5)) / 2;
  };
  const Array lag = graph::stored(lag_of(best));
  const Array peak = height_at(lag);

  const auto shortest = static_cast<double>(std::min(a.shape()[1], b.shape()[1]));
  const double widest = std::max(std::min(shortest / 16, static_cast<double>(max_lag) / 2), 1.0);
  const Array envelope = minimum(2 + 1.5 * match.extent / square(peak), widest);
  const auto in_halves = [&](const Array& x) { return astype(rint(2 * x), half_lags.dtype()); };
  const Array is_far = abs(half_lags - in_halves(lag)) > in_halves(envelope);
  const ReduceOptions in_rows = {.axis = 1, .keepdims = true};
  const Array score = graph::gather(scores, best, 1);
  const Array freedom = graph::gather(match.freedom, best % count + 1, 1);
  const Array top = score + graph::gather(match.chance, best % count + 1, 1);
  const Array error = standard_error(top, freedom);
  Array margin = maximum(score - max(where(is_allowed && is_far, scores, 0), in_rows), 0) / error;
  if (max_lag < std::max(a.shape()[1], b.shape()[1])) {
    margin = margin * clip(1 - (max(scores, in_rows) - score) / (2 * error), 0, 1);
  }

  const Array is_match =
      is_crest && polarity > 0 && of_lag(match.count) >= std::min(shortest / 2, 128.0);
  const Array matches = where(is_allowed, flat(where(is_match, crest, 0)), 0);
  // Crests rank by the samples that their overlap lacks of the fullest, and then by their lag.
  const std::int64_t excess = b.shape()[1] - a.shape()[1];
  const Array place = (half_lags + flat(vertex(before, height, after))) / 2;
  const Array lack = abs(
      place - clip(place, std::min<std::int64_t>(excess, 0), std::max<std::int64_t>(excess, 0)));
  const Array rank = where(lack > 0, lack + std::abs(excess), abs(place));
  const auto fullest_over = [&](double least, int wanted) {
    Array is_left = matches > least;
    std::vector<Array> indices;
    for (int k = 0; k < wanted; ++k) {
      indices.push_back(argmin(where(is_left, rank, infinity), {1, true}));
      is_left = is_left && arange(2 * count, {int64, a.device()}) != indices.back();
    }
    const Array index = graph::stored(concatenate(indices, {1}));
    return graph::stored(
        where(graph::gather(matches, index, 1) > least, lag_of(index), not_a_number));
  };
  // Limiting loses most, so a version that is sure without it is the one to measure in.
  const Array evidence =
      where(margin > 2 && doubt == 0, infinity, freedom * square(maximum(top, 0)));
  return {{lag, margin, evidence, [=](const Array& x) { return abs(height_at(x)); }},
          envelope,
          fullest_over(lowest_exact, high_crests),
          fullest_over(closest_match, 1),
          max(where(is_far, matches, 0), in_rows) > closest_match};
}

struct ExactMatch {
  Array lag;      // Of the fullest, or NaN.
  Array is_tied;  // Whether the winner is exact, and so is another peak.
};

// Interpolated heights cannot tell which crests are exact matches, so fits do. With a little noise
// none is, and the closest stands in.
ExactMatch exact_match(const DelayProblem& problem, const Search& search, const Array& winner) {
  const Array lags = graph::stored(concatenate({search.highs, winner}, {1}));
  const Array is_exact = graph::stored(!isnan(lags) && fits_exactly(problem, lags));
  const ReduceOptions in_rows = {.axis = 1, .keepdims = true};
  const Array fullest = graph::gather(lags, argmax(where(is_exact, 1, 0), {1, true}), 1);
  return {where(any(is_exact, in_rows), fullest, search.closest),
          slice(is_exact, {-1}) && any(is_exact && abs(lags - winner) > search.envelope, in_rows)};
}

struct Version {
  Array a;
  Array b;
  double doubt = 0;
  double most_claim = swayable_margin;
  double most_margin = infinity;
};

Array phase_only(const Array& x) {
  const Array bins = flattened(fft(x, {next_fast_len(x.shape()[1], {.real = true})}));
  return graph::stored(
      slice(is_complex(x.dtype()) ? ifft(bins) : real(ifft(bins)), {0, x.shape()[1]}));
}

// The signals as they are, and then, unless the weighting is plain, ever more levelled.
std::vector<Version> versions_of(const Array& a, const Array& b, Weighting weighting) {
  constexpr std::int64_t least_taps = 8;
  constexpr std::int64_t most_taps = 4096;  // Enough to part the harmonics of mains hum at 48 kHz.
  constexpr std::int64_t loudness_span = 9;
  const std::uint64_t quarter = std::min({a.shape()[1] / 4, b.shape()[1] / 4, most_taps});
  const auto taps = static_cast<std::int64_t>(std::bit_floor(quarter));
  std::vector<Version> versions = {{a, b}};
  const auto add = [&](int from, double doubt, double most_claim, const auto& step) {
    versions.push_back({step(versions[from].a), step(versions[from].b), doubt, most_claim});
  };
  if (weighting == Weighting::plain || taps < least_taps) return versions;
  // A pulse or a narrow band outlasts the first step, but hum and drift do not. The second removes
  // clicks, and the steps that the first made clicks of. The third brings up weak bands.
  const auto limit = [](const Array& x) { return limited(x, 1, loudness_span); };
  add(0, 0, swayable_margin + 0.1, [&](const Array& x) { return whitened(x, {taps}, 30); });
  add(1, levelled_doubt, infinity, limit);
  if (taps / 4 < least_taps) return versions;
  add(2, levelled_doubt, infinity, [&](auto& x) { return limit(whitened(x, {taps / 4}, 1)); });
  // The phase transform sees best through reverberation, but it marks the ends, so proves nothing.
  add(2, levelled_doubt, 2, phase_only);
  versions.back().most_margin = 0;
  return versions;
}

// Each row of the version that it names, at the length of the first.
DelayProblem problem_in(const std::vector<Version>& versions, const Array& chosen,
                        DelayProblem problem) {
  for (std::size_t k = 1; k < versions.size(); ++k) {
    const Array is_chosen = chosen == static_cast<int>(k);
    const auto pick = [&](const Array& x, const Array& others) {
      return where(is_chosen, excerpt(x, {{1, 0, others.shape()[1]}}), others);
    };
    problem = {pick(versions[k].a, problem.a), pick(versions[k].b, problem.b),
               where(is_chosen, problem.a.shape()[1] - versions[k].a.shape()[1], problem.unused),
               problem.max_lag};
  }
  return {graph::stored(problem.a), graph::stored(problem.b), problem.unused, problem.max_lag};
}

struct Wanted {
  std::int64_t max_lag;
  Weighting weighting;
};

// The delays and the confidences.
std::vector<Array> measure(const Array& a, const Array& b, std::int64_t max_lag,
                           Weighting weighting) {
  const std::vector<Version> versions = versions_of(a, b, weighting);
  const Search raw = search_lags(a, b, max_lag, 0);
  std::vector<Verdict> verdicts;
  for (const auto& [x, y, doubt, most_claim, most_margin] : versions) {
    Verdict v = verdicts.empty() ? raw.verdict : search_lags(x, y, max_lag, doubt).verdict;
    // A click or a step in both is at lag 0, so there a version that one could sway claims less.
    v.claim = minimum(v.margin, where(abs(v.lag) < 0.5 && most_claim < infinity, 0.7, most_claim));
    v.margin = minimum(v.margin, most_margin);
    verdicts.push_back(v);
  }
  auto [version, lag, margin] = decide(verdicts);
  const DelayProblem unweighted = {a, b, zeros({a.shape()[0], 1}, {int64, a.device()}), max_lag};
  // Where no peak stands out, as in a tone or a few samples, the fullest exact match will serve.
  const ExactMatch exact = exact_match(unweighted, raw, lag);
  margin = where(exact.is_tied, 0, margin);
  version = where(margin > 2 || isnan(exact.lag), version, 0);
  lag = where(margin > 2 || isnan(exact.lag), lag, exact.lag);
  // Limiting gives a ring-down a knee, which must not single out one of its periods.
  const Array repeats = raw.repeats && raw.verdict.coefficient_at(lag) > 0.98;
  if (verdicts.size() > 1) margin = where(repeats, minimum(margin, verdicts[1].margin), margin);

  const DelayProblem problem = problem_in(versions, version, unweighted);
  const auto [crest, lead] =
      is_complex(a.dtype()) ? std::pair(lag, margin) : best_crest(problem, lag);
  DelayFit fit = refine_delay(problem, crest, false);
  if (weighting != Weighting::plain) {
    // Levelling costs a little exactness, which signals that did not need it get back.
    const bool is_phat = weighting == Weighting::phat;
    const DelayFit last = refine_delay(unweighted, fit.delay, is_phat);
    const Array is_same = last.coefficient >= fit.coefficient && abs(last.delay - fit.delay) < 0.02;
    fit.delay = is_phat ? last.delay : where(is_same, last.delay, fit.delay);
  }
  const Array is_known = fit.coefficient > 0;
  return {where(is_known, fit.delay, not_a_number),
          where(is_known, confidence_of(minimum(margin, lead)), 0)};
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
  const std::int64_t length = a_rows.shape().back() + b_rows.shape().back();
  const std::int64_t max_lag = std::min(options.max_lag.value_or(length), length);
  const Shape batch =
      core::check_broadcast(function, {a_rows.shape().begin(), a_rows.shape().end() - 1},
                            {b_rows.shape().begin(), b_rows.shape().end() - 1});
  const auto broadcast = [&](const Array& x) {
    Shape shape = batch;
    shape.push_back(x.shape().back());
    return broadcast_to(x, shape);
  };

  const auto body = [](const Wanted& wanted, const Array& first, const Array& second) {
    const DType common = ops::value_preserving_type(first.dtype(), second.dtype());
    const auto ready = [&](const Array& x) {
      const Array rows = reshape(x, {x.size() / x.shape().back(), x.shape().back()});
      return graph::stored(
          standardised(ops::as_type(rows, common), {1}, filter_type(common, float32)));
    };
    return measure(ready(first), ready(second), wanted.max_lag, wanted.weighting);
  };
  const std::vector<Array> answers = graph::prepared(body, Wanted{max_lag, options.weighting},
                                                     broadcast(a_rows), broadcast(b_rows));
  return {reshape(answers[0], batch), reshape(answers[1], batch)};
}

}  // namespace cisoid
