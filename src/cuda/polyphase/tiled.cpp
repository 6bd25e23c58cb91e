#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/layout.hpp"
#include "cuda/kernels/long_sums.hpp"
#include "cuda/polyphase/methods.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Polyphase;
using core::ceil_div;

constexpr int window_step = 4;
constexpr int usual_warps = 8;
constexpr int bytes_in_flight = 96;
// An upper bound. Asking the kernel would wait for it to compile.
constexpr int bank_kernel_bytes = 16 << 10;
// Keeps the tiles' index arithmetic far inside 64 bits. Larger rates would not fill a tile anyway.
constexpr std::int64_t largest_tiled_rate = 1 << 20;

// The names are those of kernels/polyphase.cuh.
struct Tiles {
  int group;
  int depth;
  int warps;
  std::int64_t period_outputs;
  std::int64_t period_samples;
  std::int64_t blocks_per_period;
  std::int64_t window;
  std::int64_t segment;     // The samples that a block needs of one period.
  std::int64_t row_bytes;   // Of all the periods' rows.
  std::int64_t bank_bytes;  // Of the block's own taps, or 0 if they are too many to stage.

  [[nodiscard]] std::int64_t shared_bytes() const { return row_bytes + bank_bytes; }
  [[nodiscard]] int periods() const { return warp_size * depth; }
};

Tiles lay_out(const Polyphase& filter, int group, int depth) {
  const std::int64_t common = std::gcd(filter.up, filter.down);
  const std::int64_t repeats =
      std::max<std::int64_t>(1, std::int64_t{usual_warps} * group / (filter.up / common));
  Tiles tiles{};
  tiles.group = group;
  tiles.depth = depth;
  tiles.period_outputs = repeats * (filter.up / common);
  tiles.period_samples = repeats * (filter.down / common);
  const std::int64_t groups = ceil_div(tiles.period_outputs, group);
  tiles.blocks_per_period = ceil_div(groups, usual_warps * 3 / 2);
  tiles.warps = static_cast<int>(ceil_div(groups, tiles.blocks_per_period));
  tiles.window =
      window_step *
      ceil_div(((group - 1) * filter.down + filter.taps - 1) / filter.up + 1, window_step);
  tiles.segment =
      ceil_div(std::int64_t{tiles.warps - 1} * group * filter.down, filter.up) + tiles.window;
  const std::int64_t pitch = std::max(tiles.segment, std::int64_t{tiles.warps} * group) | 1;
  tiles.row_bytes = std::min(pitch, largest_tiled_rate) * tiles.periods() *
                    itemsize(backend::result_dtype(filter.load));
  tiles.bank_bytes = std::min(tiles.window, largest_tiled_rate) * tiles.warps * group *
                     itemsize(filter.taps_dtype);
  if (tiles.bank_bytes > tiles.row_bytes / 2) tiles.bank_bytes = 0;
  return tiles;
}

// The largest tiles that leave room for several blocks on a multiprocessor, or failing that for
// two.
std::optional<Tiles> choose_tiles(const Gpu& gpu, const Polyphase& filter) {
  if (std::max(filter.up, filter.down) > largest_tiled_rate) return std::nullopt;
  for (const std::int64_t budget : {72 << 10, 112 << 10}) {
    for (const auto& [group, depth] : {std::pair(8, 4), {8, 2}, {8, 1}, {4, 1}, {2, 1}}) {
      const Tiles tiles = lay_out(filter, group, depth);
      const bool mostly_full =
          2 * filter.store.shape.back() >= tiles.periods() * tiles.period_outputs;
      if (mostly_full && tiles.shared_bytes() <= std::min(budget, gpu.shared_bytes_per_block))
        return tiles;
    }
  }
  return std::nullopt;
}

// The parts that say where each group's window lies. Returns the word of the bank's address.
Word write_windows(KernelWriter& writer, const Polyphase& filter, const Tiles& tiles) {
  writer.type("Tap", type_name(filter.taps_dtype));
  writer.constant("group", tiles.group);
  writer.index("up", filter.up);
  writer.index("down", filter.down);
  writer.index("window", tiles.window);
  writer.index("start_phase",
               filter.offset - filter.taps + filter.up - start_sample(filter) * filter.up);
  writer.index("start_sample", start_sample(filter));
  return writer.pointer("bank", "Tap");
}

Prepared prepare_tiles(Memory& memory, const Polyphase& filter, const Tiles& tiles) {
  const std::int64_t period_batches =
      ceil_div(filter.store.shape.back(), tiles.periods() * tiles.period_outputs);
  const std::int64_t padded_outputs = tiles.blocks_per_period * tiles.warps * tiles.group;
  const std::int64_t blocks =
      core::element_count(row_axes(filter.load)) * period_batches * tiles.blocks_per_period;
  const std::int64_t bank_entries = padded_outputs * tiles.window;
  const std::int64_t bank_bytes = bank_entries * itemsize(filter.taps_dtype);

  KernelWriter bank(false);
  const Word bank_output_word = write_windows(bank, filter, tiles);
  bank.index("entries", bank_entries);
  write_taps(bank, filter);
  const Kernel bank_kernel =
      std::move(bank).build(memory, "polyphase_bank", {block_threads}, "polyphase");

  // Tiles hang over both ends of a row.
  const std::int64_t last_sample =
      (period_batches * tiles.periods() + 2) * tiles.period_samples + filter.offset / filter.up;
  const std::int64_t overhang =
      std::max({last_sample - filter.load.shape.back(), filter.taps / filter.up,
                (tiles.periods() + 2) * tiles.period_outputs}) +
      2 * tiles.segment + 512;
  KernelWriter writer(fits_32_bits({&filter.load, &filter.store}, overhang) &&
                      padded_outputs * filter.down < (1 << 30) && bank_entries < (1 << 30));
  const Word bank_input_word = write_windows(writer, filter, tiles);
  const std::int64_t values_in_flight =
      bytes_in_flight / itemsize(backend::result_dtype(filter.load));
  const std::int64_t load_lanes =
      ceil_div(ceil_div(tiles.segment, warp_size), ceil_div(tiles.segment, 6 * warp_size));
  const std::int64_t rows_per_warp = ceil_div(tiles.periods(), tiles.warps);
  writer.constant("depth", tiles.depth);
  writer.constant("warps", tiles.warps);
  const bool is_long = kernels::is_long_sum(ceil_div(filter.taps, filter.up));
  writer.constant("is_long", is_long ? 1 : 0);
  writer.constant("window_step", window_step);
  writer.constant("load_lanes", load_lanes);
  writer.constant("rows_in_flight",
                  ceil_div(rows_per_warp, ceil_div(rows_per_warp * load_lanes, values_in_flight)));
  writer.constant("stages_taps", tiles.bank_bytes > 0 ? 1 : 0);
  writer.index("row_bytes", tiles.row_bytes);
  writer.index("period_outputs", tiles.period_outputs);
  writer.index("period_samples", tiles.period_samples);
  writer.index("blocks_per_period", tiles.blocks_per_period);
  writer.index("period_batches", period_batches);
  writer.index("segment", tiles.segment);
  writer.index("pitch", tiles.segment | 1);
  write_signals(writer, filter);
  // As many blocks as shared memory allows, if each thread keeps room for its sums.
  const int registers = 32 + (is_long ? 2 : 1) * tiles.depth * tiles.group *
                                 itemsize(backend::result_dtype(filter.load)) / 4;
  const auto resident = static_cast<int>(std::max<std::int64_t>(
      1, std::min<std::int64_t>(
             memory.gpu().shared_bytes_per_block / tiles.shared_bytes(),
             registers_per_multiprocessor / (registers * tiles.warps * warp_size))));

  return executable(
      std::move(writer).build(memory, "polyphase",
                              {tiles.warps * warp_size, tiles.shared_bytes(), resident}),
      {fmt::format("{} x {} outputs a thread, from a table of {} bytes", tiles.depth, tiles.group,
                   bank_bytes)},
      [=, &memory](const Kernel& kernel, const backend::Bindings& bindings) {
        const auto table = memory.allocate(bank_bytes);
        bank_kernel.launch(bindings, ceil_div(bank_entries, block_threads),
                           {{bank_output_word, table.get()}});
        kernel.launch(bindings, blocks, {{bank_input_word, table.get()}});
      },
      bank_kernel_bytes);
}

}  // namespace

Prepared prepare_tiled(Memory& memory, const Polyphase& filter) {
  const std::optional<Tiles> tiles = choose_tiles(memory.gpu(), filter);
  return tiles ? prepare_tiles(memory, filter, *tiles) : nullptr;
}

}  // namespace cisoid::cuda
