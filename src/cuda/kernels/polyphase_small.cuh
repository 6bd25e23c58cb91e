// Upsample, filter and downsample, for ratios of small numbers.
//
// A period is `outputs_in_period` outputs and `phases` samples. The samples are split by their
// place in a period, which leaves one short convolution for each phase and output, and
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

template <typename Params>
class SmallPolyphase {
 public:
  using Index = typename Params::Index;
  using T = typename Params::Sample;
  using Tap = typename Params::Tap;
  using Point = Lanes<Index, Params::rank>;
  using Sums = Lanes<T, Params::depth * Params::outputs_in_period>;

  static constexpr int slice_threads = Params::threads / Params::slices;
  static constexpr int periods = slice_threads * Params::depth;

  CISOID_INLINE explicit SmallPolyphase(const Params& params)
      : params_(params), thread_(thread_index()) {}

  CISOID_INLINE void stage(Point point, Index first_period) const {
    constexpr int count = (periods + Params::chunks * Params::chunk - 1) * Params::phases;
    using L = Spread<(count + Params::threads - 1) / Params::threads, 1, Params::threads>;
    const Index tile_start = first_period * Params::phases + params_.start_sample;
    const Index first = point[Params::rank - 1] = tile_start + static_cast<Index>(thread_);
    Lanes<T, L::count> values;
    if (tile_start >= 0 && tile_start + L::count * Params::threads <= params_.samples) {
      values = params_.load(L(), point, AllLanes());
    } else {
      const LanesWithin<Index> mask{-first, params_.samples - first};
      values = params_.load(L(), point, mask);
      CISOID_EACH_LANE(if (!mask(d)) values[l] = T{});
    }
    stage_taps();
    CISOID_EACH_LANE(const unsigned at = thread_ + d;
                     if (at < count)
                         lines()[at % Params::phases * Params::pitch + at / Params::phases] =
                             values[l]);
  }

  CISOID_INLINE Sums filter() const {
    Sums sums = {};
    for (unsigned phase = thread_ / slice_threads; phase < Params::phases;
         phase += Params::slices) {
      for (int chunk = 0; chunk < Params::chunks; ++chunk) {
        const T* line = lines() + phase * Params::pitch + thread_ % slice_threads * Params::depth +
                        chunk * Params::chunk;
        const auto taps = read<16>(shared_memory<Chunk>() + phase * Params::chunks + chunk);
        CISOID_UNROLL
        for (int k = 0; k < Params::chunk; ++k) {
          CISOID_UNROLL
          for (int s = 0; s < Params::depth * Params::outputs_in_period; ++s) {
            const Tap tap = taps[k * Params::outputs_in_period + s % Params::outputs_in_period];
            sums[s] = sums[s] + line[k + s / Params::outputs_in_period] * tap;
          }
        }
      }
    }
    return sums;
  }

  // Through shared memory, so that neighbouring threads store neighbouring outputs.
  CISOID_INLINE void store(Point point, Index first_period, const Sums& sums) const {
    constexpr int each = Params::depth * Params::outputs_in_period;
    constexpr int pitch = each | 1;
    constexpr int count = slice_threads * each;
    CISOID_UNROLL
    for (int s = 0; s < each; ++s) lines()[thread_ * pitch + s] = sums[s];
    if constexpr (Params::is_convolution) {
      if (!all_finite<each>(&sums[0])) {
        mend(params_, point, Int64{first_period} + thread_ * each, lines() + thread_ * pitch, each);
      }
    }
    barrier();

    const auto total = [&](unsigned output) {
      const T* part = lines() + (pitch == each ? output : output / each * pitch + output % each);
      T sum = *part;
      CISOID_UNROLL
      for (int slice = 1; slice < Params::slices; ++slice)
        sum = sum + part[slice * slice_threads * pitch];
      return sum;
    };
    using L = Spread<(count + Params::threads - 1) / Params::threads, 1, Params::threads>;
    const Index tile_start = first_period * Params::outputs_in_period;
    const LanesWithin<Index> mask{
        0, math::minimum<Index>(count, params_.outputs - tile_start) - static_cast<Index>(thread_)};
    CISOID_VALUE(values, T, mask(d) ? total(thread_ + d) : T{});
    point[Params::rank - 1] = tile_start + static_cast<Index>(thread_);
    params_.store(L(), point, mask, values);
  }

 private:
  using Chunk = Lanes<Tap, Params::chunk_entries>;
  static constexpr int entries = Params::phases * Params::chunks * Params::chunk_entries;

  static CISOID_INLINE T* lines() { return reinterpret_cast<T*>(shared_memory<Tap>() + entries); }

  CISOID_INLINE void stage_taps() const {
    for (unsigned entry = thread_; entry < entries; entry += Params::threads) {
      const unsigned within = entry % Params::chunk_entries;
      const unsigned chunk = entry / Params::chunk_entries;
      const unsigned k =
          chunk % Params::chunks * Params::chunk + within / Params::outputs_in_period;
      const Index sample = k * Params::phases + chunk / Params::chunks;
      const Index tap = params_.first_tap +
                        static_cast<Index>(within % Params::outputs_in_period) * params_.down -
                        sample * params_.up;
      shared_memory<Tap>()[entry] = inside(tap, params_.tap_count) ? params_.taps[tap] : Tap{};
    }
  }

  const Params& params_;
  unsigned thread_;
};

template <typename Params>
CISOID_INLINE void polyphase_small(const Params& params) {
  using Block = SmallPolyphase<Params>;
  auto row = static_cast<typename Params::Index>(block_index());
  const auto first_period = take_remainder(row, params.tiles_per_row) * Block::periods;
  typename Block::Point point;
  params.locate_row(row, point);

  const Block block(params);
  block.stage(point, first_period);
  barrier();
  const auto sums = block.filter();
  barrier();
  block.store(point, first_period, sums);
}

}  // namespace cisoid::kernels
