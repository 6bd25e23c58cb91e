// Each chooses a kernel and its geometry for a primitive, and compiles it.
#pragma once

#include "cuda/kernel.hpp"

namespace cisoid::cuda {

Prepared prepare(Memory& memory, const backend::Map& map);
Prepared prepare(Memory& memory, const backend::Reduce& reduce);
Prepared prepare(Memory& memory, const backend::Scan& scan);
Prepared prepare(Memory& memory, const backend::Spectral& spectral);
Prepared prepare(Memory& memory, const backend::Polyphase& filter);
Prepared prepare(Memory& memory, const backend::Recurrence& recurrence);
Prepared prepare(Memory& memory, const backend::Order& order);
Prepared prepare(Memory& memory, const backend::Matmul& matmul);

// Backend::filter_cost.
std::optional<double> filter_cost(const Gpu& gpu, DType dtype, std::int64_t length,
                                  std::int64_t width);

}  // namespace cisoid::cuda
