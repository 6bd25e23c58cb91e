#include <fmt/format.h>

#include "core/layout.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

Prepared prepare(Memory& memory, const backend::Map& map) {
  constexpr int bytes_in_flight = 32;
  const backend::Program& program = map.program;
  const Tiling tiling = choose_tiling(program, 0, block_threads, bytes_in_flight);
  KernelWriter writer(fits_32_bits({&program}, tiling.points()));
  write_tiling(writer, tiling, program, 0);
  writer.program("program", program, 0, tiling.run);
  return executable(std::move(writer).build(memory, "map", {block_threads}),
                    core::ceil_div(tiling.tiles, block_threads / tiling.width),
                    fmt::format("{} points a thread, in vectors of {}", tiling.lanes, tiling.run));
}

}  // namespace cisoid::cuda
