// What the kernels that reduce are told of their accumulator.
#pragma once

#include <string_view>

#include "backend/primitives.hpp"
#include "cuda/kernel_writer.hpp"

namespace cisoid::cuda {

// Adds the type Reducer and the constant sums_squares, with `suffix` after each name.
void write_reducer(KernelWriter& writer, const backend::Reduce& reduce,
                   std::string_view suffix = {});

}  // namespace cisoid::cuda
