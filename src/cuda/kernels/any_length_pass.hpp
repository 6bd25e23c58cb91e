// What the host tells one launch of any_length.cuh.
#pragma once

#include "math/numbers.hpp"

namespace cisoid::kernels {

// Divides numbers under 2^26 with one multiplication.
struct SmallDivisor {
  unsigned value;
  unsigned multiplier;
  unsigned shift;

  static constexpr SmallDivisor of(unsigned value) {
    unsigned shift = 26;
    while ((1U << (shift - 26)) < value) ++shift;
    return {value, static_cast<unsigned>((math::UInt64{1} << shift) / value + 1), shift};
  }

  // Divides a count in place, and returns the remainder.
  constexpr unsigned take_remainder(unsigned& count) const {
    const unsigned whole = count;
    count = static_cast<unsigned>(math::UInt64{whole} * multiplier >> shift);
    return whole - count * value;
  }
};

// Each row is cut into lines, and a pass transforms every line.
struct alignas(16) AnyLengthPass {
  static constexpr int most_points = 4096;  // In a block.
  static constexpr int most_stages = 8;

  // Where the points come from, or go.
  struct Side {
    bool is_work;      // The work array, or else the primitive's program.
    bool interleaved;  // Neighbouring threads take neighbouring lines.
    // Point j of a row's line c is at c * line_step + j * point_step in that row.
    unsigned line_step;
    unsigned point_step;
  };

  struct Stage {
    unsigned radix;
    SmallDivisor done;            // lines_per_block times the earlier radices.
    double half_turns_per_point;  // Of its first twiddle, within those.
  };

  SmallDivisor length;  // Of a line.
  SmallDivisor lines_per_block;
  unsigned lines;  // Of all the rows.
  // Lines are numbered row by row, or if rows_are_inner across the rows. This is the inner count.
  SmallDivisor inner;
  bool rows_are_inner;
  // Transforms, multiplies by the filter's spectrum, conjugates and transforms again.
  bool filters;
  Side source;
  Side destination;
  unsigned samples;     // The length of the programs' rows.
  unsigned row_points;  // The same with any padding.
  unsigned work_row_step;
  unsigned work_point_step;
  int stage_count;
  Stage stages[most_stages];
};

}  // namespace cisoid::kernels
