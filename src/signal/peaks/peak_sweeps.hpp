// The measures of peaks that are sequential: each step depends on the one before, for up to as many
// steps as there are samples. No primitive does that, so they run on the host.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cisoid::signal {

using Positions = std::vector<std::int64_t>;
using Samples = std::span<const double>;

// Whether each peak survives, when from the highest down each survivor removes the peaks that are
// under `distance` away. Of two equal ones, the later goes first. The peaks ascend.
std::vector<bool> keep_apart(const Positions& peaks, Samples heights, double distance);

struct Prominences {
  std::vector<double> heights;
  Positions left;
  Positions right;
};

// On each side, the base is the nearest of the lowest samples that lie within a window of `wlen`
// and before any higher sample or NaN. The peaks may be any positions in x, here and below.
Prominences measure_prominences(Samples x, const Positions& peaks, std::optional<double> wlen);

struct Widths {
  std::vector<double> widths;
  std::vector<double> levels;
  std::vector<double> left;
  std::vector<double> right;
};

// On each side, a width ends where the straight lines through x first come down to its level; or at
// the base, if that is nearer. Each peak lies between its bases.
Widths measure_widths(Samples x, const Positions& peaks, const Prominences& prominences,
                      double rel_height);

}  // namespace cisoid::signal
