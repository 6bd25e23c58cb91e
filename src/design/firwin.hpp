// The window method, on the host in double precision.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cisoid/windows.hpp"

namespace cisoid::design {

// As scipy.signal.firwin, with checked cutoffs that rise from 0 to 1, which is Nyquist. Refuses a
// bad length under the name of the public `function`.
std::vector<double> firwin(std::string_view function, std::int64_t numtaps,
                           const std::vector<double>& cutoffs, const Window& window,
                           bool pass_zero = true, bool scale = true);

}  // namespace cisoid::design
