// The second step of estimate_delay: fits to the cross-spectrum of the overlap at a few lags.
// Call these in a formula.
#pragma once

#include <cstdint>
#include <utility>

#include "cisoid/array.hpp"

namespace cisoid::signal {

// Signals as (rows, samples), and the largest delay of either sign.
struct DelayProblem {
  Array a;
  Array b;
  Array unused;  // (rows, 1) in int64: the samples at the end of both that are to be ignored.
  std::int64_t max_lag;
};

// The correlation of real signals is a carrier under an envelope, and in a narrow band it has many
// crests of nearly one height. This gives the best of those near `delay`, and its lead over the
// others in standard errors. Each of these is (rows, 1), in float64.
std::pair<Array, Array> best_crest(const DelayProblem& problem, const Array& delay);

// Whether the signals match exactly, as far as a fit can tell, within a tenth of a sample of each
// of `delays`, which are (rows, candidates).
Array fits_exactly(const DelayProblem& problem, const Array& delays);

struct DelayFit {
  Array delay;
  Array coefficient;  // From 0 to 1, and 0 where the overlap is constant or not finite.
};

// Newton's method from `delay`, with every frequency counted alike if `is_phat`.
DelayFit refine_delay(const DelayProblem& problem, const Array& delay, bool is_phat);

}  // namespace cisoid::signal
