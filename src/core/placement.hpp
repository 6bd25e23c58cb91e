#pragma once

#include "cisoid/device.hpp"

namespace cisoid::core {

// Where a result goes if its inputs are read on the host, and so may be anywhere: the first GPU.
inline Device result_device(Device a, Device b) { return a.is_cuda() ? a : b; }

}  // namespace cisoid::core
