#include "cuda/spectral/cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/cache.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/spectral/stages.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using core::ceil_div;

constexpr int first_architecture = 90;
constexpr int most_threads = 1024;
constexpr int largest_radix = 32;
// A thread's points take up to half of its registers.
constexpr int most_thread_bytes = 256;
constexpr int least_line_bytes = 64;

// A cluster lies in one of a card's eight or fewer processing clusters. Only the largest cards are
// sure to have one with room for more blocks than the portable number.
int most_blocks(const Gpu& gpu) {
  const bool is_large =
      gpu.multiprocessors >= 128 && (gpu.architecture == 90 || gpu.architecture == 100);
  return is_large ? 2 * portable_cluster_blocks : portable_cluster_blocks;
}

bool has_quick_butterflies(std::int64_t length) {
  for (const int prime : {2, 3, 5, 7}) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

// The most points that a thread holds in a stage.
int points_of(const Geometry& lines) {
  std::int64_t most = 0;
  for (const Radix& radix : lines.radices) {
    most = std::max(most, ceil_div(lines.length / radix.outer, lines.row_threads) * radix.outer);
  }
  return static_cast<int>(most);
}

// Lines in two stages. Their cost is the work that threads do, over that which they need to.
std::optional<Geometry> fit_lines(DType dtype, int length, int lines, int threads) {
  std::optional<Geometry> best;
  for (int radix = 2; radix <= largest_radix; ++radix) {
    if (length % radix != 0 || length / radix > radix) continue;
    Geometry one{{{radix}, {length / radix}}, length, threads / lines, lines, true, 1, 0};
    const int points = points_of(one);
    if (points * itemsize(dtype) > most_thread_bytes) continue;
    one.cost = 1.0 * points * one.row_threads / length;
    if (!best || one.cost < best->cost) best = std::move(one);
  }
  return best;
}

// Fitted to timings on an H200.
std::optional<ClusterGeometry> weigh(const Gpu& gpu, const Problem& problem, int blocks, int height,
                                     int threads) {
  const int width = static_cast<int>(problem.length / height);
  const int point_bytes = itemsize(problem.dtype);
  std::optional<Geometry> columns = fit_lines(problem.dtype, height, width / blocks, threads);
  const std::optional<Geometry> rows = fit_lines(problem.dtype, width, height / blocks, threads);
  if (!columns || !rows) return std::nullopt;

  const auto warps = static_cast<int>(ceil_div(threads, warp_size));
  const int points = std::max(points_of(*columns), points_of(*rows));
  const int registers = std::max(64, static_cast<int>(ceil_div(points * point_bytes / 2, 8)) * 8);
  const std::int64_t bytes = problem.length / blocks * point_bytes;
  const int resident =
      std::min(registers_per_multiprocessor / 4 / (warp_size * registers) * 4 / warps,
               static_cast<int>(gpu.shared_bytes_per_block / (bytes + bytes / 8 + 1024)));
  if (resident == 0) return std::nullopt;
  columns->resident_blocks = resident;

  const double work = (columns->cost + rows->cost) / 2 * warps * warp_size / threads;
  const bool has_odd_radix = !std::has_single_bit(static_cast<std::uint64_t>(problem.length));
  double cost = 0.3 + problem.transforms() * work * (has_odd_radix ? 1.15 : 1);
  // With few blocks, one seldom loads while another computes.
  cost *= 1 + 0.65 / std::min(resident, 4);
  for (const int lines : {columns->rows_per_block, rows->rows_per_block})
    cost += (lines * point_bytes % 32 == 0 ? 0 : 0.1) + 8.0 / (lines * point_bytes);
  cost += (problem.is_heavy ? 0.1 : 0.001) * std::max(0, points - 16) + 0.01 * blocks;
  // Large clusters of other sizes leave multiprocessors idle.
  if (blocks > portable_cluster_blocks && blocks != most_blocks(gpu)) cost += 0.25;
  return ClusterGeometry{blocks, *columns, *rows, cost};
}

std::optional<ClusterGeometry> cheapest(const Gpu& gpu, const Problem& problem) {
  const int fewest_lines = least_line_bytes / itemsize(problem.dtype);
  std::optional<ClusterGeometry> best;
  for (int blocks = 2; blocks <= most_blocks(gpu); ++blocks) {
    for (int rows = fewest_lines; rows * blocks <= largest_radix * largest_radix; ++rows) {
      if (problem.length % (std::int64_t{rows} * blocks * blocks) != 0) continue;
      const auto columns = static_cast<int>(problem.length / rows / blocks / blocks);
      if (columns < fewest_lines) break;
      const int step = std::lcm(rows, columns);
      for (int threads = step; threads <= most_threads; threads += step) {
        auto candidate = weigh(gpu, problem, blocks, rows * blocks, threads);
        if (candidate && (!best || candidate->cost < best->cost)) best = std::move(candidate);
      }
    }
  }
  return best;
}

}  // namespace

std::optional<ClusterGeometry> choose_cluster(const Gpu& gpu, const Problem& problem) {
  if (gpu.architecture < first_architecture || problem.operands > 1 || problem.width > 1 ||
      problem.adjacent_rows > 1 || problem.sum_words > 0 ||
      problem.length * itemsize(problem.dtype) > most_blocks(gpu) * gpu.shared_bytes_per_block ||
      !has_quick_butterflies(problem.length)) {
    return std::nullopt;
  }
  static auto* const cache = new core::Cache(std::int64_t{1} << 20);
  using Choice = std::optional<ClusterGeometry>;
  return *cache->get<Choice>(core::Key(gpu.index, problem), [&] {
    return core::Sized<Choice>{std::make_shared<Choice>(cheapest(gpu, problem)),
                               2 * sizeof(Choice)};
  });
}

Prepared prepare_cluster(Memory& memory, const backend::Spectral& spectral) {
  const Problem problem = problem_of(spectral);
  const ClusterGeometry geometry = choose_cluster(memory.gpu(), problem).value();
  std::vector<const backend::Program*> programs;
  backend::for_each_program(spectral, [&](const auto& one) { programs.push_back(&one); });
  KernelWriter writer(fits_32_bits(programs, 0));
  writer.fix_last_axis();
  writer.type("Real", type_name(core::real_type(spectral.dtype)));

  std::int64_t shared_bytes = 0;
  const auto write_lines = [&](std::string_view name, const Geometry& lines) {
    Stages stages = lay_out_stages(
        memory, {.dtype = problem.dtype, .length = lines.length, .has_middle = problem.has_middle},
        lines);
    writer.type(name,
                fmt::format("Lines<Real, {}, {}, {}, {}, {}>", lines.length, lines.rows_per_block,
                            lines.row_threads, stages.outward, stages.back));
    const std::int64_t received =
        std::int64_t{lines.rows_per_block} * (lines.length | 1) * itemsize(problem.dtype);
    shared_bytes = std::max({shared_bytes, stages.shared_bytes, received});
    return stages;
  };
  const Stages columns = write_lines("Columns", geometry.columns);
  const Stages rows = write_lines("Rows", geometry.rows);
  const Word columns_word = writer.pointer("column_twiddles", "const Complex<Real>");
  const Word rows_word = writer.pointer("row_twiddles", "const Complex<Real>");
  writer.constant("blocks", geometry.blocks);
  writer.constant("inverse", spectral.inverse ? 1 : 0);
  writer.constant("has_middle", spectral.middle ? 1 : 0);
  write_rows(writer, spectral.loads.front(), spectral.store);
  if (spectral.middle) writer.program("middle", *spectral.middle, 1);

  const BlockShape block{geometry.columns.rows_per_block * geometry.columns.row_threads,
                         shared_bytes, geometry.columns.resident_blocks, geometry.blocks};
  const std::int64_t blocks = core::element_count(row_axes(spectral.store)) * geometry.blocks;
  return executable(
      std::move(writer).build(memory, "cluster", block),
      {fmt::format("{} x {} points a cluster of {} blocks", geometry.columns.length,
                   geometry.rows.length, geometry.blocks)},
      [=](const Kernel& kernel, const backend::Bindings& bindings) {
        columns.twiddles->acquire(core::Use::read);
        rows.twiddles->acquire(core::Use::read);
        kernel.launch(bindings, blocks,
                      {{columns_word, columns.twiddles.get()}, {rows_word, rows.twiddles.get()}});
      },
      columns.twiddle_bytes + rows.twiddle_bytes);
}

}  // namespace cisoid::cuda
