#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/layout.hpp"
#include "cuda/polyphase/methods.hpp"
#include "cuda/polyphase/phase_bank.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using core::ceil_div;

constexpr std::int64_t many_rows = 256;
// A multiprocessor has room for this many blocks, within the limits on their lines and sums, and
// for one more if they have half the sums. Long sums take twice the registers.
constexpr int resident_blocks = 3;
constexpr int most_line_bytes = 40 << 10;

// The names are those of kernels/polyphase_small.cuh.
struct Tile {
  std::int64_t depth;
  std::int64_t slices;
  std::int64_t slice_threads;
  std::int64_t pitch;

  [[nodiscard]] std::int64_t threads() const { return slices * slice_threads; }
  [[nodiscard]] std::int64_t periods() const { return slice_threads * depth; }
};

// One of about so many threads, in as few slices as fit.
std::optional<Tile> fit_tile(const PhaseBank& bank, std::int64_t depth, std::int64_t threads) {
  if (bank.sum_bytes(depth) > PhaseBank::most_sum_bytes) return std::nullopt;
  const std::int64_t phases = bank.phases;
  const std::int64_t banks = 128 / bank.sample_bytes;
  for (std::int64_t slices = 1; slices <= std::min(phases, threads / warp_size); ++slices) {
    // Slices that wait for the others to take a last phase may waste an eighth of the time.
    if (8 * phases < 7 * slices * ceil_div(phases, slices)) continue;
    const std::int64_t warps = (2 * threads / warp_size + slices) / (2 * slices);
    Tile tile{depth, slices, warps * warp_size, 0};
    // Each line starts where the one before leaves the banks, as a warp writes its samples.
    tile.pitch = tile.periods() + bank.reach();
    while (phases > 1 && tile.pitch % banks != ceil_div(banks, phases)) ++tile.pitch;
    if (phases * tile.pitch * bank.sample_bytes <= most_line_bytes) return tile;
  }
  return std::nullopt;
}

// For few rows, the deepest that fits, so that one kernel serves all their lengths.
std::optional<Tile> deepest_tile(const PhaseBank& bank, std::int64_t row_periods) {
  for (const std::int64_t depth : PhaseBank::depths) {
    if (const std::optional<Tile> tile = fit_tile(bank, depth, block_threads))
      return 2 * row_periods >= tile->periods() ? tile : std::nullopt;
  }
  return std::nullopt;
}

// For many rows, a smaller tile may waste less at the end of each.
std::optional<Tile> cheapest_tile(const PhaseBank& bank, std::int64_t row_periods) {
  constexpr std::int64_t most_staged_samples = 48;  // By a thread, which holds them in registers.
  std::optional<Tile> best;
  double least = 0;
  for (std::int64_t threads = block_threads; threads >= warp_size; threads /= 2) {
    for (const std::int64_t depth : PhaseBank::depths) {
      const std::optional<Tile> tile = fit_tile(bank, depth, threads);
      if (!tile || tile->periods() > 4 * row_periods ||
          bank.phases * tile->pitch > most_staged_samples * tile->threads()) {
        continue;
      }
      // A thread's reads cost about as much as three more periods, and a block's start as eight
      // more threads.
      const auto cost = static_cast<double>(ceil_div(row_periods, tile->periods()) * (depth + 3) *
                                            (tile->slice_threads + 8));
      if (!best || cost < least) std::tie(best, least) = std::pair(tile, cost);
    }
  }
  return best;
}

}  // namespace

Prepared prepare_small(Memory& memory, const backend::Polyphase& filter) {
  const std::optional<PhaseBank> bank = PhaseBank::of(filter);
  if (!bank) return nullptr;
  const std::int64_t rows = core::element_count(row_axes(filter.load));
  const std::int64_t row_periods = ceil_div(filter.store.shape.back(), bank->outputs);
  std::optional<Tile> tile = deepest_tile(*bank, row_periods);
  if (rows >= many_rows && (!tile || row_periods < 8 * tile->periods())) {
    if (const std::optional<Tile> other = cheapest_tile(*bank, row_periods)) tile = other;
  }
  if (!tile) return nullptr;

  const auto threads = static_cast<int>(tile->threads());
  const std::int64_t tiles_per_row = ceil_div(row_periods, tile->periods());
  KernelWriter writer = bank->writer(filter, tile->depth, tile->periods(), threads);
  const bool is_long = bank->is_long(tile->slices);
  writer.constant("is_long", is_long ? 1 : 0);
  writer.constant("slices", tile->slices);
  writer.constant("pitch", tile->pitch);
  writer.index("tiles_per_row", tiles_per_row);

  const std::int64_t slots =
      std::max(bank->phases * tile->pitch, threads * (tile->depth * bank->outputs | 1));
  constexpr int most_resident_blocks = 16;  // On sm_75.
  const bool has_few_sums = 2 * bank->sum_bytes(tile->depth) <= PhaseBank::most_sum_bytes;
  const int resident = std::min((resident_blocks + (has_few_sums ? 1 : 0) - (is_long ? 1 : 0)) *
                                    std::max(1, block_threads / threads),
                                most_resident_blocks);
  return executable(
      std::move(writer).build(memory, "polyphase_small",
                              {threads, bank->bytes() + slots * bank->sample_bytes, resident}),
      rows * tiles_per_row,
      fmt::format("{} x {} outputs a thread, {} slices", tile->depth, bank->outputs, tile->slices));
}

}  // namespace cisoid::cuda
