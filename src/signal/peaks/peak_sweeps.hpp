// The measures of peaks that are sequential: each step depends on the one before, for up to as many
// steps as there are samples. No primitive does that, so they run on the host.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cisoid::signal {

using Positions = std::vector<std::int64_t>;
using Samples = std::span<const double>;

// Whether each peak survives, when from the highest down each survivor removes the peaks that are
// under `distance` away. Of two equal ones, the later goes first. Peaks ascend, here and below.
std::vector<bool> keep_apart(const Positions& peaks, Samples heights, double distance);

enum class Side { left, right };

// On one side of each peak, the nearest of the lowest samples that lie within `reach` and before
// any higher sample or NaN.
Positions find_bases(Samples x, const Positions& peaks, Side side, std::int64_t reach);

// On one side of each peak, where the straight lines through x first come down to its level; or
// its base, if that is nearer.
std::vector<double> find_crossings(Samples x, const Positions& peaks, Side side, Samples levels,
                                   const Positions& bases);

}  // namespace cisoid::signal
