#include "cuda/spectral/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "core/layout.hpp"

namespace cisoid::cuda {
namespace {

constexpr int warp_size = 32;
constexpr int largest_radix = 32;
constexpr int most_threads = 1024;
constexpr int registers_per_multiprocessor = 65536;
constexpr int most_registers_for_points = 128;
// Besides those for its points, a thread needs the first of these, and runs best with the second.
constexpr int least_spare_registers = 28;
constexpr int ample_spare_registers = 32;
// An H100 runs this many instructions in the time that it reads and writes one complex64.
#define instructions_per_pass 130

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
struct Deal {
  int threads;
  int registers = 0;        // For the points.
  int most_butterflies = 0;
  double instructions = 0;  // For each point.
};

Deal deal(const Problem& problem, const Radices& radices, int threads) {
  const int length = static_cast<int>(problem.length * problem.width);
  Deal result{threads};
  for (const Radix& radix : radices) {
    const int each = static_cast<int>(core::ceil_div(length / radix.points(), threads));
    result.registers = std::max(
        result.registers, each * radix.points() * problem.operands * itemsize(problem.dtype) / 4);
    result.most_butterflies = std::max(result.most_butterflies, each);
    result.instructions += instructions_of(radix.points()) * each * threads / length;
  }
  return result;
}

// Nothing if the block does not fit.
std::optional<Geometry> weigh(const Gpu& gpu, const Problem& problem, const Radices& radices,
                              const Deal& deal, int rows) {
  const std::int64_t length = problem.length * problem.width;
  const std::int64_t bytes = radices.size() > 1 ? rows * length * itemsize(problem.dtype) : 0;
  const int threads = rows * deal.threads;
  const int lanes = static_cast<int>(core::ceil_div(threads, warp_size)) * warp_size;
  // Each quarter of a multiprocessor has its own registers, which go to whole warps in eights.
  const auto blocks_with = [&](int spare) {
    const int each = static_cast<int>(core::ceil_div(deal.registers + spare, 8)) * 8;
    return registers_per_multiprocessor / 4 / (warp_size * each) * 4 * warp_size / lanes;
  };
  const std::int64_t with_gaps = bytes + bytes / (problem.width > 1 ? 8 : 16);
  if (threads > most_threads || deal.registers > most_registers_for_points ||
      blocks_with(least_spare_registers) == 0 || with_gaps > gpu.shared_bytes_per_block) {
    return std::nullopt;
  }
  const int points = 4 * deal.registers / itemsize(problem.dtype);
  const int by_registers = std::max(1, blocks_with(ample_spare_registers + problem.side_words * points / 2));
  const int resident = static_cast<int>(std::clamp<std::int64_t>(
      gpu.shared_bytes_per_block / (bytes + bytes / 8 + 1024), 1, std::min(by_registers, 16)));

  // A warp that touches part of a line pays some of the whole line's price, and more for part of a sector.
  const bool interleaved = problem.adjacent_rows > 1 && rows > 1;
  const int neighbours = std::min({interleaved ? warp_size / rows : warp_size, deal.threads,
                                   static_cast<int>(length) / radices.front().points()});
  const auto waste = [](int wanted, int got) {
    const double pieces = std::max(1.0, 1.0 * wanted / std::max(got, 1));
    return 12 / 100.0 * (pieces - 1) + 0.8 * std::max(0.0, pieces / 4 - 1);
  };
  const double memory =
      (problem.operands + 1) / 2.0 *
      (1 + waste(problem.adjacent_rows, rows) + waste(problem.adjacent_points, neighbours));

  // Few warps hide latency poorly, and few blocks seldom load while another computes.
  const double arithmetic = problem.transforms() * deal.instructions * lanes / threads /
                            instructions_per_pass *
                            (1 + 30 / 10.0 * warp_size / (resident * lanes));
  const double overlap = 55 / 100.0 * std::min(memory, arithmetic) / (resident * resident);

  // A thread's points are unrolled, so many of them overflow the instruction cache.
  const double bulk = problem.is_heavy ? 0.1 * std::max(0, points - 16) : 0.02 * std::max(0, points - 32) + 2 / 1000.0 * points;
  // A program runs on one butterfly after another, and waits for its loads each time.
  const double turns = (problem.side_words > 2 ? TUNE("TURN2", 12) : 6) / 100.0 * (deal.most_butterflies - 1);
  const double latency = problem.is_brief ? 15 / 100.0 * (points / 16.0 + static_cast<double>(bytes) / (32 << 10)) : 0;
  const double cost = std::max(memory, arithmetic) + overlap + 0.1 * arithmetic + bulk + turns + latency + (threads < 96 ? 0.05 : 0);
  return Geometry{{}, static_cast<int>(length), deal.threads, rows, interleaved, resident, cost};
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
      const Deal dealt = deal(problem, radices, static_cast<int>(threads));
      for (const int rows : {1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64, 128}) {
        // Interleaved rows must not straddle sectors.
        if (problem.adjacent_rows > 1 && (rows & (rows - 1)) != 0) continue;
        std::optional<Geometry> candidate = weigh(gpu, problem, radices, dealt, rows);
        if (!candidate || (best && best->cost <= candidate->cost)) continue;
        candidate->radices = radices;
        best = std::move(candidate);
      }
    }
  }
  return best;
}

}  // namespace cisoid::cuda
