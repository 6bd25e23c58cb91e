// Turning every frequency of a real signal by one angle, with transforms of half its length.
#pragma once

#include <optional>

#include "ops/fft/real.hpp"

namespace cisoid::ops {

// real_from_bins(bins, period, scale), if the formula made the bins as those of an even number of
// real samples times one complex number. With -i, that is the Hilbert transform.
std::optional<Array> shift_phase(const Array& bins, Period period, double scale);

}  // namespace cisoid::ops
