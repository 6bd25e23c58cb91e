// The table of twiddle factors that the host fills and the spectral kernel reads.
//
// A stage of radix R, after stages that multiply to `done`, needs w^r for each r < R and each
// w = exp(-2 pi i k / (done * R)), k < done. The table has one row of `done` entries for each of
// the powers 1, 2, 3, 4, 8 and 12 under R; every other power is the product of two of those.
#pragma once

namespace cisoid::kernels {

constexpr int stage_radix(int length, int done) { return length / done < 16 ? length / done : 16; }

constexpr int twiddle_rows(int radix) { return radix <= 4 ? radix - 1 : 2 + radix / 4; }
constexpr int twiddle_power(int row) { return row < 3 ? row + 1 : 4 * (row - 2); }

// The first stage, where done is 1, has no factors.
constexpr int twiddle_start(int length, int done) {
  int start = 0;
  for (int earlier = 16; earlier < done; earlier *= 16)
    start += twiddle_rows(stage_radix(length, earlier)) * earlier;
  return start;
}

}  // namespace cisoid::kernels
