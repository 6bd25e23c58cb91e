#include "cuda/matmul/geometry.hpp"

#include <algorithm>
#include <bit>

#include "core/layout.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Matmul;
using core::ceil_div;

constexpr int vector_bytes = 16;
// Loads along the depth take this much of a line at least, or memory would be read in scraps.
constexpr int least_load_bytes = 64;
constexpr std::int64_t most_threads_across = 16;
constexpr int most_stage_bytes = 24 << 10;

int power_of_two_above(std::int64_t wanted, int limit) {
  return static_cast<int>(
      std::bit_ceil(static_cast<unsigned>(std::min<std::int64_t>(wanted, limit))));
}

int power_of_two_below(std::int64_t most) {
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp<std::int64_t>(most, 1, 1 << 20))));
}

TileSide side_of(const backend::Program& operand) {
  const int last = static_cast<int>(operand.shape.size()) - 1;
  return {operand.shape[last - 1], itemsize(backend::result_dtype(operand)),
          backend::is_denser(operand, last, last - 1)};
}

// The short side is covered as closely as it can be, by as few tiles.
void cover_short_side(TileSide& side) {
  const std::int64_t tiles = ceil_div(side.length, most_threads_across * side.per_thread);
  side.threads = static_cast<int>(ceil_div(side.length, tiles * side.per_thread));
  if (side.threads > 1) side.threads += side.threads % 2;
}

// Chooses the threads and the panel, for so many lines in a thread.
void fill_block(TileGeometry& geometry, TileSide& shorter, TileSide& longer, std::int64_t depth) {
  cover_short_side(shorter);
  const int threads = shorter.threads > 8 ? 256 : 128;
  longer.threads = power_of_two_above(ceil_div(longer.length, longer.per_thread),
                                      power_of_two_below(threads / shorter.threads));
  geometry.layers = power_of_two_below(
      std::min<std::int64_t>(threads / (shorter.threads * longer.threads), depth / 4));

  constexpr int bytes_in_flight = 96;
  const int bytes_per_depth =
      shorter.lines() * shorter.element_bytes + longer.lines() * longer.element_bytes;
  const int deepest =
      std::min(geometry.threads() * bytes_in_flight / bytes_per_depth, 16 * geometry.layers);
  geometry.panel_depth = power_of_two_above(depth, power_of_two_below(deepest));
  while (geometry.panel_depth > 1 && geometry.stage_bytes() > most_stage_bytes) {
    geometry.panel_depth /= 2;
  }
  geometry.layers = std::min(geometry.layers, geometry.panel_depth);
}

// Whether the block would be better with fewer lines in a thread.
bool is_cramped(const TileGeometry& geometry, const TileSide& longer, std::int64_t depth) {
  // Adding up the layers takes time for each sum.
  if (geometry.layers > 2 && geometry.left.per_thread * geometry.right.per_thread > 16) return true;
  const int least_depth = longer.is_dense_in_depth ? least_load_bytes / longer.element_bytes : 4;
  return geometry.threads() < warp_size ||
         geometry.panel_depth <
             std::min<std::int64_t>(depth, std::max(least_depth, 2 * geometry.layers));
}

}  // namespace

std::int64_t TileSide::tiles() const { return ceil_div(length, lines()); }

int TileSide::run() const { return std::min(per_thread, vector_bytes / element_bytes); }

// Threads that load along the depth write down a column, so the gap spreads them over the banks.
int TileSide::pitch() const {
  const int gap = is_dense_in_depth && lines() / run() % 2 == 0 ? run() : 0;
  return lines() + gap;
}

int TileSide::panel_bytes(int depth) const {
  return static_cast<int>(ceil_div(std::int64_t{depth} * pitch() * element_bytes, vector_bytes)) *
         vector_bytes;
}

TileGeometry choose_geometry(const Gpu& gpu, const Matmul& matmul) {
  TileGeometry geometry{side_of(matmul.left), side_of(matmul.right)};
  const bool is_wide = matmul.rows() <= matmul.columns();
  TileSide& shorter = is_wide ? geometry.left : geometry.right;
  TileSide& longer = is_wide ? geometry.right : geometry.left;
  const std::int64_t depth = matmul.depth();

  // A thread's sums take up to 64 registers. Where one tile covers the short side, more threads
  // with fewer sums do better: 380000 x 201 by 201 x 80 floats take 0.35 ms on an H200, not 0.37.
  const int sum_bytes = itemsize(matmul.dtype());
  const bool is_roomy = sum_bytes == 4 && shorter.length > 8 * most_threads_across;
  shorter.per_thread = power_of_two_above(shorter.length, sum_bytes == 16 ? 4 : 8);
  longer.per_thread = power_of_two_above(longer.length, is_roomy ? 8 : 4);
  for (;;) {
    fill_block(geometry, shorter, longer, depth);
    if (!is_cramped(geometry, longer, depth)) break;
    // Fewer lines on the long side make room for a deeper panel.
    const bool is_long = longer.lines() > 2 * shorter.lines() && longer.per_thread > 2;
    TileSide& side = is_long || longer.per_thread >= shorter.per_thread ? longer : shorter;
    if (side.per_thread == 1) break;
    side.per_thread /= 2;
  }

  // A band needs whole warps, and a few panels in which to save time. On an H200, 80 mel bands of
  // 380000 frames then take 0.26 ms, not 0.35, and a dense bank takes 0.37.
  if (is_inexact(matmul.dtype()) && geometry.layers == 1 && shorter.tiles() == 1 &&
      shorter.threads >= 4 && 2 * longer.threads >= warp_size && depth >= 64 &&
      longer.length >= 4 * shorter.length) {
    shorter.bands = shorter.threads / 2;
  }

  const int sum_registers = shorter.per_thread * longer.per_thread * sum_bytes / 4;
  const int warps = static_cast<int>(ceil_div(geometry.threads(), warp_size));
  const auto blocks_that_fit = [&](bool folds) {
    const int registers =
        folds ? 2 * sum_registers + 40 : sum_registers + (shorter.bands != 0 ? 48 : 64);
    return std::max(1,
                    registers_per_multiprocessor / (warps * warp_size * std::max(registers, 64)));
  };
  const auto needs_folds = [&](std::int64_t terms) {
    return is_inexact(matmul.dtype()) && terms / geometry.layers > 2 * backend::running_sum_terms;
  };

  constexpr int least_panels = 8;  // Less is not worth a second launch.
  const std::int64_t tiles = matmul.batches() * shorter.tiles() * longer.tiles();
  const std::int64_t panels = ceil_div(depth, geometry.panel_depth);
  const std::int64_t resident =
      std::int64_t{gpu.multiprocessors} * blocks_that_fit(needs_folds(depth));
  const std::int64_t shares =
      std::max<std::int64_t>(1, std::min(resident / tiles, panels / least_panels));
  geometry.share_depth = ceil_div(panels, shares) * geometry.panel_depth;
  geometry.shares = ceil_div(depth, geometry.share_depth);
  geometry.folds = needs_folds(geometry.share_depth);
  geometry.blocks_per_multiprocessor = blocks_that_fit(geometry.folds);
  return geometry;
}

}  // namespace cisoid::cuda
