// The second step of estimate_delay: fits to the cross-spectrum of the overlap at a few lags.
// Call these in a formula.
#pragma once

#include <cstdint>

#include "cisoid/measure.hpp"
#include "signal/measure/delay_search.hpp"

namespace cisoid::signal {

// Standardised signals, as (rows, samples), and the largest delay of either sign.
struct DelayProblem {
  Array a;
  Array b;
  std::int64_t max_lag;
};

// Each is (rows, candidates), in float64.
struct DelayFits {
  Array delay;
  Array coefficient;  // From 0 to 1, and 0 where the overlap is constant or not finite.
  Array count;        // Of the samples that overlap.
};

struct DelayPreview {
  DelayFits fits;
  // For real signals, whose correlation is a carrier under an envelope: the crest or trough at the
  // delay is number 0, and the envelope peaks at this number.
  Array envelope_peak;
  Array crest_spacing;  // In samples.
};

// The nearest lags that are allowed. NaN becomes 0.
Lags lags_at(const DelayProblem& problem, const Array& delay);

// One step from each lag, and the coefficient that it should reach. That is enough to rank them.
DelayPreview preview_delays(const DelayProblem& problem, const Lags& lags);

// Newton's method from each lag.
DelayFits refine_delays(const DelayProblem& problem, const Lags& lags, Weighting weighting);

// Rows with the flat spectrum of the phase transform.
Array whitened(const Array& x);

}  // namespace cisoid::signal
