// A spectral primitive as one launch of kernels/spectral.cuh.
#pragma once

#include "backend/spectral.hpp"
#include "cuda/primitives.hpp"
#include "cuda/spectral/geometry.hpp"

namespace cisoid::cuda {

// Makes the rows the columns of a longer transform: a kernel multiplies them by its twiddles, after
// its own transform or before it.
struct ColumnTwiddles {
  int column_axis;
  bool after;
};

struct BlockPlan {
  Geometry geometry;
  std::optional<ColumnTwiddles> twiddles = std::nullopt;
  bool is_halved = false;  // The primitive is one that `halved` gave.
};

// A fold's store must have an element for each row.
Prepared prepare_block(Memory& memory, backend::Spectral spectral, BlockPlan plan);

}  // namespace cisoid::cuda
