// The step of a plan that makes a host table.
#pragma once

#include <memory>
#include <vector>

#include "backend/backend.hpp"
#include "graph/trace/kinds.hpp"

namespace cisoid::graph {

// Between host memory, at any alignment, and numbers. A real dtype takes the real parts.
Numbers read_numbers(const void* data, DType dtype, std::int64_t count);
void write_numbers(const Numbers& numbers, DType dtype, void* data);

// A contiguous array in one of a plan's buffers.
struct HostInput {
  int buffer;
  DType dtype;
  std::int64_t size;
};

std::unique_ptr<backend::Executable> host_step(const kind::HostTable& table,
                                               std::vector<HostInput> inputs, int output_buffer);

}  // namespace cisoid::graph
