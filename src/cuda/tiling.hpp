// How threads share out the points of a program.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "backend/program.hpp"
#include "cuda/kernel_writer.hpp"

namespace cisoid::cuda {

inline constexpr int warp_size = 32;
inline constexpr int registers_per_multiprocessor = 65536;
inline constexpr int block_threads = 256;
inline constexpr int sector_bytes = 32;  // The least that a load takes from the cache.
// The largest accumulator of math/reducers.hpp.
inline constexpr std::int64_t accumulator_bytes = 32;

// `width` neighbouring threads take width * lanes neighbouring points on the last axis.
struct Tiling {
  int run = 1;  // Neighbours that a thread moves as one vector.
  int lanes = 1;
  int width = 1;
  std::int64_t tiles_per_row = 0;
  std::int64_t tiles = 0;
  std::optional<int> fastest_axis;  // Along which neighbouring tiles lie, if it is not the last.

  [[nodiscard]] int points() const { return width * lanes; }
};

// A rough count of the instructions that one lane takes.
int weight_of(const backend::Program& program);

// Tiles the axes from first_axis on. Each thread aims to have bytes_in_flight of its widest operand
// on their way from memory.
Tiling choose_tiling(const backend::Program& program, int first_axis, int widest,
                     int bytes_in_flight);

// Adds the constants, fields and locate_tile method that map.cuh and reduce.cuh read.
void write_tiling(KernelWriter& writer, const Tiling& tiling, const backend::Program& program,
                  int first_axis);

// Adds rank, locate_row, load and store, for a kernel that walks along rows.
void write_rows(KernelWriter& writer, const backend::Program& load, const backend::Program& store,
                int load_run = 1, int store_run = 1);

// The size of the teams of kernels/team.cuh, for `teams` outputs or rows that could each keep
// `useful` threads busy.
int choose_team_size(const Gpu& gpu, std::int64_t teams, std::int64_t useful, bool interleaved);

// Into how many shares to cut each of `blocks` blocks' work of `steps` steps, to fill the card.
std::int64_t choose_splits(const Gpu& gpu, std::int64_t blocks, std::int64_t steps);

// The axes of a (rows..., n) program but the last.
std::span<const std::int64_t> row_axes(const backend::Program& program);

// Whether neighbouring rows are closer in memory than neighbouring points of a row.
bool has_dense_columns(const backend::Program& program);

}  // namespace cisoid::cuda
