#pragma once

#include <cstddef>

namespace cisoid::emulator {

using KernelFunction = void (*)(const void* argument);

// Runs a grid on this thread, a block at a time. Each CUDA thread is a fibre that runs until its
// next barrier, so a missing barrier gives a wrong result in one order or the other;
// CISOID_EMULATOR_ORDER=reverse picks the second. Returns false if only some threads of a block
// reach a barrier. In a cluster, each block runs until it waits for the others.
bool launch(KernelFunction kernel, const void* argument, unsigned blocks, int threads,
            std::size_t shared_bytes, unsigned cluster_blocks = 1);

}  // namespace cisoid::emulator
