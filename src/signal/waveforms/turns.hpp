#pragma once

#include <numbers>

#include "cisoid/elementwise.hpp"

namespace cisoid::signal {

inline constexpr double full_turn = 2 * std::numbers::pi;

// A phase in turns as an angle from -pi to pi. Whole turns are dropped first, which is exact.
inline Array angle_of_turns(const Array& turns) { return (turns - rint(turns)) * full_turn; }

}  // namespace cisoid::signal
