// The geometry of a kernel that is built on kernels/warp_tile.cuh, whose names these are.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "cuda/tiling.hpp"

namespace cisoid::cuda {

class WarpTiles {
 public:
  static constexpr int shortest_chunk = 16;
  // As many as a multiprocessor's shared memory holds, on an H200.
  static constexpr int resident_blocks = 12;

  // Shared memory holds the type `sample`, and the work is done in the type `value`.
  WarpTiles(const Gpu& gpu, const backend::Program& load, const backend::Program& store,
            DType sample, DType value);

  // Adds all that the tile reads of its Params, but for rows, length, Output and write_rows' part.
  // A thread holds `nodes_each` states of a level of the look-back at once.
  void write(KernelWriter& writer, std::int64_t state_bytes, int nodes_each);

  // The memory of one launch's look-back, if it needs any. Each launch has its own, so it may run
  // on any stream, or again in a graph.
  [[nodiscard]] std::shared_ptr<core::Buffer> new_tree(Memory& memory) const;

  [[nodiscard]] int span() const { return team_size * chunk; }
  [[nodiscard]] std::int64_t blocks() const { return groups_ * tiles_; }
  [[nodiscard]] BlockShape block_shape(int per_multiprocessor = resident_blocks) const;
  [[nodiscard]] std::string describe() const;

  int team_size;
  int chunk;
  int load_run;
  int store_run;
  Word tree_word = 0;

 private:
  DType sample_;
  int load_lanes_;
  int store_lanes_;
  std::int64_t groups_;
  std::int64_t tiles_;
  std::int64_t node_bytes_ = 0;
};

}  // namespace cisoid::cuda
