#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/layout.hpp"
#include "cuda/polyphase/methods.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using core::ceil_div;

constexpr int longest_chunk = 24;
constexpr std::int64_t many_rows = 256;
constexpr std::int64_t most_tap_bytes = 16 << 10;
// A multiprocessor has room for this many blocks, within the limits below, and for one more if they
// have half the sums.
constexpr int resident_blocks = 3;
constexpr int most_sum_bytes = 128;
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

// The sizes that a filter gives its tiles.
struct Period {
  std::int64_t outputs;
  std::int64_t phases;
  std::int64_t reach;  // How many periods the taps cover.
  int sample_bytes;
};

// One of about so many threads, in as few slices as fit.
std::optional<Tile> fit_tile(const Period& period, std::int64_t depth, std::int64_t threads) {
  const auto [outputs, phases, reach, sample_bytes] = period;
  if (depth * outputs * sample_bytes > most_sum_bytes) return std::nullopt;
  const std::int64_t banks = 128 / sample_bytes;
  for (std::int64_t slices = 1; slices <= std::min(phases, threads / warp_size); ++slices) {
    // Slices that wait for the others to take a last phase may waste an eighth of the time.
    if (8 * phases < 7 * slices * ceil_div(phases, slices)) continue;
    const std::int64_t warps = (2 * threads / warp_size + slices) / (2 * slices);
    Tile tile{depth, slices, warps * warp_size, 0};
    // Each line starts where the one before leaves the banks, as a warp writes its samples.
    tile.pitch = tile.periods() + reach;
    while (phases > 1 && tile.pitch % banks != ceil_div(banks, phases)) ++tile.pitch;
    if (phases * tile.pitch * sample_bytes <= most_line_bytes) return tile;
  }
  return std::nullopt;
}

constexpr std::int64_t depths[] = {15, 11, 7, 5, 3, 1};

// For few rows, the deepest that fits, so that one kernel serves all their lengths.
std::optional<Tile> deepest_tile(const Period& period, std::int64_t row_periods) {
  for (const std::int64_t depth : depths) {
    if (const std::optional<Tile> tile = fit_tile(period, depth, block_threads))
      return 2 * row_periods >= tile->periods() ? tile : std::nullopt;
  }
  return std::nullopt;
}

// For many rows, a smaller tile may waste less at the end of each.
std::optional<Tile> cheapest_tile(const Period& period, std::int64_t row_periods) {
  constexpr std::int64_t most_staged_samples = 48;  // By a thread, which holds them in registers.
  std::optional<Tile> best;
  double least = 0;
  for (std::int64_t threads = block_threads; threads >= warp_size; threads /= 2) {
    for (const std::int64_t depth : depths) {
      const std::optional<Tile> tile = fit_tile(period, depth, threads);
      if (!tile || tile->periods() > 4 * row_periods ||
          period.phases * tile->pitch > most_staged_samples * tile->threads()) {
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
  if (std::max({filter.up, filter.down, filter.taps}) > 1 << 12) return nullptr;
  const std::int64_t common = std::gcd(filter.up, filter.down);
  const std::int64_t outputs = filter.up / common;
  const std::int64_t phases = filter.down / common;
  const std::int64_t start = start_sample(filter);
  const std::int64_t first_tap = filter.offset - start * filter.up;
  const std::int64_t window = (first_tap + (outputs - 1) * filter.down) / filter.up + 1;
  const std::int64_t per_phase = ceil_div(window, phases);
  const std::int64_t chunks =
      ceil_div(per_phase, std::clamp<std::int64_t>(96 / outputs, 1, longest_chunk));
  const std::int64_t chunk = ceil_div(per_phase, chunks);

  const int tap_bytes = itemsize(filter.taps_dtype);
  const int sample_bytes = itemsize(backend::result_dtype(filter.load));
  const std::int64_t chunk_bytes = ceil_div(chunk * outputs * tap_bytes, 16) * 16;
  const std::int64_t bank_bytes = phases * chunks * chunk_bytes;
  const Period period{outputs, phases, chunks * chunk, sample_bytes};
  const std::int64_t rows = core::element_count(row_axes(filter.load));
  const std::int64_t row_outputs = filter.store.shape.back();
  const std::int64_t row_periods = ceil_div(row_outputs, outputs);
  std::optional<Tile> tile = deepest_tile(period, row_periods);
  if (rows >= many_rows && (!tile || row_periods < 8 * tile->periods())) {
    if (const std::optional<Tile> other = cheapest_tile(period, row_periods)) tile = other;
  }
  if (!tile || bank_bytes > most_tap_bytes) return nullptr;

  const std::int64_t tiles_per_row = ceil_div(row_outputs, tile->periods() * outputs);
  const std::int64_t last_sample =
      start + (tiles_per_row * tile->periods() + chunks * chunk) * phases;
  const std::int64_t overhang =
      std::max({last_sample - filter.load.shape.back(), -start, tile->periods() * outputs}) +
      2 * tile->threads();
  KernelWriter writer(fits_32_bits({&filter.load, &filter.store}, overhang));
  writer.type("Tap", type_name(filter.taps_dtype));
  writer.constant("outputs_in_period", outputs);
  writer.constant("phases", phases);
  writer.constant("chunks", chunks);
  writer.constant("chunk", chunk);
  writer.constant("chunk_entries", chunk_bytes / tap_bytes);
  writer.constant("depth", tile->depth);
  writer.constant("slices", tile->slices);
  writer.constant("pitch", tile->pitch);
  writer.index("up", filter.up);
  writer.index("down", filter.down);
  writer.index("start_sample", start);
  writer.index("first_tap", first_tap);
  writer.index("tiles_per_row", tiles_per_row);
  write_signals(writer, filter);
  const std::int64_t slots =
      std::max(phases * tile->pitch, tile->threads() * (tile->depth * outputs | 1));
  const bool has_few_sums = 2 * tile->depth * outputs * sample_bytes <= most_sum_bytes;
  constexpr int most_resident_blocks = 16;  // On sm_75.
  const int resident = std::min((resident_blocks + (has_few_sums ? 1 : 0)) *
                                    std::max(1, block_threads / static_cast<int>(tile->threads())),
                                most_resident_blocks);
  return executable(
      std::move(writer).build(
          memory, "polyphase_small",
          {static_cast<int>(tile->threads()), bank_bytes + slots * sample_bytes, resident}),
      rows * tiles_per_row,
      fmt::format("{} x {} outputs a thread, {} slices", tile->depth, outputs, tile->slices));
}

}  // namespace cisoid::cuda
