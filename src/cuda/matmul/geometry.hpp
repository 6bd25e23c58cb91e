// How the threads of kernels/matmul.cuh share out a product.
#pragma once

#include <cstdint>

#include "backend/matmul.hpp"
#include "cuda/gpu.hpp"

namespace cisoid::cuda {

// One operand's side of a tile. Its lines are the product's rows, or its columns.
struct TileSide {
  std::int64_t length;  // The lines in all.
  int element_bytes;
  bool is_dense_in_depth;
  int per_thread = 1;
  int threads = 1;
  int bands = 0;  // Of two threads each, if it skips zeros.

  [[nodiscard]] int lines() const { return threads * per_thread; }
  [[nodiscard]] std::int64_t tiles() const;
  // The neighbouring lines that a thread reads as one vector.
  [[nodiscard]] int run() const;
  // From depth to depth in shared memory.
  [[nodiscard]] int pitch() const;
  [[nodiscard]] int panel_bytes(int depth) const;
};

struct TileGeometry {
  TileSide left;
  TileSide right;
  int layers = 1;
  int panel_depth = 1;
  std::int64_t share_depth = 0;  // Whole panels.
  std::int64_t shares = 1;
  bool folds = false;  // Whether it needs compensated totals.
  int blocks_per_multiprocessor = 1;

  [[nodiscard]] int threads() const { return left.threads * right.threads * layers; }
  [[nodiscard]] int stage_bytes() const {
    return left.panel_bytes(panel_depth) + right.panel_bytes(panel_depth);
  }
};

TileGeometry choose_geometry(const Gpu& gpu, const backend::Matmul& matmul);

}  // namespace cisoid::cuda
