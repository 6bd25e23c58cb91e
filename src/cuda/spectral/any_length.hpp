// Transforms through kernels/any_length.cuh. It is slower than a kernel of a length's own, but a
// brief job would wait thousands of times as long for that to compile as for it to run.
#pragma once

#include "backend/spectral.hpp"
#include "cuda/primitives.hpp"

namespace cisoid::cuda {

// The longest row, with Bluestein's padding, and the most points in all.
inline constexpr std::int64_t longest_any_length = std::int64_t{1} << 24;

// Whether a primitive's transforms should take that kernel, by its shapes alone.
bool prefers_any_length(const Gpu& gpu, const backend::Spectral& spectral);

// For one transform along one axis, with no middle. A `height` above 1 divides a length that needs
// no chirp, and makes the store see bin k at k % height * (length / height) + k / height.
Prepared prepare_any_length(Memory& memory, const backend::Spectral& spectral,
                            std::int64_t height = 1);

}  // namespace cisoid::cuda
