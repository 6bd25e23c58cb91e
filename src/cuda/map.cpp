#include <fmt/format.h>

#include <cstdlib>

#include "core/layout.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

// An axis along which an operand is dense that has a sector for each point of the last axis.
std::optional<int> transposed_axis(const backend::Program& program) {
  for (const backend::Instruction& load : program.code) {
    if (load.opcode != backend::Opcode::load) continue;
    const Strides& strides = load.access.index.strides;
    if (std::abs(strides.back()) * itemsize(load.dtype) < sector_bytes) continue;
    for (int axis = 0; axis + 1 < std::ssize(strides); ++axis) {
      if (std::abs(strides[axis]) == 1 && program.shape[axis] > 1) return axis;
    }
  }
  return std::nullopt;
}

}  // namespace

Prepared prepare(Memory& memory, const backend::Map& map) {
  constexpr int bytes_in_flight = 32;
  const backend::Program& program = map.program;
  // To transpose, a warp takes narrow tiles in eight rows, which fill sectors both ways.
  const std::optional<int> transposed = transposed_axis(program);
  Tiling tiling = choose_tiling(program, 0, transposed ? 4 : block_threads, bytes_in_flight);
  tiling.fastest_axis = transposed;
  KernelWriter writer(fits_32_bits({&program}, tiling.points()));
  write_tiling(writer, tiling, program, 0);
  writer.program("program", program, 0, tiling.run);
  return executable(std::move(writer).build(memory, "map", {block_threads}),
                    core::ceil_div(tiling.tiles, block_threads / tiling.width),
                    fmt::format("{} points a thread, in vectors of {}", tiling.lanes, tiling.run));
}

}  // namespace cisoid::cuda
