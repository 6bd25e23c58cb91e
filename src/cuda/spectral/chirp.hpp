// The tables of Bluestein's method, which makes a transform of any length a convolution.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cuda/memory.hpp"

namespace cisoid::cuda {

// The lengths that the convolution may have, shortest first. They are few to an octave, so that few
// kernels serve all.
std::vector<std::int64_t> padded_lengths(std::int64_t length);

// Gives a buffer with the spectrum of the conjugate chirp, divided by `padded`, and then the chirp
// exp(-i pi k^2 / length). It is ready for reading on the current stream.
using ChirpTables = std::function<std::shared_ptr<core::Buffer>()>;

// For a transform of `length` through a convolution of `padded`. The spectrum is in the order that
// prepare_any_length gives for `height`.
ChirpTables chirp_tables(Memory& memory, DType dtype, std::int64_t length, std::int64_t padded,
                         std::int64_t height = 1);

// Whether they are small enough to be kept from one call to the next.
bool is_chirp_cached(DType dtype, std::int64_t length, std::int64_t padded);

}  // namespace cisoid::cuda
