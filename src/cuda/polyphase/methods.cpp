#include "cuda/polyphase/methods.hpp"

#include <fmt/core.h>

#include "cuda/tiling.hpp"

namespace cisoid::cuda {

using backend::Polyphase;

void write_rows(JobWriter& job, const Polyphase& filter) {
  job.type("Sample", type_name(backend::result_dtype(filter.load)));
  job.constant("rank", std::ssize(filter.load.shape));
  job.index("samples", filter.load.shape.back());
  job.index("outputs", filter.store.shape.back());
  job.locator("locate_row", row_axes(filter.load));
  job.program("load", filter.load, 0);
  job.program("store", filter.store, 1);
}

void write_taps(JobWriter& job, const Polyphase& filter) {
  job.constant("is_convolution", filter.up == 1 && filter.down == 1 ? 1 : 0);
  job.index("offset", filter.offset);
  job.index("tap_count", filter.taps);
  job.buffer("taps", fmt::format("const {}", type_name(filter.taps_dtype)), filter.taps_buffer);
}

std::int64_t start_sample(const Polyphase& filter) {
  const std::int64_t position = filter.offset - filter.taps + filter.up;
  return position / filter.up - (position % filter.up < 0 ? 1 : 0);
}

Prepared prepare(Memory& memory, const Polyphase& filter) {
  if (Prepared small = prepare_small(memory, filter)) return small;
  if (Prepared tiled = prepare_tiled(memory, filter)) return tiled;
  return prepare_direct(memory, filter);
}

}  // namespace cisoid::cuda
