// The polyphase kernels, fastest first. The first two give null for a job that does not suit them.
#pragma once

#include "cuda/job_writer.hpp"
#include "cuda/primitives.hpp"

namespace cisoid::cuda {

Prepared prepare_small(Memory& memory, const backend::Polyphase& filter);
Prepared prepare_tiled(Memory& memory, const backend::Polyphase& filter);
Prepared prepare_direct(Memory& memory, const backend::Polyphase& filter);

// The parts of the job that all of them have.
void write_rows(JobWriter& job, const backend::Polyphase& filter);
// The parts that say which tap meets which sample, apart from the rates.
void write_taps(JobWriter& job, const backend::Polyphase& filter);

// The first sample that output 0 uses, which may be negative.
std::int64_t start_sample(const backend::Polyphase& filter);

}  // namespace cisoid::cuda
