// Loads, stores and bounds over one block of points.
#pragma once

#include <span>

#include "backend/program.hpp"
#include "cpu/kernels.hpp"
#include "cpu/tile.hpp"

namespace cisoid::cpu {

// A part of a tile, of block_points or fewer.
struct Window {
  const Tile& tile;
  int64_t first_row;
  int64_t first;
  int64_t rows;
  int64_t count;
  int64_t pitch;

  // The span of the points in the cache.
  [[nodiscard]] int64_t size() const { return rows * pitch; }
};

// An affine index over a window.
struct Indices {
  int64_t first;
  Walk walk;
};
Indices indices_of(const backend::Affine& index, const Window& window);

// An access with what it needs at run time. `extra` and `predicate` may be null.
struct Transfer {
  const backend::Access& access;
  DType dtype;
  MoveKernel move;
  std::byte* buffer;
  const std::byte* extra;
  const std::byte* predicate;
};

// Both loads and mark_inside give zero between the rows.
void load(const Transfer& transfer, const Window& window, AnyParts to);
void store(const Transfer& transfer, const Window& window, AnyParts from);
void mark_inside(std::span<const backend::Bound> bounds, const Window& window, AnyParts to);

// Where a load's values already lie as in a register, in multiples of max_lanes. Otherwise null.
std::byte* block_in_memory(const Transfer& transfer, const Window& window);

}  // namespace cisoid::cpu
