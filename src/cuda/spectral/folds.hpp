// The passes for a spectral primitive's folds. A block reduces along its own rows, and reductions
// of their outcomes do the rest.
#pragma once

#include <functional>

#include "cuda/passes.hpp"
#include "cuda/spectral/block.hpp"

namespace cisoid::cuda {

using Lower = std::function<void(backend::Spectral)>;

// Adds a primitive that a block holds, with the folds if its stores are theirs.
void add_block_passes(Memory& memory, Passes& passes, backend::Spectral spectral,
                      const std::vector<backend::Fold>& folds, BlockPlan plan);

// Lowers the primitive with its terms stored in work arrays, and then reduces those.
void lower_unfolded(Memory& memory, Passes& passes, backend::Spectral spectral, const Lower& lower);

}  // namespace cisoid::cuda
