#include "cuda/spectral/problem.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "backend/rewrite.hpp"
#include "core/layout.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Access;
using backend::Program;
using backend::Spectral;

constexpr std::int64_t far = std::numeric_limits<std::int64_t>::max();

// Calls visit(strides, dtype) for each large access that moves along the transformed axes, with the
// strides of the row axes and then the least of the others. A broadcast axis is infinitely far.
template <typename Visit>
void for_each_pattern(const Spectral& spectral, const Visit& visit) {
  backend::for_each_program(spectral, [&](const Program& program) {
    backend::for_each_access(program, [&](const Access& access, DType dtype) {
      if (is_small_table(access, program.shape)) return;
      Strides strides = access.index.strides;
      for (std::int64_t& stride : strides) stride = stride == 0 ? far : std::abs(stride);
      const std::int64_t along = *std::min_element(strides.end() - spectral.axes, strides.end());
      strides.resize(strides.size() - spectral.axes);
      strides.push_back(along);
      if (along != far) visit(strides, dtype);
    });
  });
}

// Of the load that touches the most rows, as 0 where it is broadcast and otherwise 1.
Strides strides_of_widest_load(const Spectral& spectral) {
  Strides widest;
  std::int64_t most = 0;
  const Program& load = spectral.loads.front();
  backend::for_each_access(load, [&](const Access& access, DType) {
    Strides moves;
    std::int64_t elements = 1;
    for (std::size_t axis = 0; axis < load.shape.size(); ++axis) {
      moves.push_back(access.index.strides[axis] != 0 ? 1 : 0);
      elements *= moves.back() == 1 ? load.shape[axis] : 1;
    }
    if (elements > most) std::tie(widest, most) = std::pair(moves, elements);
  });
  return widest;
}

// Those that come from memory, where the others are mostly in a cache.
int words_streamed(const Program& program) {
  int bytes = 0;
  backend::for_each_access(program, [&](const Access& access, DType dtype) {
    if (access.index.strides.back() != 0 && !is_small_table(access, program.shape))
      bytes += itemsize(dtype);
  });
  return bytes / 4;
}

int words_loaded(const Program& program) {
  int bytes = 0;
  for (const backend::Instruction& instruction : program.code)
    bytes += instruction.opcode == backend::Opcode::load ? itemsize(instruction.dtype) : 0;
  return bytes / 4;
}

// The most loads of one array that lie a few whole rows from each other.
int overlapping_rows(const Program& load, int row_axis) {
  constexpr int near = 32;
  int most = 1;
  backend::for_each_access(load, [&](const Access& one, DType) {
    const std::int64_t stride = one.index.strides[row_axis];
    int count = 0;
    backend::for_each_access(load, [&](const Access& other, DType) {
      const std::int64_t apart = other.index.offset - one.index.offset;
      if (other.buffer == one.buffer && other.extra == backend::no_value &&
          std::abs(apart) < near * std::abs(stride) && apart % stride == 0) {
        ++count;
      }
    });
    most = std::max(most, count);
  });
  return most > 2 ? most : 1;  // Two are the parts of a pair.
}

}  // namespace

int points_in_line(DType dtype) { return 128 / itemsize(dtype); }

std::vector<int> sort_row_axes(Spectral& spectral) {
  std::vector<int> order(spectral.store.shape.size());
  std::iota(order.begin(), order.end(), 0);
  Strides across;
  for_each_pattern(spectral, [&](const Strides& strides, DType) {
    if (across.empty() && std::ranges::min(strides) < strides.back()) across = strides;
  });
  // Failing that, rows that read the same operand are neighbours, which keeps it in the cache.
  if (across.empty()) across = strides_of_widest_load(spectral);
  if (across.empty()) return order;
  std::stable_sort(order.begin() + (backend::sums_rows(spectral) ? 1 : 0),
                   order.end() - spectral.axes,
                   [&](int a, int b) { return across[a] > across[b]; });
  backend::for_each_program(spectral,
                            [&](Program& program) { backend::permute_axes(program, order); });
  return order;
}

Problem problem_of(const Spectral& spectral) {
  const Shape& shape = spectral.store.shape;
  Problem problem{spectral.dtype, shape[shape.size() - spectral.axes],
                  spectral.axes == 2 ? shape.back() : 1, static_cast<int>(spectral.loads.size()),
                  spectral.middle.has_value()};
  // What a store loads must wait beside what it is about to write.
  problem.side_words = std::min(4, std::max(2 * words_loaded(spectral.store),
                                            spectral.middle ? words_loaded(*spectral.middle) : 0));
  // Two transforms keep a multiprocessor busy only if it holds enough blocks.
  if (spectral.middle && spectral.axes == 2)
    problem.side_words = std::min(problem.side_words, itemsize(spectral.dtype) / 4);
  if (problem.operands == 2 && !is_complex(backend::result_dtype(spectral.loads.back())))
    --problem.side_words;
  if (backend::sums_rows(spectral)) {
    for (const backend::Store& store : spectral.store.stores)
      problem.sum_words += itemsize(spectral.store.code[term_of(spectral.store, store)].dtype) / 4;
  }
  backend::for_each_program(
      spectral, [&](const Program& program) { problem.is_heavy |= weight_of(program) > 45; });
  problem.loading.overlapping_rows =
      overlapping_rows(spectral.loads.front(), static_cast<int>(shape.size()) - spectral.axes - 1);
  const int own_words = itemsize(spectral.dtype) / 4;
  const int more_words = words_streamed(spectral.loads.front()) - own_words;
  if (problem.loading.overlapping_rows == 1 && more_words >= own_words)
    problem.loading.more_words = std::min(more_words, 4);
  problem.loading.has_sum = spectral.load_sums[0] || spectral.load_sums[1];
  problem.is_brief = core::element_count(shape) <= 1 << 20;
  for_each_pattern(spectral, [&](const Strides& strides, DType dtype) {
    const std::int64_t along = strides.back();
    const std::int64_t across = strides[strides.size() - 2];
    if (along <= across) {
      problem.adjacent_points = points_in_line(spectral.dtype);
    } else {
      // Pieces that start inside a sector waste part of two, so they should be longer.
      const auto is_aligned = [&](std::int64_t stride) {
        return stride == across || stride == far || stride * itemsize(dtype) % sector_bytes == 0;
      };
      const int lines = std::ranges::all_of(strides, is_aligned) ? 1 : 2;
      const std::int64_t line =
          std::clamp<std::int64_t>(lines * points_in_line(dtype) / across, 1, 32);
      const auto rows = static_cast<unsigned>(std::min<std::int64_t>(along / across, line));
      problem.adjacent_rows =
          std::max(problem.adjacent_rows, static_cast<int>(std::bit_ceil(rows)));
    }
  });
  return problem;
}

bool is_small_table(const Access& access, const Shape& shape) {
  std::int64_t repeats = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const auto is_still = [&](const backend::Affine& index) { return index.strides[axis] == 0; };
    if (is_still(access.index) &&
        std::ranges::all_of(access.bounds, is_still, &backend::Bound::index))
      repeats *= shape[axis];
  }
  return repeats >= 4 && access.extra == backend::no_value && access.predicate == backend::no_value;
}

}  // namespace cisoid::cuda
