#pragma once

#include <cstdint>

#include "cuda/memory.hpp"

namespace cisoid::cuda {

struct RowBatch {
  DType dtype;
  std::int64_t rows;
  std::int64_t length;
};

// Queues cuFFT's unscaled transform of contiguous complex rows. The source may be the destination,
// and is otherwise left as it is. Only complex-to-complex plans are used, since cuFFT's real ones
// overwrite their input and refuse ordinary alignments.
void cufft_transform(Memory& memory, const RowBatch& batch, void* source, void* destination,
                     bool inverse);

}  // namespace cisoid::cuda
