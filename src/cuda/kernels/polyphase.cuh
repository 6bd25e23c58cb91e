// Upsample, filter and downsample, as many small matrix products.
//
// The taps that an output uses repeat with a period: period_outputs outputs later they are the
// same, and the samples are period_samples further on. A period's outputs are cut into groups of
// `group` neighbours, which share nearly all their samples. polyphase_bank lays out, for each
// group, the tap that each of its outputs gives to each sample of their common window, with zeros
// at the corners.
//
// A block owns `warps` neighbouring groups in each of 32 * depth periods. A warp takes one group,
// so it reads the same taps in every thread, and its threads take different periods. A thread keeps
// depth * group sums in registers: each sample that it reads serves `group` outputs, and each tap
// serves `depth`.
//
// Shared memory has one row for each period. It first holds the samples, and then the outputs on
// their way to coalesced stores. Rows have an odd pitch, so a warp reading down a column meets no
// bank twice.
#pragma once

#include "cuda/kernels/filter_sums.cuh"
#include "cuda/kernels/polyphase_mend.cuh"

namespace cisoid::kernels {

// The first sample of a group's window, in the first period.
template <typename Params, typename Index>
CISOID_INLINE Index window_start(const Params& params, Index group) {
  Index position = group * Params::group * params.down + params.start_phase;
  take_remainder(position, params.up);
  return position + params.start_sample;
}

template <typename Params>
CISOID_INLINE void polyphase_bank(const Params& params) {
  using Index = typename Params::Index;
  const Index entry = static_cast<Index>(block_index()) * Params::threads + thread_index();
  if (entry >= params.entries) return;
  Index group = entry / Params::group;
  const Index sample = take_remainder(group, params.window);
  const Int64 output = group * Params::group + entry % Params::group;
  const Int64 tap = output * params.down + params.offset -
                    static_cast<Int64>(window_start(params, group) + sample) * params.up;
  params.bank[entry] =
      tap >= 0 && tap < params.tap_count ? params.taps[tap] : typename Params::Tap{};
}

// Fills the rows of shared memory that this warp is responsible for.
template <bool Interior, typename Params, typename Point, typename Index>
CISOID_INLINE void stage_samples(const Params& params, Point point, Index first_sample, int warp,
                                 int lane) {
  using T = typename Params::Sample;
  using L = Spread<Params::load_lanes, 1, warp_size>;
  constexpr int periods = warp_size * Params::depth;
  constexpr int batch = Params::rows_in_flight;

  for (int column = lane; column < params.segment; column += warp_size * L::count) {
    CISOID_UNROLL
    for (int pass = 0; pass < periods; pass += batch * Params::warps) {
      Lanes<T, L::count> rows[batch];
      CISOID_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int period = math::minimum(pass + k * Params::warps + warp, periods - 1);
        const Index first = first_sample + period * params.period_samples + column;
        point[Params::rank - 1] = first;
        if constexpr (Interior) {
          rows[k] = params.load(L(), point, AllLanes());
        } else {
          const LanesWithin<Index> mask{-first, params.samples - first};
          rows[k] = params.load(L(), point, mask);
          CISOID_EACH_LANE(if (!mask(d)) rows[k][l] = T{});
        }
      }
      CISOID_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int period = pass + k * Params::warps + warp;
        T* row = shared_memory<T>() + period * static_cast<int>(params.pitch) + column;
        CISOID_EACH_LANE(if (period < periods && column + d < params.segment) row[d] = rows[k][l]);
      }
    }
  }
}

template <typename Params>
CISOID_INLINE void polyphase(const Params& params) {
  using Index = typename Params::Index;
  using T = typename Params::Sample;
  using Taps = Lanes<typename Params::Tap, Params::group>;
  constexpr int periods = warp_size * Params::depth;
  constexpr int tap_alignment = vector_alignment<typename Params::Tap, Params::group>;
  constexpr int block_outputs = Params::warps * Params::group;
  constexpr int output_pitch = block_outputs | 1;

  const int warp = static_cast<unsigned>(thread_index()) / warp_size;
  const int lane = static_cast<unsigned>(thread_index()) % warp_size;
  auto row = static_cast<Index>(block_index());
  const Index first_group = take_remainder(row, params.blocks_per_period) * Params::warps;
  const Index first_period = take_remainder(row, params.period_batches) * periods;
  Lanes<Index, Params::rank> point;
  params.locate_row(row, point);

  // The stream of samples would drive the taps out of the cache.
  const Taps* bank =
      reinterpret_cast<const Taps*>(params.bank) + (first_group + warp) * params.window;
  if constexpr (Params::stages_taps) {
    Taps* staged =
        reinterpret_cast<Taps*>(shared_memory<char>() + params.row_bytes) + warp * params.window;
    for (int w = lane; w < params.window; w += warp_size)
      write<tap_alignment>(staged + w, read<tap_alignment>(bank + w));
    bank = staged;
  }

  const Index segment_start = window_start(params, first_group);
  const Index first_sample = first_period * params.period_samples + segment_start;
  const Index last_read = first_sample + (periods - 1) * params.period_samples + params.segment +
                          warp_size * Params::load_lanes;
  if (first_sample >= 0 && last_read <= params.samples) {
    stage_samples<true>(params, point, first_sample, warp, lane);
  } else {
    stage_samples<false>(params, point, first_sample, warp, lane);
  }
  barrier();

  FilterSums<T, Params::depth * Params::group, Params::window_step, Params::is_long != 0> running;
  const Index group = first_group + warp;
  const int pitch = static_cast<int>(params.pitch);
  const T* samples = shared_memory<T>() + lane * pitch +
                     static_cast<int>(window_start(params, group) - segment_start);
  for (int start = 0; start < params.window; start += Params::window_step) {
    CISOID_UNROLL
    for (int w = start; w < start + Params::window_step; ++w) {
      const Taps taps = read<tap_alignment>(bank + w);
      CISOID_UNROLL
      for (int c = 0; c < Params::depth; ++c) {
        const T sample = samples[c * warp_size * pitch + w];
        CISOID_UNROLL
        for (int r = 0; r < Params::group; ++r) {
          T& sum = running.recent[c * Params::group + r];
          sum = sum + sample * taps[r];
        }
      }
    }
    running.end_step();
  }
  const auto sums = running.total();
  barrier();

  CISOID_UNROLL
  for (int c = 0; c < Params::depth; ++c) {
    T* outputs = shared_memory<T>() + (c * warp_size + lane) * output_pitch + warp * Params::group;
    CISOID_UNROLL
    for (int r = 0; r < Params::group; ++r) outputs[r] = sums[c * Params::group + r];
    if constexpr (Params::is_convolution) {
      const Int64 period = first_period + c * warp_size + lane;
      if (!all_finite<Params::group>(&sums[c * Params::group])) {
        mend(params, point, period * params.period_outputs + group * Params::group, outputs,
             Params::group);
      }
    }
  }
  barrier();

  using L = Spread<(block_outputs + warp_size - 1) / warp_size, 1, warp_size>;
  const Index first_output = first_group * Params::group;
  const Index owned =
      math::minimum<Index>(block_outputs, params.period_outputs - first_output) - lane;
  for (int period = warp; period < periods; period += Params::warps) {
    const Index first = (first_period + period) * params.period_outputs + first_output + lane;
    const LanesWithin<Index> mask{0, math::minimum(owned, params.outputs - first)};
    const T* outputs = shared_memory<T>() + period * output_pitch + lane;
    CISOID_VALUE(values, T, mask(d) ? outputs[d] : T{});
    point[Params::rank - 1] = first;
    params.store(L(), point, mask, values);
  }
}

}  // namespace cisoid::kernels
