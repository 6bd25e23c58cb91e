#include "cuda/polyphase/phase_bank.hpp"

#include <algorithm>
#include <numeric>

#include "core/layout.hpp"
#include "cuda/polyphase/methods.hpp"

namespace cisoid::cuda {

using core::ceil_div;

std::optional<PhaseBank> PhaseBank::of(const backend::Polyphase& filter) {
  constexpr int longest_chunk = 24;
  constexpr std::int64_t most_bytes = 16 << 10;
  if (std::max({filter.up, filter.down, filter.taps}) > 1 << 12) return std::nullopt;
  const std::int64_t common = std::gcd(filter.up, filter.down);
  PhaseBank bank{};
  bank.outputs = filter.up / common;
  bank.phases = filter.down / common;
  bank.start_sample = cuda::start_sample(filter);
  bank.sample_bytes = itemsize(backend::result_dtype(filter.load));

  const std::int64_t last_position = filter.offset + (bank.outputs - 1) * filter.down;
  const std::int64_t window = last_position / filter.up - bank.start_sample + 1;
  const std::int64_t per_phase = ceil_div(window, bank.phases);
  bank.chunks = ceil_div(per_phase, std::clamp<std::int64_t>(96 / bank.outputs, 1, longest_chunk));
  bank.chunk = ceil_div(per_phase, bank.chunks);
  bank.chunk_bytes = ceil_div(bank.chunk * bank.outputs * itemsize(filter.taps_dtype), 16) * 16;
  if (bank.bytes() > most_bytes || bank.sum_bytes(1) > most_sum_bytes) return std::nullopt;
  return bank;
}

KernelWriter PhaseBank::writer(const backend::Polyphase& filter, std::int64_t depth,
                               std::int64_t periods, std::int64_t threads) const {
  const std::int64_t tiles = ceil_div(filter.store.shape.back(), periods * outputs);
  const std::int64_t last_sample = start_sample + (tiles * periods + reach()) * phases;
  const std::int64_t overhang =
      std::max({last_sample - filter.load.shape.back(), -start_sample, periods * outputs}) +
      2 * threads;
  KernelWriter writer(fits_32_bits({&filter.load, &filter.store}, overhang));
  writer.type("Tap", type_name(filter.taps_dtype));
  writer.constant("outputs_in_period", outputs);
  writer.constant("phases", phases);
  writer.constant("chunks", chunks);
  writer.constant("chunk", chunk);
  writer.constant("chunk_entries", chunk_bytes / itemsize(filter.taps_dtype));
  writer.constant("depth", depth);
  writer.index("up", filter.up);
  writer.index("down", filter.down);
  writer.index("start_sample", start_sample);
  writer.index("first_tap", filter.offset - start_sample * filter.up);
  write_signals(writer, filter);
  return writer;
}

}  // namespace cisoid::cuda
