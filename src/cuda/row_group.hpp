#pragma once

#include "backend/backend.hpp"
#include "cuda/kernel.hpp"

namespace cisoid::cuda {

// As in backend::Backend.
bool takes(const Gpu& gpu, const backend::RowGroup& group);
Prepared prepare_group(Memory& memory, const backend::RowGroup& group);

}  // namespace cisoid::cuda
