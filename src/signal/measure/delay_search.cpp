#include "signal/measure/delay_search.hpp"

#include <algorithm>
#include <vector>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "cisoid/windows.hpp"
#include "core/dtypes.hpp"
#include "graph/nodes.hpp"
#include "signal/measure/inputs.hpp"
#include "signal/measure/overlaps.hpp"
#include "signal/tables.hpp"

namespace cisoid::signal {
namespace {

constexpr std::int64_t interpolator_reach = 32;  // In lags. It serves up to 0.45 cycles a sample.
constexpr double least_rival_share = 1.0 / 16;
constexpr double close_coefficient = 0.99;  // What the search may make of an exact match.

// The band-limited values at every half lag, from the first lag to the last.
Array at_half_lags(const Array& x) {
  constexpr std::int64_t centre = 2 * interpolator_reach;
  const Array taps = cached_table(
      core::Key(std::string_view("estimate_delay")), core::real_type(x.dtype()), x.device(), [&] {
        const Array window = kaiser(2 * centre + 1, 9, {.device = x.device()});
        const Array t = arange(-centre, centre + 1, {float64, x.device()}) / 2;
        return astype(sinc(t) * window, core::real_type(x.dtype()));
      });
  return graph::polyphase(x, taps, 1, {2, 1, centre, 2 * x.shape()[1] - 1});
}

// Where each row's highest values are, highest first. It is -1 once no positive one is left.
Array highest_places(const Array& x, int count) {
  const Array values = stored(x);
  std::vector<Array> places;
  Array left = values;
  for (int k = 0; k < count; ++k) {
    const Array place = expand_dims(argmax(left, {-1}), -1);
    const Array value = graph::gather(values, place, 1);
    places.push_back(where(value > 0, place, -1));
    left = where(values < value, values, 0);
  }
  return concatenate(places, {1});
}

}  // namespace

// A few samples match by chance. But the shortest signals have no more than a few.
Array doubt_about(const Array& count, const Array& a, const Array& b) {
  const auto shortest = static_cast<double>(std::min(a.shape()[1], b.shape()[1]));
  const Array few = std::min(6.0, shortest / 6) / count;
  return few * square(few);
}

Lags search_lags(const Array& a, const Array& b, std::int64_t max_lag, int rivals) {
  // Lags past max_lag are only there to interpolate between the others.
  const std::int64_t first = -std::min(a.shape()[1], max_lag + interpolator_reach);
  const std::int64_t last = std::min(b.shape()[1], max_lag + interpolator_reach);
  const OverlapMatch match = match_overlaps(a, b, {{1, first, last - first + 1}});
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
  const Array share = of_lag(match.share);
  const Array doubt = of_lag(doubt_about(match.count, a, b));
  const Array score = evidence(crest, share, doubt);
  // Half a period from a match there is an inverted one, which must not win a tie.
  constexpr double inverted_handicap = 0.8;
  const Array is_crest = height > 0 && height >= before && height >= after;
  const Array ranks =
      where(is_crest, where(polarity < 0, inverted_handicap * score, score), height - 2);
  std::vector<Array> places = {expand_dims(argmax(ranks, {.axis = {1, 2}}), -1)};
  if (rivals > 0) {
    const Array half_lags = reshape(arange(2 * count, {int64, a.device()}), {count, 2});
    const Array distance = abs(half_lags + 2 * (start + first));
    const Array closeness = where(is_crest && share >= least_rival_share, crest - doubt, 0);
    const Array is_close = polarity > 0 && closeness > close_coefficient;
    places.push_back(
        expand_dims(argmin(where(is_close, distance, distance + 2 * count), {.axis = {1, 2}}), -1));
    const Array highest = highest_places(reshape(closeness, {a.shape()[0], 2 * count}), rivals);
    places.push_back(where(highest < 0, places.front(), highest));
  }
  const Array best = concatenate(places, {1}) + 2 * start;

  const auto at_best = [&](int by) {
    return astype(graph::gather(heights, best + by, 1), float64);
  };
  const Array vertex =
      (at_best(1) - at_best(-1)) / (2 * (2 * at_best(0) - at_best(1) - at_best(-1)));
  return {floor_divide(best, 2) + first,
          stored((best % 2 + where(isfinite(vertex), clip(vertex, -0.5, 0.5), 0)) / 2)};
}

}  // namespace cisoid::signal
