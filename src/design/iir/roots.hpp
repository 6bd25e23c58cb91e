#pragma once

#include <string_view>

#include "design/iir/polynomial.hpp"

namespace cisoid::design {

// The highest degree whose roots are sought. At worst, time grows as its cube.
inline constexpr std::size_t max_root_degree = 2048;

// The roots of a polynomial, whose leading zeros are ignored. Those of a real one are real or in
// exact conjugate pairs. Errors carry the name of the public `function`.
Numbers find_roots(std::string_view function, const Numbers& polynomial);

}  // namespace cisoid::design
