// What only a kernel that holds whole rows can do: sums in the loads, two operands with no middle,
// overlap-add, and real transforms at half the length.
#pragma once

#include "cuda/spectral/folds.hpp"

namespace cisoid::cuda {

// Runs such a primitive in one block if that is its route. Otherwise it moves those parts to passes
// of their own, and hands the rest to `lower`, which must keep the folds.
void lower_fused(Memory& memory, Passes& passes, backend::Spectral spectral, bool is_any_length,
                 const Lower& lower);

// Backend's.
std::optional<std::int64_t> concurrent_rows(const Gpu& gpu, backend::Spectral spectral);
bool adds_overlaps(const Gpu& gpu, DType dtype, std::int64_t rows, std::int64_t n);

}  // namespace cisoid::cuda
