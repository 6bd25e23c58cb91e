// Steps that each work row by row, on the same rows. A back end can take one row through all of
// them while it is in the cache, since no row reads what another writes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backend/all_primitives.hpp"

namespace cisoid::backend {

struct RowGroup {
  // Apart from these, nothing in a step's programs changes from row to row.
  struct Walk {
    int buffer;
    Strides bytes;  // From one row to the next, on each axis of the rows.
  };
  struct Step {
    Primitive primitive;
    std::vector<Walk> walks;
  };
  // A buffer that only these steps use, which the back end provides. Its rows lie in order.
  struct Temporary {
    int buffer;
    std::int64_t bytes;
  };

  // Each program's first axes stand for these, as RowAxis says.
  Shape rows;
  // For each of them, the memory that the steps touch at one position on it.
  Shape row_bytes;
  std::vector<Step> steps;
  std::vector<Temporary> temporaries;
};

// An axis of a group's rows runs along `axis` of a program, `step` points at a time. The axes of
// the rows fill the program's in order, and pass over those of length 1.
struct RowAxis {
  int axis;
  std::int64_t step;
};
std::vector<RowAxis> row_axes_in(const Shape& shape, std::span<const std::int64_t> rows);

// The programs of a primitive that can be cut into rows, along their first `rank` axes.
template <typename AnyProgram>
struct RowPrograms {
  std::vector<AnyProgram*> programs;
  int rank = 0;
};
RowPrograms<const Program> row_programs(const Primitive& primitive);
RowPrograms<Program> row_programs(Primitive& primitive);

}  // namespace cisoid::backend
