// The filter of phase_bank.cuh down the columns of a matrix, such as frames of many channels.
//
// A thread owns `depth` periods of one column, and neighbouring threads take neighbouring columns.
// So their loads and stores lie together as they are, and shared memory holds only the taps. The
// samples that two stretches of a column both need are read again, from the cache.
#pragma once

#include "cuda/kernels/phase_bank.cuh"
#include "cuda/kernels/polyphase_mend.cuh"

namespace cisoid::kernels {

template <typename Params>
CISOID_INLINE void polyphase_columns(const Params& params) {
  using Index = typename Params::Index;
  using Bank = PhaseBank<Params>;
  using T = typename Params::Sample;
  constexpr int last = Params::rank - 1;

  Bank::stage(params);
  barrier();
  Index matrix = static_cast<Index>(block_index()) * Params::threads + thread_index();
  const Index column = take_remainder(matrix, params.columns);
  const Index first_period = take_remainder(matrix, params.stretches) * Params::depth;
  if (matrix >= params.matrices) return;
  Lanes<Index, Params::rank> point;
  params.locate_row(matrix * params.columns + column, point);

  typename Bank::Sums running;
  CISOID_UNROLL_BY(1)
  for (int piece = 0; piece < Params::phases * Params::chunks; ++piece) {
    using L = Spread<Params::depth + Params::chunk - 1, 1, Params::phases>;
    const int phase = piece / Params::chunks;
    const int chunk = piece % Params::chunks;
    const Index first = point[last] =
        (first_period + chunk * Params::chunk) * Params::phases + phase + params.start_sample;
    const LanesWithin<Index> mask{-first, params.samples - first};
    auto line = params.load(L(), point, mask);
    CISOID_EACH_LANE(if (!mask(d)) line[l] = T{});
    Bank::add_terms(running, phase, chunk, line.lane);
  }

  auto sums = running.total();
  if constexpr (Params::is_convolution) {
    if (!all_finite<Bank::sum_count>(sums.lane)) {
      auto mended = sums;  // Which a loop indexes, so that it cannot stay in registers.
      mend(params, point, first_period, mended.lane, Bank::sum_count);
      sums = mended;
    }
  }
  point[last] = first_period * Params::outputs_in_period;
  params.store(Spread<Bank::sum_count, 1, 1>(), point,
               LanesWithin<Index>{0, params.outputs - point[last]}, sums);
}

}  // namespace cisoid::kernels
