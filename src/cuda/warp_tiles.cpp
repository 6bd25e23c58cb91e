#include "cuda/warp_tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/layout.hpp"

namespace cisoid::cuda {
namespace {

using backend::Program;
using core::ceil_div;

// On an H200 these filter 2^26 float32 samples at order 8 in 0.23 ms, or 0.26 ms down columns.
constexpr int chunk_bytes = 512;
constexpr int bytes_in_flight = 256;
constexpr int bytes_stored_at_once = 64;

struct Tile {
  int team_size;
  int chunk;

  [[nodiscard]] int span() const { return team_size * chunk; }
  [[nodiscard]] int rows() const { return warp_size / team_size; }
};

// Few shapes, so that few kernels serve all lengths.
Tile choose_tile(const Gpu& gpu, const Program& load, const Program& store, DType value) {
  constexpr int shortest_chunk = WarpTiles::shortest_chunk;
  const std::int64_t length = load.shape.back();
  const int chunk = std::max(shortest_chunk, chunk_bytes / itemsize(value));
  std::vector<Tile> shapes = {{warp_size, chunk},
                              {8, std::max(shortest_chunk, chunk / 2)},
                              {4, shortest_chunk},
                              {1, shortest_chunk}};
  const bool loads_columns = has_dense_columns(load);
  const bool stores_columns = store.stores.empty() ? loads_columns : has_dense_columns(store);
  if (loads_columns || stores_columns) {
    // If only one side is dense across, each gets pieces of a line.
    const std::int64_t adjacent = std::min<std::int64_t>(
        row_axes(load).back(), loads_columns == stores_columns ? warp_size : 8);
    const auto team_size =
        static_cast<int>(warp_size / std::bit_ceil(static_cast<unsigned>(adjacent)));
    shapes = {{team_size, chunk}, {team_size, shortest_chunk}};
  }
  // Tiles may be mostly empty as long as they all run at once.
  const std::int64_t rows = core::element_count(row_axes(load));
  const auto is_enough_used = [&](const Tile& tile) {
    const std::int64_t tiles = ceil_div(length, tile.span());
    return 3 * length >= 2 * tiles * tile.span() ||
           tiles * ceil_div(rows, tile.rows()) <=
               std::int64_t{WarpTiles::resident_blocks} * gpu.multiprocessors;
  };
  return *std::find_if(shapes.begin(), shapes.end() - 1, is_enough_used);
}

// How many neighbours a thread moves as one vector.
int choose_run(const Program& program, DType sample, bool is_store) {
  int widest = itemsize(sample);
  backend::for_each_access(program, [&](const backend::Access&, DType dtype) {
    widest = std::max(widest, itemsize(dtype));
  });
  const int run = 16 / widest;
  if (is_store) {
    return !program.stores.empty() &&
                   is_vector_access(program.stores.front().access,
                                    program.code[program.stores.front().value].dtype, run)
               ? run
               : 1;
  }
  bool has_vectors = false;
  backend::for_each_access(program, [&](const backend::Access& access, DType dtype) {
    has_vectors |= is_vector_access(access, dtype, run);
  });
  return has_vectors ? run : 1;
}

// Arithmetic hides latency by itself, and many lanes of it would compile slowly.
int choose_lanes(const Program& program, DType sample, int wanted_bytes, int chunk) {
  const int most =
      std::min({chunk, wanted_bytes / itemsize(sample), 512 / std::max(1, weight_of(program))});
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(most, 4))));
}

}  // namespace

WarpTiles::WarpTiles(const Gpu& gpu, const Program& load, const Program& store, DType sample,
                     DType value)
    : load_run(choose_run(load, sample, false)),
      store_run(choose_run(store, sample, true)),
      sample_(sample) {
  const Tile tile = choose_tile(gpu, load, store, value);
  team_size = tile.team_size;
  chunk = tile.chunk;
  load_lanes_ = choose_lanes(load, sample, bytes_in_flight, chunk);
  store_lanes_ = choose_lanes(store, sample, bytes_stored_at_once, chunk);
  groups_ = ceil_div(core::element_count(row_axes(load)), tile.rows());
  tiles_ = ceil_div(load.shape.back(), span());
}

void WarpTiles::write(KernelWriter& writer, std::int64_t state_bytes, int nodes_each) {
  const int radix = std::min(warp_size, team_size * nodes_each);
  std::int64_t nodes_per_row = 0;
  for (std::int64_t nodes = tiles_; nodes > 0; nodes /= radix) nodes_per_row += nodes;
  if (tiles_ > 1) node_bytes_ = groups_ * (warp_size / team_size) * nodes_per_row * state_bytes;

  writer.type("Sample", type_name(sample_));
  writer.constant("team_size", team_size);
  writer.constant("chunk", chunk);
  writer.constant("radix", radix);
  writer.constant("load_run", load_run);
  writer.constant("store_run", store_run);
  writer.constant("load_lanes", load_lanes_);
  writer.constant("store_lanes", store_lanes_);
  writer.index("groups", groups_);
  writer.index("tiles", tiles_);
  writer.index("nodes_per_row", nodes_per_row);
  tree_word = writer.pointer("tree", "Tree");
}

std::shared_ptr<core::Buffer> WarpTiles::new_tree(Memory& memory) const {
  constexpr std::int64_t ticket_bytes = 128;  // The size of the kernel's Tree.
  return node_bytes_ > 0 ? memory.allocate_all_ones(ticket_bytes + node_bytes_) : nullptr;
}

BlockShape WarpTiles::block_shape(int per_multiprocessor) const {
  return {warp_size, std::int64_t{warp_size} * (chunk * itemsize(sample_) + 16),
          per_multiprocessor};
}

std::string WarpTiles::describe() const {
  return fmt::format("tiles of {} x {} samples, {} a row", warp_size / team_size, span(), tiles_);
}

}  // namespace cisoid::cuda
