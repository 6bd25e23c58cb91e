// Each chooses a kernel and its geometry for a primitive, and compiles it.
#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "cuda/memory.hpp"

namespace cisoid::cuda {

using Prepared = std::unique_ptr<backend::Executable>;

Prepared prepare(Memory& memory, const backend::Map& map);
Prepared prepare(Memory& memory, const backend::Reduce& reduce);
Prepared prepare(Memory& memory, const backend::Scan& scan);
Prepared prepare(Memory& memory, const backend::Spectral& spectral);
Prepared prepare(Memory& memory, const backend::Polyphase& filter);

// A spectral primitive of any length, as maps around cuFFT's transforms.
Prepared prepare_with_cufft(Memory& memory, const backend::Spectral& spectral);

}  // namespace cisoid::cuda
