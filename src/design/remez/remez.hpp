// Parks and McClellan's equiripple filters, on the host.
#pragma once

#include <cstdint>
#include <vector>

#include "cisoid/filter_design.hpp"
#include "design/firls.hpp"

namespace cisoid::design {

// Time grows as the square of the length.
inline constexpr std::int64_t max_remez_taps = 32769;
// Of numtaps times grid_density, which is about twice the points of the grid.
inline constexpr std::int64_t max_remez_grid = std::int64_t{1} << 24;

// For checked arguments. A band's start_amplitude is its gain, or a differentiator's slope.
std::vector<double> remez(std::int64_t numtaps, const std::vector<Band>& bands,
                          const RemezOptions& options);

}  // namespace cisoid::design
