#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/layout.hpp"
#include "cuda/polyphase/methods.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using core::ceil_div;

constexpr int longest_chunk = 24;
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
  std::int64_t pitch;

  // Whole warps for each slice, and about block_threads in all.
  [[nodiscard]] std::int64_t threads() const {
    return slices * warp_size * ((2 * block_threads / warp_size + slices) / (2 * slices));
  }
  [[nodiscard]] std::int64_t periods() const { return threads() / slices * depth; }
};

// The deepest that fits, in as few slices as it can.
std::optional<Tile> choose_tile(std::int64_t outputs, std::int64_t phases, std::int64_t reach,
                                int sample_bytes) {
  const std::int64_t banks = 128 / sample_bytes;
  for (const std::int64_t depth : {15, 11, 7, 5, 3, 1}) {
    if (depth * outputs * sample_bytes > most_sum_bytes) continue;
    for (std::int64_t slices = 1;
         slices <= std::min<std::int64_t>(phases, block_threads / warp_size); ++slices) {
      // Slices that wait for the others to take a last phase may waste an eighth of the time.
      if (8 * phases < 7 * slices * ceil_div(phases, slices)) continue;
      Tile tile{depth, slices, 0};
      // Each line starts where the one before leaves the banks, as a warp writes its samples.
      tile.pitch = tile.periods() + reach;
      while (phases > 1 && tile.pitch % banks != ceil_div(banks, phases)) ++tile.pitch;
      if (phases * tile.pitch * sample_bytes <= most_line_bytes) return tile;
    }
  }
  return std::nullopt;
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
  const std::optional<Tile> tile = choose_tile(outputs, phases, chunks * chunk, sample_bytes);
  const std::int64_t row_outputs = filter.store.shape.back();
  if (!tile || bank_bytes > most_tap_bytes || 2 * row_outputs < tile->periods() * outputs)
    return nullptr;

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
  const int resident = resident_blocks + (has_few_sums ? 1 : 0);
  return executable(
      std::move(writer).build(
          memory, "polyphase_small",
          {static_cast<int>(tile->threads()), bank_bytes + slots * sample_bytes, resident}),
      core::element_count(row_axes(filter.load)) * tiles_per_row,
      fmt::format("{} x {} outputs a thread, {} slices", tile->depth, outputs, tile->slices));
}

}  // namespace cisoid::cuda
