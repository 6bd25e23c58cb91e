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

#include "cuda/kernels/lanes.cuh"
#include "cuda/kernels/polyphase_mend.cuh"

namespace cisoid::kernels {

inline constexpr int warp_size = 32;

// The first sample of a group's window, in the first period.
template <typename Job, typename Index>
CISOID_INLINE Index window_start(const Job& job, Index group) {
  Index position = group * Job::group * job.down + job.start_phase;
  take_remainder(position, job.up);
  return position + job.start_sample;
}

template <typename Job>
CISOID_INLINE void polyphase_bank(const Job& job) {
  using Index = typename Job::Index;
  const Index entry = static_cast<Index>(block_index()) * Job::threads + thread_index();
  if (entry >= job.entries) return;
  Index group = entry / Job::group;
  const Index sample = take_remainder(group, job.window);
  const Int64 output = group * Job::group + entry % Job::group;
  const Int64 tap = output * job.down + job.offset -
                    static_cast<Int64>(window_start(job, group) + sample) * job.up;
  job.bank[entry] = tap >= 0 && tap < job.tap_count ? job.taps[tap] : typename Job::Tap{};
}

// Fills the rows of shared memory that this warp is responsible for.
template <bool Interior, typename Job, typename Point, typename Index>
CISOID_INLINE void stage_samples(const Job& job, Point point, Index first_sample, int warp,
                                 int lane) {
  using T = typename Job::Sample;
  using L = Spread<Job::load_lanes, 1, warp_size>;
  constexpr int periods = warp_size * Job::depth;
  constexpr int batch = Job::rows_in_flight;

  for (int column = lane; column < job.segment; column += warp_size * L::count) {
    CISOID_UNROLL
    for (int pass = 0; pass < periods; pass += batch * Job::warps) {
      Lanes<T, L::count> rows[batch];
      CISOID_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int period = math::minimum(pass + k * Job::warps + warp, periods - 1);
        const Index first = first_sample + period * job.period_samples + column;
        point[Job::rank - 1] = first;
        if constexpr (Interior) {
          rows[k] = job.load(L(), point, AllLanes());
        } else {
          const LanesWithin<Index> mask{-first, job.samples - first};
          rows[k] = job.load(L(), point, mask);
          CISOID_EACH_LANE(if (!mask(d)) rows[k][l] = T{});
        }
      }
      CISOID_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int period = pass + k * Job::warps + warp;
        T* row = shared_memory<T>() + period * static_cast<int>(job.pitch) + column;
        CISOID_EACH_LANE(if (period < periods && column + d < job.segment) row[d] = rows[k][l]);
      }
    }
  }
}

template <typename Job>
CISOID_INLINE void polyphase(const Job& job) {
  using Index = typename Job::Index;
  using T = typename Job::Sample;
  using Taps = Lanes<typename Job::Tap, Job::group>;
  constexpr int periods = warp_size * Job::depth;
  constexpr int tap_alignment = vector_alignment<typename Job::Tap, Job::group>;
  constexpr int block_outputs = Job::warps * Job::group;
  constexpr int output_pitch = block_outputs | 1;

  const int warp = static_cast<unsigned>(thread_index()) / warp_size;
  const int lane = static_cast<unsigned>(thread_index()) % warp_size;
  auto row = static_cast<Index>(block_index());
  const Index first_group = take_remainder(row, job.blocks_per_period) * Job::warps;
  const Index first_period = take_remainder(row, job.period_batches) * periods;
  Lanes<Index, Job::rank> point;
  job.locate_row(row, point);

  // The stream of samples would drive the taps out of the cache.
  const Taps* bank = reinterpret_cast<const Taps*>(job.bank) + (first_group + warp) * job.window;
  if constexpr (Job::stages_taps) {
    Taps* staged =
        reinterpret_cast<Taps*>(shared_memory<char>() + job.row_bytes) + warp * job.window;
    for (int w = lane; w < job.window; w += warp_size)
      write<tap_alignment>(staged + w, read<tap_alignment>(bank + w));
    bank = staged;
  }

  const Index segment_start = window_start(job, first_group);
  const Index first_sample = first_period * job.period_samples + segment_start;
  const Index last_read =
      first_sample + (periods - 1) * job.period_samples + job.segment + warp_size * Job::load_lanes;
  if (first_sample >= 0 && last_read <= job.samples) {
    stage_samples<true>(job, point, first_sample, warp, lane);
  } else {
    stage_samples<false>(job, point, first_sample, warp, lane);
  }
  barrier();

  T sums[Job::depth][Job::group] = {};
  const Index group = first_group + warp;
  const int pitch = static_cast<int>(job.pitch);
  const T* samples = shared_memory<T>() + lane * pitch +
                     static_cast<int>(window_start(job, group) - segment_start);
  for (int start = 0; start < job.window; start += Job::window_step) {
    CISOID_UNROLL
    for (int w = start; w < start + Job::window_step; ++w) {
      const Taps taps = read<tap_alignment>(bank + w);
      CISOID_UNROLL
      for (int c = 0; c < Job::depth; ++c) {
        const T sample = samples[c * warp_size * pitch + w];
        CISOID_UNROLL
        for (int r = 0; r < Job::group; ++r) sums[c][r] = sums[c][r] + sample * taps[r];
      }
    }
  }
  barrier();

  CISOID_UNROLL
  for (int c = 0; c < Job::depth; ++c) {
    T* outputs = shared_memory<T>() + (c * warp_size + lane) * output_pitch + warp * Job::group;
    CISOID_UNROLL
    for (int r = 0; r < Job::group; ++r) outputs[r] = sums[c][r];
    if constexpr (Job::is_convolution) {
      const Int64 period = first_period + c * warp_size + lane;
      if (!all_finite<Job::group>(sums[c])) {
        mend(job, point, period * job.period_outputs + group * Job::group, outputs, Job::group);
      }
    }
  }
  barrier();

  using L = Spread<(block_outputs + warp_size - 1) / warp_size, 1, warp_size>;
  const Index first_output = first_group * Job::group;
  const Index owned = math::minimum<Index>(block_outputs, job.period_outputs - first_output) - lane;
  for (int period = warp; period < periods; period += Job::warps) {
    const Index first = (first_period + period) * job.period_outputs + first_output + lane;
    const LanesWithin<Index> mask{0, math::minimum(owned, job.outputs - first)};
    const T* outputs = shared_memory<T>() + period * output_pitch + lane;
    CISOID_VALUE(values, T, mask(d) ? outputs[d] : T{});
    point[Job::rank - 1] = first;
    job.store(L(), point, mask, values);
  }
}

}  // namespace cisoid::kernels
