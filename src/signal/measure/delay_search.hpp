// The first step of estimate_delay: a search over all lags. Call these in a formula.
#pragma once

#include <cstdint>

#include "cisoid/array.hpp"

namespace cisoid::signal {

// Delays for each row, as (rows, candidates): whole samples in int64, and the rest in float64.
struct Lags {
  Array whole;
  Array fraction;
};

// For standardised signals of shape (rows, samples). The first candidate has the most evidence. If
// there are to be rivals, the second is the close match nearest to lag 0. The rivals follow: they
// have the highest coefficients, with little regard to how much overlaps.
Lags search_lags(const Array& a, const Array& b, std::int64_t max_lag, int rivals);

// The mismatch, or 1 less the coefficient, that an overlap of `count` samples may reach by chance.
Array doubt_about(const Array& count, const Array& a, const Array& b);

}  // namespace cisoid::signal
