// A filter as kernels/phase_bank.cuh cuts it up, with that file's names.
#pragma once

#include <array>
#include <optional>

#include "backend/primitives.hpp"
#include "core/layout.hpp"
#include "cuda/kernel_writer.hpp"
#include "cuda/kernels/long_sums.hpp"

namespace cisoid::cuda {

struct PhaseBank {
  // All are odd, so that a warp which reads along a line of shared memory meets no bank twice.
  static constexpr std::array<std::int64_t, 6> depths = {15, 11, 7, 5, 3, 1};
  static constexpr int most_sum_bytes = 128;  // In a thread.

  std::int64_t outputs;  // In a period.
  std::int64_t phases;
  std::int64_t chunks;
  std::int64_t chunk;
  std::int64_t chunk_bytes;
  std::int64_t start_sample;
  int sample_bytes;

  // None if the taps or the rates are too large.
  static std::optional<PhaseBank> of(const backend::Polyphase& filter);

  [[nodiscard]] std::int64_t bytes() const { return phases * chunks * chunk_bytes; }
  [[nodiscard]] std::int64_t reach() const { return chunks * chunk; }  // In periods.
  [[nodiscard]] std::int64_t sum_bytes(std::int64_t depth) const {
    return depth * outputs * sample_bytes;
  }
  [[nodiscard]] bool is_long(std::int64_t slices) const {
    return kernels::is_long_sum(core::ceil_div(phases, slices) * reach());
  }

  // For a kernel whose threads take `depth` periods, of tiles of so many periods and threads.
  [[nodiscard]] KernelWriter writer(const backend::Polyphase& filter, std::int64_t depth,
                                    std::int64_t periods, std::int64_t threads) const;
};

}  // namespace cisoid::cuda
