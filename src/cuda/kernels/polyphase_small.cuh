// Upsample, filter and downsample, for ratios of small numbers.
//
// A period is `outputs_in_period` outputs and `phases` samples. The samples are split by their
// place in a period, which leaves one short, plain convolution for each phase and output, and
// every thread uses the same taps. A thread takes `depth` neighbouring periods, so each sample and
// each tap that it reads serves that many sums. Where a period has many samples, `slices` groups of
// warps share out the phases, and their sums are added on the way out.
//
// Shared memory holds the taps, and then a line of samples for each phase. `depth` is odd, so a
// warp reading along a line meets no bank twice. The sums later take the samples' place.
#pragma once

#include "cuda/kernels/lanes.cuh"
#include "cuda/kernels/polyphase_mend.cuh"

namespace cisoid::kernels {

template <typename Job>
class SmallPolyphase {
 public:
  using Index = typename Job::Index;
  using T = typename Job::Sample;
  using Tap = typename Job::Tap;
  using Point = Lanes<Index, Job::rank>;
  using Sums = Lanes<T, Job::depth * Job::outputs_in_period>;

  static constexpr int slice_threads = Job::threads / Job::slices;
  static constexpr int periods = slice_threads * Job::depth;

  CISOID_INLINE explicit SmallPolyphase(const Job& job) : job_(job), thread_(thread_index()) {}

  CISOID_INLINE void stage(Point point, Index first_period) const {
    constexpr int count = (periods + Job::chunks * Job::chunk - 1) * Job::phases;
    using L = Spread<(count + Job::threads - 1) / Job::threads, 1, Job::threads>;
    const Index tile_start = first_period * Job::phases + job_.start_sample;
    const Index first = point[Job::rank - 1] = tile_start + static_cast<Index>(thread_);
    Lanes<T, L::count> values;
    if (tile_start >= 0 && tile_start + L::count * Job::threads <= job_.samples) {
      values = job_.load(L(), point, AllLanes());
    } else {
      const LanesWithin<Index> mask{-first, job_.samples - first};
      values = job_.load(L(), point, mask);
      CISOID_EACH_LANE(if (!mask(d)) values[l] = T{});
    }
    stage_taps();
    CISOID_EACH_LANE(const unsigned at = thread_ + d;
                     if (at < count) lines()[at % Job::phases * Job::pitch + at / Job::phases] =
                         values[l]);
  }

  CISOID_INLINE Sums filter() const {
    Sums sums = {};
    for (unsigned phase = thread_ / slice_threads; phase < Job::phases; phase += Job::slices) {
      for (int chunk = 0; chunk < Job::chunks; ++chunk) {
        const T* line = lines() + phase * Job::pitch + thread_ % slice_threads * Job::depth +
                        chunk * Job::chunk;
        const auto taps = read<16>(shared_memory<Chunk>() + phase * Job::chunks + chunk);
        CISOID_UNROLL
        for (int k = 0; k < Job::chunk; ++k) {
          CISOID_UNROLL
          for (int s = 0; s < Job::depth * Job::outputs_in_period; ++s) {
            const Tap tap = taps[k * Job::outputs_in_period + s % Job::outputs_in_period];
            sums[s] = sums[s] + line[k + s / Job::outputs_in_period] * tap;
          }
        }
      }
    }
    return sums;
  }

  // Through shared memory, so that neighbouring threads store neighbouring outputs.
  CISOID_INLINE void store(Point point, Index first_period, const Sums& sums) const {
    constexpr int each = Job::depth * Job::outputs_in_period;
    constexpr int pitch = each | 1;
    constexpr int count = slice_threads * each;
    CISOID_UNROLL
    for (int s = 0; s < each; ++s) lines()[thread_ * pitch + s] = sums[s];
    if constexpr (Job::is_convolution) {
      if (!all_finite<each>(&sums[0])) {
        mend(job_, point, Int64{first_period} + thread_ * each, lines() + thread_ * pitch, each);
      }
    }
    barrier();

    const auto total = [&](unsigned output) {
      const T* part = lines() + (pitch == each ? output : output / each * pitch + output % each);
      T sum = *part;
      CISOID_UNROLL
      for (int slice = 1; slice < Job::slices; ++slice)
        sum = sum + part[slice * slice_threads * pitch];
      return sum;
    };
    using L = Spread<(count + Job::threads - 1) / Job::threads, 1, Job::threads>;
    const Index tile_start = first_period * Job::outputs_in_period;
    const LanesWithin<Index> mask{
        0, math::minimum<Index>(count, job_.outputs - tile_start) - static_cast<Index>(thread_)};
    CISOID_VALUE(values, T, mask(d) ? total(thread_ + d) : T{});
    point[Job::rank - 1] = tile_start + static_cast<Index>(thread_);
    job_.store(L(), point, mask, values);
  }

 private:
  using Chunk = Lanes<Tap, Job::chunk_entries>;
  static constexpr int entries = Job::phases * Job::chunks * Job::chunk_entries;

  static CISOID_INLINE T* lines() { return reinterpret_cast<T*>(shared_memory<Tap>() + entries); }

  CISOID_INLINE void stage_taps() const {
    for (unsigned entry = thread_; entry < entries; entry += Job::threads) {
      const unsigned within = entry % Job::chunk_entries;
      const unsigned chunk = entry / Job::chunk_entries;
      const unsigned k = chunk % Job::chunks * Job::chunk + within / Job::outputs_in_period;
      const Index sample = k * Job::phases + chunk / Job::chunks;
      const Index tap = job_.first_tap +
                        static_cast<Index>(within % Job::outputs_in_period) * job_.down -
                        sample * job_.up;
      shared_memory<Tap>()[entry] = inside(tap, job_.tap_count) ? job_.taps[tap] : Tap{};
    }
  }

  const Job& job_;
  unsigned thread_;
};

template <typename Job>
CISOID_INLINE void polyphase_small(const Job& job) {
  using Block = SmallPolyphase<Job>;
  auto row = static_cast<typename Job::Index>(block_index());
  const auto first_period = take_remainder(row, job.tiles_per_row) * Block::periods;
  typename Block::Point point;
  job.locate_row(row, point);

  const Block block(job);
  block.stage(point, first_period);
  barrier();
  const auto sums = block.filter();
  barrier();
  block.store(point, first_period, sums);
}

}  // namespace cisoid::kernels
