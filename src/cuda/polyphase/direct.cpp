#include <algorithm>

#include "core/layout.hpp"
#include "cuda/polyphase/methods.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

Prepared prepare_direct(Memory& memory, const backend::Polyphase& filter) {
  const std::int64_t terms =
      std::min(core::ceil_div(filter.taps, filter.up), filter.load.shape.back());
  const int team_size = terms >= 4 * warp_size ? warp_size : 1;
  const std::int64_t total_outputs = core::element_count(filter.store.shape);
  const std::int64_t last_position = filter.store.shape.back() * filter.down + filter.offset;

  KernelWriter writer(fits_32_bits({&filter.load, &filter.store}, block_threads) &&
                      std::max({last_position, filter.taps, filter.up}) < (1 << 30));
  writer.constant("team_size", team_size);
  writer.index("total_outputs", total_outputs);
  writer.index("up", filter.up);
  writer.index("down", filter.down);
  write_signals(writer, filter);
  const BlockShape block{block_threads, team_size == 1 ? 0 : block_threads * accumulator_bytes};
  return executable(std::move(writer).build(memory, "polyphase_direct", block),
                    core::ceil_div(total_outputs, block_threads / team_size),
                    team_size == 1 ? "a thread for each output" : "a warp for each output");
}

}  // namespace cisoid::cuda
