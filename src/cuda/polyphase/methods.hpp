// The polyphase kernels, fastest first. All but the last give null for a filter that does not suit
// them.
#pragma once

#include "cuda/kernel_writer.hpp"
#include "cuda/primitives.hpp"

namespace cisoid::cuda {

Prepared prepare_columns(Memory& memory, const backend::Polyphase& filter);
Prepared prepare_small(Memory& memory, const backend::Polyphase& filter);
Prepared prepare_tiled(Memory& memory, const backend::Polyphase& filter);
Prepared prepare_direct(Memory& memory, const backend::Polyphase& filter);

// The parts of the Params that all of them have.
void write_signals(KernelWriter& writer, const backend::Polyphase& filter);
// The parts that say which tap meets which sample, apart from the rates.
void write_taps(KernelWriter& writer, const backend::Polyphase& filter);

// The first sample that output 0 uses, which may be negative.
std::int64_t start_sample(const backend::Polyphase& filter);

}  // namespace cisoid::cuda
