#include "cpu/spectral/prefetch_ranges.hpp"

#include <algorithm>
#include <numeric>

#include "core/layout.hpp"

namespace cisoid::cpu {

PrefetchRanges::PrefetchRanges(const backend::Spectral& spectral, std::int64_t rows) {
  const int row_axes = static_cast<int>(spectral.store.shape.size()) - spectral.axes;
  const auto add = [&](const backend::Program& program, const backend::Access& access, DType dtype,
                       bool is_load) {
    // A smaller array is likely in the cache already.
    constexpr std::int64_t fewest_bytes = 1 << 20;
    const backend::Extent all = backend::extent(access.index, program.shape);
    const std::int64_t size = itemsize(dtype);
    const std::int64_t row_step = access.index.strides[row_axes - 1] * rows;
    if (access.extra != backend::no_value || row_step == 0 ||
        (all.high - all.low) * size < fewest_bytes) {
      return;
    }
    Shape row = program.shape;
    std::fill_n(row.begin(), row_axes, 1);
    row[row_axes - 1] = rows;
    const auto [low, high] = backend::extent(access.index, row);
    if (high - low >= 2 * core::element_count(row)) return;

    Stretch stretch = {
        access.buffer, {(low + (is_load ? row_step : 0)) * size}, (high + 1 - low) * size};
    for (int axis = 0; axis < row_axes; ++axis) {
      stretch.start.strides.push_back(access.index.strides[axis] * size);
    }
    const auto repeats = [&](const Stretch& other) {
      return other.buffer == stretch.buffer && other.start == stretch.start;
    };
    if (std::ranges::none_of(stretches_, repeats)) stretches_.push_back(std::move(stretch));
  };
  for (const backend::Store& store : spectral.store.stores) {
    add(spectral.store, store.access, spectral.store.code[store.value].dtype, false);
  }
  backend::for_each_program(spectral, [&](const backend::Program& program) {
    for (const backend::Instruction& instruction : program.code) {
      if (instruction.opcode == backend::Opcode::load) {
        add(program, instruction.access, instruction.dtype, true);
      }
    }
  });
}

void PrefetchRanges::list(const backend::Bindings& bindings,
                          const std::vector<std::int64_t>& origin, Lookahead& ahead) const {
  ahead.clear();
  for (const auto& [buffer, start, bytes] : stretches_) {
    const std::int64_t offset = std::inner_product(start.strides.begin(), start.strides.end(),
                                                   origin.begin(), start.offset);
    ahead.add(static_cast<const std::byte*>(bindings.buffers[buffer]) + offset, bytes);
  }
}

}  // namespace cisoid::cpu
