#pragma once

#include <functional>

#include "cisoid/array.hpp"
#include "core/cache.hpp"

namespace cisoid::graph {

// The array that `make` gives for this dtype and device, from a bounded cache. `make` runs outside
// any formula. Never write to the result, or hand it to the user.
Array cached_table(core::Key key, DType dtype, Device device, const std::function<Array()>& make);

}  // namespace cisoid::graph
