// The filter of phase_bank.cuh along rows.
//
// A block owns a stretch of one row. Where a period has many samples, `slices` groups of warps
// share out the phases, and their sums are added on the way out.
//
// After the taps, shared memory holds a line of samples for each phase. The sums later take the
// samples' place.
#pragma once

#include "cuda/kernels/phase_bank.cuh"
#include "cuda/kernels/polyphase_mend.cuh"

namespace cisoid::kernels {

template <typename Params>
class SmallPolyphase {
 public:
  using Index = typename Params::Index;
  using T = typename Params::Sample;
  using Tap = typename Params::Tap;
  using Point = Lanes<Index, Params::rank>;
  using Bank = PhaseBank<Params>;
  using Sums = Lanes<T, Bank::sum_count>;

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
    Bank::stage(params_);
    CISOID_EACH_LANE(const unsigned at = thread_ + d;
                     if (at < count)
                         lines()[at % Params::phases * Params::pitch + at / Params::phases] =
                             values[l]);
  }

  CISOID_INLINE Sums filter() const {
    typename Bank::Sums sums;
    for (unsigned phase = thread_ / slice_threads; phase < Params::phases;
         phase += Params::slices) {
      for (int chunk = 0; chunk < Params::chunks; ++chunk) {
        const T* line = lines() + phase * Params::pitch + thread_ % slice_threads * Params::depth +
                        chunk * Params::chunk;
        Bank::add_terms(sums, phase, chunk, line);
      }
    }
    return sums.total();
  }

  // Through shared memory, so that neighbouring threads store neighbouring outputs.
  CISOID_INLINE void store(Point point, Index first_period, const Sums& sums) const {
    constexpr int each = Bank::sum_count;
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
  static CISOID_INLINE T* lines() {
    return reinterpret_cast<T*>(shared_memory<Tap>() + Bank::entries);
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
