// The pass over the columns of a split, as one launch of kernels/real_columns.cuh.
#pragma once

#include "backend/spectral.hpp"
#include "cuda/primitives.hpp"

namespace cisoid::cuda {

// Null unless the pass can run at half its length. Its row axes are sorted, and `column_axis`
// counts the columns of one matrix.
Prepared prepare_real_columns(Memory& memory, const backend::Spectral& pass, int column_axis);

}  // namespace cisoid::cuda
