#include <fmt/format.h>

#include <algorithm>

#include "core/layout.hpp"
#include "cuda/polyphase/methods.hpp"
#include "cuda/polyphase/phase_bank.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

Prepared prepare_columns(Memory& memory, const backend::Polyphase& filter) {
  constexpr int heaviest_load = 16;  // Each sample is loaded several times.
  const std::optional<PhaseBank> bank = PhaseBank::of(filter);
  const std::int64_t columns = row_axes(filter.load).back();
  if (!bank || !has_dense_columns(filter.load) || columns * bank->sample_bytes < sector_bytes ||
      weight_of(filter.load) > heaviest_load) {
    return nullptr;
  }
  const std::int64_t depth = *std::ranges::find_if(PhaseBank::depths, [&](std::int64_t one) {
    return bank->sum_bytes(one) <= PhaseBank::most_sum_bytes;
  });
  const std::int64_t stretches = core::ceil_div(filter.store.shape.back(), depth * bank->outputs);
  const std::int64_t rows = core::element_count(row_axes(filter.load));

  KernelWriter writer = bank->writer(filter, depth, depth, block_threads);
  writer.constant("is_long", bank->is_long(1) ? 1 : 0);
  writer.index("columns", columns);
  writer.index("stretches", stretches);
  writer.index("matrices", rows / columns);
  const int resident = bank->sample_bytes > (bank->is_long(1) ? 4 : 8) ? 1 : 2;
  return executable(std::move(writer).build(memory, "polyphase_columns",
                                            {block_threads, bank->bytes(), resident}),
                    core::ceil_div(rows * stretches, block_threads),
                    fmt::format("{} x {} outputs of a column a thread", depth, bank->outputs));
}

}  // namespace cisoid::cuda
