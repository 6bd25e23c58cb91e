// The tables of Bluestein's method, which makes a transform of any length a convolution.
#pragma once

#include <memory>

#include "cuda/memory.hpp"

namespace cisoid::cuda {

// For a transform of `length` through a convolution of `padded`. The buffer holds the spectrum of
// the conjugate chirp, divided by `padded`, and then the chirp exp(-i pi k^2 / length). It is ready
// for reading on the current stream.
std::shared_ptr<core::Buffer> chirp_tables(Memory& memory, DType dtype, std::int64_t length,
                                           std::int64_t padded);

// Whether they are small enough to be kept from one call to the next.
bool is_chirp_cached(DType dtype, std::int64_t length, std::int64_t padded);

}  // namespace cisoid::cuda
