// Fits kernels/select.cuh to a Select, or for long rows kernels/select_digits.cuh.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/layout.hpp"
#include "cuda/order/routes.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

constexpr int most_lanes = 32;
constexpr int largest_block = 512;

// The ranks are an argument, so that one kernel serves every percentile.
class Ranks {
 public:
  Ranks(KernelWriter& writer, const backend::Select& select)
      : word_(writer.structure(
            "ranks", fmt::format("Lanes<Int64, {}>", backend::Select::most_ranks), sizeof ranks_)) {
    std::ranges::copy(select.ranks, ranks_.begin());
    writer.index("rank_count", std::ssize(select.ranks));
  }

  [[nodiscard]] Setting setting() const { return {word_, std::as_bytes(std::span(ranks_))}; }

 private:
  std::array<std::int64_t, backend::Select::most_ranks> ranks_{};
  Word word_;
};

// What the class Teams needs. It is never none, since the emulator's shuffles take a barrier.
std::int64_t team_bytes(int threads, int spacing) {
  return std::int64_t{2} * (threads / warp_size) * spacing * std::int64_t{sizeof(std::int64_t)};
}

Prepared in_registers(Memory& memory, const backend::Order& order, const backend::Select& select) {
  const std::int64_t length = order.load.shape.back();
  const std::int64_t rows = core::element_count(row_axes(order.load));
  const auto team =
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(core::ceil_div(length, most_lanes))));
  const std::int64_t lanes = 4 * core::ceil_div(length, 4 * std::int64_t{team});
  const int side_by_side =
      std::max(sector_bytes / itemsize(backend::result_dtype(order.load)), warp_size / team);
  const int spacing =
      has_dense_columns(order.load) ? std::min(side_by_side, largest_block / team) : 1;
  const int threads = std::max(team * spacing, warp_size);

  KernelWriter writer = row_writer(order, team * lanes);
  writer.constant("team", team);
  writer.constant("lanes", lanes);
  writer.constant("spacing", spacing);
  const Ranks ranks(writer, select);
  return executable(std::move(writer).build(memory, "select_in_registers",
                                            {threads, team_bytes(threads, spacing)}, "select"),
                    {fmt::format("bisection of {} x {} keys in registers", team, lanes)},
                    [=](const Kernel& kernel, const backend::Bindings& bindings) {
                      kernel.launch(bindings, core::ceil_div(rows, threads / team),
                                    {ranks.setting()});
                    });
}

Prepared by_digits(Memory& memory, const backend::Order& order, const backend::Select& select) {
  enum Phase : std::uint8_t { starting, counting, picking };
  constexpr int digit_bits = 11;
  constexpr std::int64_t bins = 1 << digit_bits;
  constexpr int lanes = 8;
  constexpr std::int64_t tile = std::int64_t{block_threads} * lanes;
  constexpr std::int64_t longest_stretch = 1 << 30;  // A block's counts have 32 bits.
  constexpr std::int64_t record_bytes = 16;          // Of a Search, and of a Beyond.
  const std::int64_t length = order.load.shape.back();
  const std::int64_t searches = core::element_count(order.store.shape);
  const std::int64_t tiles = core::ceil_div(length, tile);
  // Each block adds a whole histogram to global memory, so there are no more than fill the card.
  const std::int64_t shares = choose_splits(memory.gpu(), 4 * searches, tiles);
  const std::int64_t stretch = std::min(tile * core::ceil_div(tiles, shares), longest_stretch);
  const std::int64_t splits = core::ceil_div(length, stretch);
  const auto digits = static_cast<int>(
      core::ceil_div(8L * itemsize(backend::result_dtype(order.load)), digit_bits));
  const std::int64_t histogram_bytes = searches * bins * std::int64_t{sizeof(std::uint64_t)};

  KernelWriter writer = row_writer(order, stretch);
  writer.constant("digit_bits", digit_bits);
  writer.constant("lanes", lanes);
  writer.constant("starting", starting);
  writer.constant("counting", counting);
  writer.index("stretch", stretch);
  writer.index("splits", splits);
  const Ranks ranks(writer, select);
  const Word phase_word = writer.index("phase");
  const Word shift_word = writer.index("shift");
  const Word histograms_word = writer.pointer("histograms", "UInt64");
  const Word searches_word = writer.pointer("searches", "Search");
  const Word beyond_word = writer.pointer("beyond", "Beyond");

  const auto launch = [=, &memory](const Kernel& kernel, const backend::Bindings& bindings) {
    const auto histograms = memory.allocate(histogram_bytes);
    const auto records = memory.allocate(searches * record_bytes);
    const auto beyond = memory.allocate(searches * splits * record_bytes);
    const auto run = [&](Phase phase, int shift) {
      kernel.launch(bindings, phase == counting ? searches * splits : searches,
                    {ranks.setting(),
                     {phase_word, phase},
                     {shift_word, shift},
                     {histograms_word, histograms.get()},
                     {searches_word, records.get()},
                     {beyond_word, beyond.get()}});
    };
    run(starting, 0);
    for (int digit = digits - 1; digit >= 0; --digit) {
      run(counting, digit * digit_bits);
      run(picking, digit * digit_bits);
    }
  };
  const std::int64_t shared_bytes =
      team_bytes(block_threads, 1) + bins * std::int64_t{sizeof(std::uint32_t)};
  return executable(
      std::move(writer).build(memory, "select_digits", {block_threads, shared_bytes, 4}),
      {fmt::format("{} digits, counted in {} stretches a row", digits, splits), 1 + 2 * digits,
       histogram_bytes},
      launch);
}

}  // namespace

Prepared prepare(Memory& memory, const backend::Order& order, const backend::Select& select) {
  const bool fits = order.load.shape.back() <= std::int64_t{largest_block} * most_lanes;
  return fits ? in_registers(memory, order, select) : by_digits(memory, order, select);
}

}  // namespace cisoid::cuda
