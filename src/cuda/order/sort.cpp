// Fits kernels/merge_sort.cuh or radix_sort.cuh to a Sort. A partition is sorted whole.
#include <fmt/format.h>

#include <bit>

#include "core/layout.hpp"
#include "cuda/order/routes.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

// A key, or a key with its position.
std::int64_t bytes_of_item(const backend::Order& order, bool gives_positions) {
  const int key_bytes = itemsize(backend::result_dtype(order.load));
  if (!gives_positions) return key_bytes;
  return key_bytes == 4 && order.load.shape.back() < (std::int64_t{1} << 31) ? 8 : 16;
}

KernelWriter item_writer(const backend::Order& order, const backend::Sort& sort,
                         std::int64_t overhang) {
  const std::int64_t item_bytes = bytes_of_item(order, sort.gives_positions);
  KernelWriter writer = row_writer(order, overhang);
  writer.type("Item", item_bytes == 16 ? "WideItem" : item_bytes == 8 ? "Int64" : "int");
  writer.constant("gives_positions", sort.gives_positions ? 1 : 0);
  return writer;
}

Prepared by_merging(Memory& memory, const backend::Order& order, const backend::Sort& sort) {
  enum Phase : std::uint8_t { sorting, searching, merging };
  const std::int64_t length = order.load.shape.back();
  const std::int64_t rows = core::element_count(row_axes(order.load));
  const std::int64_t item_bytes = bytes_of_item(order, sort.gives_positions);
  // A block's tiles take up to 36 KiB. Long rows all take one kernel.
  const int most_lanes = item_bytes == 16 ? 9 : 17;
  const auto useful = static_cast<std::uint64_t>(core::ceil_div(length, most_lanes));
  const auto team = static_cast<int>(std::min<std::uint64_t>(std::bit_ceil(useful), block_threads));
  const std::int64_t lanes = std::min<std::int64_t>(core::ceil_div(length, team) | 1, most_lanes);
  const std::int64_t tiles = core::ceil_div(length, team * lanes);
  const int rounds = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(tiles - 1)));
  const std::int64_t array_bytes = rows * tiles * team * lanes * item_bytes;

  KernelWriter writer = item_writer(order, sort, team * lanes);
  writer.constant("has_rounds", rounds > 0 ? 1 : 0);
  writer.constant("team", team);
  writer.constant("lanes", lanes);
  writer.constant("searching", searching);
  writer.constant("merging", merging);
  writer.index("tiles", tiles);
  const Word phase_word = writer.index("phase", sorting);
  const Word run_word = writer.index("run_tiles");
  const Word from_word = writer.pointer("from", "Item");
  const Word to_word = writer.pointer("to", "Item");
  const Word shares_word = writer.pointer("shares", "Int64");

  const auto launch = [=, &memory](const Kernel& kernel, const backend::Bindings& bindings) {
    const std::int64_t blocks = core::ceil_div(rows * tiles, block_threads / team);
    if (rounds == 0) return kernel.launch(bindings, blocks);
    auto from = memory.allocate(array_bytes);
    auto to = rounds > 1 ? memory.allocate(array_bytes) : nullptr;
    const auto shares = memory.allocate(blocks * std::int64_t{sizeof(std::int64_t)});
    kernel.launch(bindings, blocks, {{to_word, from.get()}});
    for (int round = 0; round < rounds; ++round, std::swap(from, to)) {
      for (const Phase phase : {searching, merging}) {
        kernel.launch(bindings, phase == merging ? blocks : core::ceil_div(blocks, block_threads),
                      {{phase_word, phase},
                       {run_word, std::int64_t{1} << round},
                       {from_word, from.get()},
                       {to_word, round + 1 < rounds ? to.get() : nullptr},
                       {shares_word, shares.get()}});
      }
    }
  };
  return executable(
      std::move(writer).build(memory, "merge_sort",
                              {block_threads, (block_threads * lanes + 1) * item_bytes, 3}),
      {fmt::format("merge sort of {} x {} items a tile, {} tiles a row", team, lanes, tiles),
       1 + 2 * rounds, std::min(rounds, 2) * array_bytes},
      launch);
}

Prepared by_digits(Memory& memory, const backend::Order& order, const backend::Sort& sort) {
  enum Phase : std::uint8_t { counting, summing, moving };
  constexpr int digits = 4;
  constexpr std::int64_t bins = block_threads;
  constexpr std::int64_t lanes = 16;
  constexpr std::int64_t tile = block_threads * lanes;
  constexpr int blocks_per_multiprocessor = 3;
  constexpr std::int64_t count_bytes = 4;
  const std::int64_t rows = core::element_count(row_axes(order.load));
  const std::int64_t item_bytes = bytes_of_item(order, sort.gives_positions);
  const std::int64_t tiles = core::ceil_div(order.load.shape.back(), tile);
  const std::int64_t busy_blocks = 4L * blocks_per_multiprocessor * memory.gpu().multiprocessors;
  const std::int64_t stretch_tiles = std::min(tiles, core::ceil_div(rows * tiles, busy_blocks));
  const std::int64_t splits = core::ceil_div(tiles, stretch_tiles);
  const std::int64_t array_bytes = rows * tiles * tile * item_bytes;

  KernelWriter writer = item_writer(order, sort, stretch_tiles * tile);
  writer.constant("lanes", lanes);
  writer.constant("counting", counting);
  writer.constant("summing", summing);
  writer.index("padded_length", tiles * tile);
  writer.index("stretch", stretch_tiles * tile);
  writer.index("splits", splits);
  const Word phase_word = writer.index("phase");
  const Word digit_word = writer.index("digit");
  const Word from_word = writer.pointer("from", "Item");
  const Word to_word = writer.pointer("to", "Item");
  const Word counts_word = writer.pointer("counts", "int");

  const auto launch = [=, &memory](const Kernel& kernel, const backend::Bindings& bindings) {
    auto from = memory.allocate(array_bytes);
    auto to = memory.allocate(array_bytes);
    const auto counts = memory.allocate(rows * bins * (splits + 1) * count_bytes);
    for (int digit = 0; digit < digits; ++digit, std::swap(from, to)) {
      for (const Phase phase : {counting, summing, moving}) {
        kernel.launch(bindings,
                      rows * (phase == summing ? bins * warp_size / block_threads : splits),
                      {{phase_word, phase},
                       {digit_word, digit},
                       {from_word, digit > 0 ? from.get() : nullptr},
                       {to_word, digit + 1 < digits ? to.get() : nullptr},
                       {counts_word, counts.get()}});
      }
    }
  };
  const std::int64_t shared_bytes =
      tile * item_bytes + (block_threads / warp_size + 2) * bins * count_bytes;
  return executable(
      std::move(writer).build(memory, "radix_sort",
                              {block_threads, shared_bytes, blocks_per_multiprocessor}),
      {fmt::format("radix sort in {} stretches a row", splits), 3 * digits, 2 * array_bytes},
      launch);
}

}  // namespace

Prepared prepare(Memory& memory, const backend::Order& order, const backend::Sort& sort) {
  // Four digits take as long as nine rounds of merges, or in a small job as four, since each round
  // then waits for its search.
  const std::int64_t length = order.load.shape.back();
  const bool is_small = core::element_count(order.load.shape) <= 1 << 22;
  const bool suits_digits = itemsize(backend::result_dtype(order.load)) == 4 &&
                            length > (is_small ? 1 << 16 : 1 << 21) && length < 1 << 30;
  return suits_digits ? by_digits(memory, order, sort) : by_merging(memory, order, sort);
}

}  // namespace cisoid::cuda
