// Discrete prolate spheroidal sequences, on the host.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cisoid/windows.hpp"

namespace cisoid::design {

struct Slepians {
  std::vector<double> values;  // One sequence after another.
  std::vector<double> ratios;
};

// Refuses an NW that a window of this length cannot have.
void check_bandwidth(std::string_view function, std::int64_t length, double half_bandwidth);

// The first `count` sequences, in time that is linear in their total size.
Slepians dpss(std::string_view function, std::int64_t length, double half_bandwidth,
              std::int64_t count, bool symmetric, DpssNorm norm);

}  // namespace cisoid::design
