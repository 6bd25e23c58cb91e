// Reducers that walk down a block's rows with a column in each vector lane.
#pragma once

#include "cpu/kernels.hpp"

namespace cisoid::cpu {

// Both are null for what only the portable kernels do, and otherwise give the same bits as those.

// For a minimum or a maximum. Positions must grow from row to row.
PushKernel extreme_push_kernel(backend::Reduction reduction, DType dtype);

// For sums that lie side by side, so that the walk's row_stride is 1.
ScanKernel adjacent_scan_kernel(DType dtype, bool is_naive);

}  // namespace cisoid::cpu
