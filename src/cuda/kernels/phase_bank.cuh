// A filter whose ratio is of small numbers, as one short convolution for each phase and output.
//
// A period is `outputs_in_period` outputs and `phases` samples. The samples are split by their
// place in a period, and every thread then uses the same taps. Those lie at the start of shared
// memory, in chunks that fit a thread's registers. A thread takes `depth` neighbouring periods, so
// each sample and each tap that it reads serves that many sums.
#pragma once

#include "cuda/kernels/filter_sums.cuh"

namespace cisoid::kernels {

template <typename Params>
struct PhaseBank {
  using Index = typename Params::Index;
  using T = typename Params::Sample;
  using Tap = typename Params::Tap;

  static constexpr int entries = Params::phases * Params::chunks * Params::chunk_entries;
  static constexpr int sum_count = Params::depth * Params::outputs_in_period;
  using Sums = FilterSums<T, sum_count, Params::chunk, Params::is_long != 0>;

  static CISOID_INLINE void stage(const Params& params) {
    for (unsigned entry = thread_index(); entry < entries; entry += Params::threads) {
      const unsigned within = entry % Params::chunk_entries;
      const unsigned chunk = entry / Params::chunk_entries;
      const unsigned k =
          chunk % Params::chunks * Params::chunk + within / Params::outputs_in_period;
      const Index sample = k * Params::phases + chunk / Params::chunks;
      const Index tap = params.first_tap +
                        static_cast<Index>(within % Params::outputs_in_period) * params.down -
                        sample * params.up;
      shared_memory<Tap>()[entry] = inside(tap, params.tap_count) ? params.taps[tap] : Tap{};
    }
  }

  // `line` has the phase's samples under the chunk, from the thread's first period on.
  static CISOID_INLINE void add_terms(Sums& sums, unsigned phase, int chunk, const T* line) {
    using Chunk = Lanes<Tap, Params::chunk_entries>;
    const auto taps = read<16>(shared_memory<Chunk>() + phase * Params::chunks + chunk);
    CISOID_UNROLL
    for (int k = 0; k < Params::chunk; ++k) {
      CISOID_UNROLL
      for (int s = 0; s < sum_count; ++s) {
        const Tap tap = taps[k * Params::outputs_in_period + s % Params::outputs_in_period];
        sums.recent[s] = sums.recent[s] + line[k + s / Params::outputs_in_period] * tap;
      }
    }
    sums.end_step();
  }
};

}  // namespace cisoid::kernels
