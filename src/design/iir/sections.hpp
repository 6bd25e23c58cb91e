#pragma once

#include <string_view>
#include <vector>

#include "cisoid/filter_forms.hpp"
#include "design/iir/polynomial.hpp"

namespace cisoid::design {

// The sections of zpk2sos, without the gain. Errors carry the name of the public `function`.
std::vector<Section> pair_roots(std::string_view function, Factored filter,
                                const SectionOptions& options);

}  // namespace cisoid::design
