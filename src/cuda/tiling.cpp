#include "cuda/tiling.hpp"

#include <algorithm>
#include <bit>

#include "core/layout.hpp"

namespace cisoid::cuda {
namespace {

using backend::Opcode;
using backend::Program;

int power_of_two_up_to(std::int64_t wanted, int limit) {
  return static_cast<int>(
      std::bit_ceil(static_cast<unsigned>(std::clamp<std::int64_t>(wanted, 1, limit))));
}

}  // namespace

int weight_of(const Program& program) {
  int weight = 0;
  for (const backend::Instruction& instruction : program.code) {
    const bool costly = instruction.opcode == Opcode::apply && backend::is_costly(instruction.op);
    weight += costly ? (is_complex(instruction.dtype) ? 60 : 20) : 1;
  }
  return weight;
}

Tiling choose_tiling(const Program& program, int first_axis, int widest, int bytes_in_flight) {
  int element_bytes = 1;
  for (const backend::Instruction& instruction : program.code) {
    if (instruction.opcode == Opcode::load)
      element_bytes = std::max(element_bytes, itemsize(instruction.dtype));
  }
  for (const backend::Store& store : program.stores) {
    element_bytes = std::max(element_bytes, itemsize(program.code[store.value].dtype));
  }

  // Runs pay only if the stores, or with none the loads, move as vectors. Otherwise neighbouring
  // threads should take neighbouring points.
  const int run = std::min(16 / element_bytes, 8);
  const bool vectors =
      program.stores.empty()
          ? std::ranges::any_of(program.code,
                                [&](const backend::Instruction& load) {
                                  return load.opcode == Opcode::load &&
                                         is_vector_access(load.access, load.dtype, run);
                                })
          : is_vector_access(program.stores.front().access,
                             program.code[program.stores.front().value].dtype, run);

  // Arithmetic hides latency by itself, and many lanes of it would compile slowly.
  const int most_lanes = static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp(256 / weight_of(program), 1, 16))));
  Tiling tiling;
  tiling.lanes = std::clamp(bytes_in_flight / element_bytes, 1, most_lanes);
  const std::int64_t length = program.shape.back();
  const std::int64_t rows = core::element_count(program.shape) / length;
  if (rows > 1) tiling.lanes = power_of_two_up_to(length, tiling.lanes);
  tiling.run = vectors ? std::min(run, tiling.lanes) : 1;

  // Few widths, so that few kernels serve all lengths.
  for (const int width : {4, 32, block_threads}) {
    if (width <= widest && (rows == 1 || width * tiling.lanes < 2 * length)) tiling.width = width;
  }
  tiling.tiles_per_row = core::ceil_div(length, tiling.points());
  tiling.tiles = core::element_count(row_axes(program).subspan(first_axis)) * tiling.tiles_per_row;
  return tiling;
}

void write_tiling(KernelWriter& writer, const Tiling& tiling, const Program& program,
                  int first_axis) {
  writer.constant("rank", std::ssize(program.shape));
  writer.constant("run", tiling.run);
  writer.constant("lanes", tiling.lanes);
  writer.constant("width", tiling.width);
  writer.index("tiles", tiling.tiles);
  writer.index("length", program.shape.back());
  Shape tiles(program.shape.begin() + first_axis, program.shape.end());
  tiles.back() = tiling.tiles_per_row;
  writer.locator("locate_tile", tiles, first_axis, tiling.fastest_axis);
}

void write_rows(KernelWriter& writer, const Program& load, const Program& store, int load_run,
                int store_run) {
  writer.constant("rank", std::ssize(load.shape));
  writer.locator("locate_row", row_axes(load));
  writer.program("load", load, 0, load_run);
  writer.program("store", store, 1, store_run);
}

int choose_team_size(const Gpu& gpu, std::int64_t teams, std::int64_t useful, bool interleaved) {
  // No larger than it takes to give each multiprocessor a full load of threads.
  const std::int64_t to_fill_the_card =
      core::ceil_div(std::int64_t{2048} * gpu.multiprocessors, teams);
  const int widest = interleaved ? block_threads / power_of_two_up_to(teams, 32) : block_threads;
  return power_of_two_up_to(std::min(useful, to_fill_the_card), widest);
}

std::int64_t choose_splits(const Gpu& gpu, std::int64_t blocks, std::int64_t steps) {
  // On an H200, the product of 2^27 complex64 takes 0.261 ms at 8, 0.250 at 16 and 0.255 at 32.
  constexpr int blocks_per_multiprocessor = 16;
  constexpr int least_steps = 8;  // Less is not worth a second launch.
  return std::max<std::int64_t>(
      1, std::min(blocks_per_multiprocessor * gpu.multiprocessors / blocks, steps / least_steps));
}

std::span<const std::int64_t> row_axes(const Program& program) {
  return std::span(program.shape).first(program.shape.size() - 1);
}

bool has_dense_columns(const Program& program) {
  const int last = static_cast<int>(program.shape.size()) - 1;
  return backend::is_denser(program, last - 1, last);
}

}  // namespace cisoid::cuda
