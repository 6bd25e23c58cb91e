// The weights in this model were fitted to timings on an H100, and those for halved rows on an
// H200.
#include "cuda/spectral/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "core/cache.hpp"
#include "core/layout.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

constexpr int largest_radix = 32;
constexpr int most_threads = 1024;
// A thread's points are unrolled, and more would take seconds to compile.
constexpr int most_points = 32;
constexpr int least_spare_registers = 28;
constexpr int fewest_spare_registers = 14;  // With some spilt.
// The instructions that a card runs in the time that it reads and writes one point.
constexpr int instructions_per_pass = 130;

using Radices = std::vector<Radix>;

// Appends each way to go on from `so_far` with radices that do not grow.
void factorize(int rest, int stages_left, Radices& so_far, std::vector<Radices>& all) {
  if (rest == 1) return all.push_back(so_far);
  if (stages_left == 0) return;
  for (int radix = so_far.empty() ? largest_radix : so_far.back().outer; radix > 1; --radix) {
    if (rest % radix != 0) continue;
    so_far.push_back({radix});
    factorize(rest / radix, stages_left - 1, so_far, all);
    so_far.pop_back();
  }
}

// Those with the fewest stages, or one more.
std::vector<Radices> factorizations(int length) {
  if (length == 1) return {{{1}}};
  std::vector<Radices> all;
  Radices so_far;
  int stages = 0;
  while (all.empty()) factorize(length, ++stages, so_far, all);
  all.clear();
  factorize(length, stages + 1, so_far, all);
  return all;
}

// A matrix's smallest radices meet in the middle, where they may share a stage.
std::vector<Radices> factorizations(int height, int width) {
  if (width == 1) return factorizations(height);
  std::vector<Radices> all;
  const std::vector<Radices> of_width = factorizations(width);
  for (const Radices& down : factorizations(height)) {
    for (const Radices& along : of_width) {
      Radices both = down;
      both.insert(both.end(), along.rbegin(), along.rend());
      all.push_back(both);
      if (down.size() == 1 || along.size() == 1) continue;
      if (down.back().outer * along.back().outer > largest_radix) continue;
      both[down.size() - 1].inner = along.back().outer;
      both.erase(both.begin() + std::ssize(down));
      all.push_back(both);
    }
  }
  return all;
}

// A thread's instructions for one butterfly, with its twiddles and its exchange.
double instructions_of(int radix) {
  double each_point = 7;
  for (int rest = radix, prime = 2; rest > 1; ++prime) {
    for (; rest % prime == 0; rest /= prime)
      each_point += prime == 2 ? 2.4 : (prime - 1.0) * (prime + 4) / prime;
  }
  return 12 + each_point * radix;
}

// How a row's threads share its butterflies.
struct Workload {
  int threads;
  int points = 0;  // The most that a thread holds, of all operands.
  int butterflies = 0;
  double instructions = 0;  // For each point of one transform.
};

Workload workload_of(const Problem& problem, const Radices& radices, int threads) {
  const int length = static_cast<int>(problem.length * problem.width);
  Workload result{threads};
  for (const Radix& radix : radices) {
    const int each = static_cast<int>(core::ceil_div(length / radix.points(), threads));
    result.points = std::max(result.points, each * radix.points() * problem.operands);
    result.butterflies = std::max(result.butterflies, each);
    result.instructions += instructions_of(radix.points()) * each * threads / length;
  }
  // Each further term of a load is two loads and a product, and idle threads take as long.
  const int first_radix = radices.front().points();
  result.instructions += 4.0 * (problem.loading.overlapping_rows - 1) * first_radix *
                         static_cast<double>(core::ceil_div(length / first_radix, threads)) *
                         threads / length;
  if (problem.loading.is_halved) {
    // Each thread finds a twiddle of its own. A row's sum takes barriers unless a warp holds it.
    const int summing = !problem.loading.has_sum ? 0 : warp_size % threads == 0 ? 40 : 100;
    result.instructions += 20 + (130.0 + summing) * threads / length;
  }
  return result;
}

// Each quarter of a multiprocessor has its own registers, which go to whole warps in eights.
int blocks_with(const Problem& problem, int points, int spare_registers, int warps) {
  const int each =
      static_cast<int>(core::ceil_div(points * itemsize(problem.dtype) / 4 + spare_registers, 8)) *
      8;
  return registers_per_multiprocessor / 4 / (warp_size * each) * 4 / warps;
}

// How many blocks of this many warps share a multiprocessor, or 0 if one does not fit.
int resident_blocks(const Gpu& gpu, const Problem& problem, int points, int warps,
                    std::int64_t bytes) {
  const std::int64_t with_gaps = bytes + bytes / (problem.width > 1 ? 8 : 16);
  if (blocks_with(problem, points, least_spare_registers, warps) == 0 ||
      with_gaps > gpu.shared_bytes_per_block)
    return 0;
  // Halved rows that take sums would otherwise spill registers.
  int for_sums = problem.loading.is_halved && problem.loading.has_sum ? 8 : 0;
  if (problem.loading.is_halved && problem.sum_words > 0 && points <= 8 * problem.operands)
    for_sums = 24;
  const int ample = std::clamp(2 * points, 24, 32) + for_sums +
                    problem.loading.more_words * points +
                    problem.side_words * points * std::min(points, 16) / 32 +
                    problem.sum_words * points / problem.operands +
                    (problem.loading.overlapping_rows > 1 ? 3 * points : 0);
  const auto by_memory = static_cast<int>(gpu.shared_bytes_per_block / (bytes + bytes / 8 + 1024));
  return std::clamp(std::min(blocks_with(problem, points, ample, warps), by_memory), 1, 16);
}

// A warp that touches part of a line pays some of the whole line's price, and more for part of a
// sector.
double line_waste(int wanted, int got) {
  const double pieces = std::max(1.0, 1.0 * wanted / std::max(got, 1));
  return 0.12 * (pieces - 1) + 0.8 * std::max(0.0, pieces / 4 - 1);
}

// Nothing if the block does not fit. The radices are left for the caller to fill in.
std::optional<Geometry> weigh(const Gpu& gpu, const Problem& problem, const Radices& radices,
                              const Workload& workload, int rows) {
  const int length = static_cast<int>(problem.length * problem.width);
  const std::int64_t bytes = radices.size() > 1 ? rows * length * itemsize(problem.dtype) : 0;
  const int threads = rows * workload.threads;
  if (threads > most_threads || workload.points > most_points) return std::nullopt;
  const int warps = static_cast<int>(core::ceil_div(threads, warp_size));
  const int resident = resident_blocks(gpu, problem, workload.points, warps, bytes);
  if (resident == 0) return std::nullopt;

  const bool interleaved = problem.adjacent_rows > 1 && rows > 1;
  const int neighbours = std::min({interleaved ? warp_size / rows : warp_size, workload.threads,
                                   length / radices.front().points()});
  // Rows that are summed are not written, and often overlap or repeat, and so come from the cache.
  // Real ones are most often frames that overlap, too.
  const double passes = problem.sum_words > 0
                            ? problem.operands / 4.0
                            : (problem.operands + 1) * (problem.loading.is_halved ? 0.3 : 0.5);
  const double memory = passes * (1 + line_waste(problem.adjacent_rows, rows) +
                                  line_waste(problem.adjacent_points, neighbours)) +
                        // Only the rows of one block share its first-level cache.
                        0.18 * (problem.loading.overlapping_rows - 1) / rows;
  // Few warps hide latency poorly.
  const double arithmetic = problem.transforms() * workload.instructions * warps * warp_size /
                            threads / instructions_per_pass * (1 + 3.0 / (resident * warps));
  double cost = std::max(memory, arithmetic) + 0.1 * arithmetic;
  // Blocks that sum live long, so small ones share out the card more evenly.
  cost += problem.sum_words > 0 ? 0.015 * warps : (threads < 96 ? 0.05 : 0);
  // With few blocks, one seldom loads while another computes.
  cost += 0.55 * std::min(memory, arithmetic) / (resident * resident);
  // With one, nothing runs while it waits at a stage's barriers.
  if (resident == 1) cost += 0.1 * problem.transforms() * std::max(0.0, std::ssize(radices) - 3.0);
  // Code that is unrolled over many points overflows the instruction cache.
  cost += problem.is_heavy || problem.loading.overlapping_rows > 1
              ? 0.1 * std::max(0, workload.points - 16)
              : 0.002 * workload.points;
  // A program runs on one butterfly after another, and waits for its loads each time.
  cost += (problem.side_words > 2 ? 0.12 : 0.06) * (problem.loading.is_halved ? 0.3 : 1) *
          (workload.butterflies - 1);
  if (problem.loading.is_halved && problem.has_middle)
    cost += 0.04 * std::max(0, workload.points - 20);
  if (problem.is_brief)
    cost += 0.15 * (workload.points / 16.0 + static_cast<double>(bytes) / (32 << 10));
  // A second block gains more than a few spilt registers cost, where two transforms take so long.
  const bool is_doubled =
      resident == 1 && problem.has_middle && problem.side_words <= 2 &&
      blocks_with(problem, workload.points, fewest_spare_registers, warps) > 1 &&
      2 * (bytes + bytes / 8 + 1024) <= gpu.shared_bytes_per_block;
  return Geometry{{}, length, workload.threads, rows, interleaved, is_doubled ? 2 : resident, cost};
}

std::optional<Geometry> cheapest(const Gpu& gpu, const Problem& problem) {
  const std::int64_t length = problem.length * problem.width;
  std::optional<Geometry> best;
  for (const Radices& radices :
       factorizations(static_cast<int>(problem.length), static_cast<int>(problem.width))) {
    std::vector<std::int64_t> thread_counts;
    for (const Radix& radix : radices) {
      for (const int each : {1, 2, 3})
        thread_counts.push_back(core::ceil_div(length / radix.points(), each));
    }
    std::ranges::sort(thread_counts);
    thread_counts.erase(std::ranges::unique(thread_counts).begin(), thread_counts.end());
    for (const std::int64_t threads : thread_counts) {
      const Workload workload = workload_of(problem, radices, static_cast<int>(threads));
      for (const int rows : {1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64, 128}) {
        // Interleaved rows must not straddle sectors.
        if (problem.adjacent_rows > 1 && (rows & (rows - 1)) != 0) continue;
        std::optional<Geometry> candidate = weigh(gpu, problem, radices, workload, rows);
        if (!candidate || (best && best->cost <= candidate->cost)) continue;
        candidate->radices = radices;
        best = std::move(candidate);
      }
    }
  }
  return best;
}

}  // namespace

bool is_smooth(std::int64_t length, DType dtype) {
  // A larger butterfly would not stay in registers.
  for (int prime = 2; prime <= (dtype == complex64 ? 31 : 19); ++prime) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

std::optional<Geometry> choose_geometry(const Gpu& gpu, const Problem& problem) {
  const std::int64_t length = problem.length * problem.width;
  if (length > gpu.shared_bytes_per_block / itemsize(problem.dtype) ||
      !is_smooth(length, problem.dtype)) {
    return std::nullopt;
  }
  // Each new count of rows is a new plan, and the search would be most of its time.
  static auto* const cache = new core::Cache(std::int64_t{4} << 20);
  using Choice = std::optional<Geometry>;
  return *cache->get<Choice>(core::Key(gpu.index, problem), [&] {
    return core::Sized<Choice>{std::make_shared<Choice>(cheapest(gpu, problem)),
                               2 * sizeof(Choice)};
  });
}

}  // namespace cisoid::cuda
