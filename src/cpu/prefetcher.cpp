#include "cpu/prefetcher.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "cpu/access.hpp"

namespace cisoid::cpu {
namespace {

constexpr std::size_t most_arrays = 8;

// Runs of bytes that lie `step` apart.
struct Runs {
  const std::byte* start;
  int64_t bytes;
  int64_t count;
  int64_t step;
  bool is_backwards;  // Whether the next tile lies below this one.

  // Views of one array that differ by a small shift share most of their lines.
  [[nodiscard]] bool repeats(const Runs& other) const {
    const int64_t gap = std::abs(reinterpret_cast<std::intptr_t>(start) -
                                 reinterpret_cast<std::intptr_t>(other.start));
    return step == other.step && gap <= std::max(bytes, count * step) / 4 &&
           (count == 1 || gap % step <= bytes / 4);
  }
};

// None if the points are sparse.
Runs runs_of(const std::byte* buffer, int64_t size, const Indices& indices) {
  auto [rows, count, pitch, row_stride, stride] = indices.walk;
  const int64_t first = indices.first + std::min<int64_t>((rows - 1) * row_stride, 0) +
                        std::min<int64_t>((count - 1) * stride, 0);
  if (stride == 0 || (row_stride != 0 && std::abs(row_stride) < std::abs(stride))) {
    std::swap(rows, count);
    std::swap(row_stride, stride);
  }
  if (std::abs(stride) > 2) return {};
  const Runs runs = {buffer + first * size, ((count - 1) * std::abs(stride) + 1) * size, rows,
                     std::abs(row_stride) * size, stride < 0};
  if (runs.step > runs.bytes + cache_line_bytes) return runs;
  return {runs.start, (rows - 1) * runs.step + runs.bytes, 1, 0, false};
}

}  // namespace

Prefetcher::Prefetcher(const backend::Program& program, std::span<const backend::Program> earlier) {
  std::vector<int> loaded;
  for (const backend::Program& other : earlier) {
    for_each_access(other,
                    [&](const backend::Access& access, DType) { loaded.push_back(access.buffer); });
  }
  for_each_access(program, [&](const backend::Access& access, DType dtype) {
    constexpr int64_t fewest_bytes = 64 << 10;
    const auto [low, high] = backend::extent(access.index, program.shape);
    if (access.extra == backend::no_value && (high - low + 1) * itemsize(dtype) >= fewest_bytes &&
        arrays_.size() < most_arrays && std::ranges::count(loaded, access.buffer) == 0) {
      arrays_.push_back(
          {access.buffer, access.index, itemsize(dtype), (high - low + 1) * itemsize(dtype)});
    }
  });
}

void Prefetcher::list(const backend::Bindings& bindings, const Tile& tile, Lookahead& ahead) const {
  const Window window = {tile, 0, 0, tile.outer.count, tile.inner.count, tile.pitch};
  std::array<Runs, most_arrays> listed;
  auto end = listed.begin();
  for (const auto& [buffer, index, size, bytes] : arrays_) {
    const Runs runs = runs_of(static_cast<const std::byte*>(bindings.buffers[buffer]), size,
                              indices_of(index, window));
    // What every tile reads, such as a filter, stays in the cache.
    if (runs.count == 0 || runs.count * runs.bytes >= bytes ||
        std::any_of(listed.begin(), end, [&](const Runs& other) { return runs.repeats(other); }))
      continue;
    *end++ = runs;
    if (runs.count * cache_line_bytes <= runs.bytes || runs.count == 1) {
      for (int64_t k = 0; k < runs.count; ++k) ahead.add(runs.start + k * runs.step, runs.bytes);
      continue;
    }
    // A column of lines at a time. The line at a run's near end came with the tile before.
    for (int64_t byte = (runs.bytes - 1) % cache_line_bytes; byte < runs.bytes;
         byte += cache_line_bytes) {
      ahead.add(Lines{runs.start + (runs.is_backwards ? runs.bytes - 1 - byte : byte), runs.step},
                runs.count);
    }
  }
}

}  // namespace cisoid::cpu
