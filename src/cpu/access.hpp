// Loads, stores and bounds over one block of points.
#pragma once

#include <span>

#include "backend/program.hpp"
#include "cpu/kernels.hpp"
#include "cpu/linear.hpp"
#include "cpu/tile.hpp"

namespace cisoid::cpu {

// A part of a tile. One that is computed in registers is one block.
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

// How an element lies in the cache: whole, or as two parts.
struct Element {
  int part_bytes = 1;
  int parts = 1;

  [[nodiscard]] int bytes() const { return part_bytes * parts; }
};
inline Element element_of(DType dtype) { return {part_bytes(dtype), is_complex(dtype) ? 2 : 1}; }

// Columns of a window in which an access's extra index is linear, and its predicate constant.
struct Columns {
  int64_t begin;
  int64_t end;
  bool is_present;
  Linear extra;
};

// An access with what it needs at run time. Its extra index and predicate are in `columns`, which
// then cover the window, or else in the two blocks, which may be null.
struct Transfer {
  const backend::Access& access;
  Element element;
  MoveKernel move;
  std::byte* buffer;
  const std::byte* extra;
  const std::byte* predicate;
  std::span<const Columns> columns{};
};

// Both loads and mark_inside give zero between the rows. A load returns where its values are: at
// `to`, or if they may stay there, at their block_in_memory.
AnyParts load(const Transfer& transfer, const Window& window, AnyParts to, bool may_stay);
void store(const Transfer& transfer, const Window& window, AnyParts from);
void mark_inside(std::span<const backend::Bound> bounds, const Window& window, AnyParts to);

// Where an access's values lie as in a register, in multiples of max_lanes. Otherwise null.
std::byte* block_in_memory(const Transfer& transfer, const Window& window);

// Loads whole elements straight to where a store puts them, or returns false. Neither access has a
// block of extra indices or predicates.
bool try_copy(const Transfer& from, const Transfer& to, const Window& window);

}  // namespace cisoid::cpu
