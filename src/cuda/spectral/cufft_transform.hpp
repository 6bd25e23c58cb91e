#pragma once

#include <cstdint>

#include "cuda/primitives.hpp"

namespace cisoid::cuda {

struct RowBatch {
  DType dtype;
  std::int64_t rows;
  std::int64_t length;
};

// cuFFT's unscaled transform of contiguous complex rows, between two buffers. The source may be the
// destination, and is otherwise left as it is. Only complex-to-complex plans are used, since
// cuFFT's real ones overwrite their input and refuse ordinary alignments.
Prepared prepare_cufft(Memory& memory, const RowBatch& batch, int source, int destination,
                       bool inverse);

}  // namespace cisoid::cuda
