#include "cuda/polyphase/methods.hpp"

#include <fmt/format.h>

#include "cuda/tiling.hpp"

namespace cisoid::cuda {

using backend::Polyphase;

void write_signals(KernelWriter& writer, const Polyphase& filter) {
  writer.type("Sample", type_name(backend::result_dtype(filter.load)));
  writer.index("samples", filter.load.shape.back());
  writer.index("outputs", filter.store.shape.back());
  write_taps(writer, filter);
  write_rows(writer, filter.load, filter.store);
}

void write_taps(KernelWriter& writer, const Polyphase& filter) {
  writer.constant("is_convolution", filter.up == 1 && filter.down == 1 ? 1 : 0);
  writer.index("offset", filter.offset);
  writer.index("tap_count", filter.taps);
  writer.buffer("taps", fmt::format("const {}", type_name(filter.taps_dtype)), filter.taps_buffer);
}

std::int64_t start_sample(const Polyphase& filter) {
  const std::int64_t position = filter.offset - filter.taps + filter.up;
  return position / filter.up - (position % filter.up < 0 ? 1 : 0);
}

Prepared prepare(Memory& memory, const Polyphase& filter) {
  if (Prepared columns = prepare_columns(memory, filter)) return columns;
  if (Prepared small = prepare_small(memory, filter)) return small;
  if (Prepared tiled = prepare_tiled(memory, filter)) return tiled;
  return prepare_direct(memory, filter);
}

}  // namespace cisoid::cuda
