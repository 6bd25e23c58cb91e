#pragma once

#include <cstdint>
#include <memory>

#include "input.hpp"
#include "operation.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace cisoid::cli {

// How many samples of each channel to take at a time.
std::int64_t block_length(const Input& input, const Operation& operation);

// Reads, computes and writes side by side, a block at a time. If it throws, threads may be left
// running; see Prefetch.
void stream(const std::shared_ptr<Input>& input, const Operation& operation, std::int64_t block,
            Output& output, Progress& progress);

// The operation on all of x at once.
Array apply_whole(Operation operation, const Array& x, int axis);

}  // namespace cisoid::cli
