// The table of twiddle factors that the host fills and the spectral kernel reads.
//
// A stage of radix R, after stages that multiply to `span`, needs w^r for each r < R and each
// w = exp(-2 pi i k / (span * R)), k < span. The table has one row of `span` entries for each of
// the powers 1, 2, 3, 4, 8, 12, ... under R; every other power is the product of two of those.
#pragma once

namespace cisoid::kernels {

constexpr int twiddle_rows(int radix) { return radix <= 4 ? radix - 1 : 3 + (radix - 1) / 4; }
constexpr int twiddle_power(int row) { return row < 3 ? row + 1 : 4 * (row - 2); }

}  // namespace cisoid::kernels
