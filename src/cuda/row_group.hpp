#pragma once

#include "backend/planning.hpp"
#include "cuda/kernel.hpp"

namespace cisoid::cuda {

// As in backend::Planning.
bool takes(const Gpu& gpu, const backend::RowGroup& group);
Prepared prepare_group(Memory& memory, const backend::RowGroup& group);

}  // namespace cisoid::cuda
