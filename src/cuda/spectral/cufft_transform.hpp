#pragma once

#include <cstdint>

#include "cuda/primitives.hpp"

namespace cisoid::cuda {

struct RowBatch {
  DType dtype;
  std::int64_t rows;
  std::int64_t length;
};

// cuFFT's unscaled transform of a buffer's contiguous complex rows, in place. Only
// complex-to-complex plans are used, since its real ones overwrite their input and refuse ordinary
// alignments.
Prepared prepare_cufft(Memory& memory, const RowBatch& batch, int buffer, bool inverse);

}  // namespace cisoid::cuda
