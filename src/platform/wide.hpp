// Numbers that are wider than standard C++ promises.
#pragma once

#include <limits>

namespace cisoid::platform {

// For tables and designs that are rounded once, to double.
using Extended = long double;
static_assert(std::numeric_limits<Extended>::digits >= 64, "a port needs a wider type here");

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

}  // namespace cisoid::platform
