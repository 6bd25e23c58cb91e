// When filter_sums.cuh adds terms in groups. The host must know, since it takes twice the
// registers.
#pragma once

namespace cisoid::kernels {

inline constexpr int terms_in_group = 48;

constexpr bool is_long_sum(long long terms) { return terms > 2 * terms_in_group; }

}  // namespace cisoid::kernels
