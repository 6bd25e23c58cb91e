#pragma once

#include "cisoid/array.hpp"

namespace cisoid::signal {

// The median of float32 or float64 values along an axis, which is not empty and is kept with length
// 1. A row with a NaN gives NaN. Call it inside a formula.
Array median(const Array& x, int axis);

}  // namespace cisoid::signal
