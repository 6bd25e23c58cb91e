// A reduction that is a small 2-D filter, through kernels/window_sum.cuh.
#pragma once

#include "backend/window_sum.hpp"
#include "cuda/primitives.hpp"

namespace cisoid::cuda {

// Null unless it sums samples in a sliding window times weights that do not slide, and suits that
// kernel.
Prepared prepare_window_sum(Memory& memory, const backend::Reduce& reduce);

// Backend::sums_windows.
bool suits_window_sum(const backend::WindowSum& sum);

}  // namespace cisoid::cuda
