// What the host tells one launch of any_length.cuh.
#pragma once

#include "cuda/kernels/divisor.hpp"

namespace cisoid::kernels {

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
    Divisor done;  // lines_per_block times the earlier radices.
    unsigned radix;
    double half_turns_per_point;  // Of its first twiddle, within those.
  };

  Divisor length;  // Of a line.
  Divisor lines_per_block;
  // Lines are numbered row by row, or if rows_are_inner across the rows. This is the inner count.
  Divisor inner;
  unsigned lines;  // Of all the rows.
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
