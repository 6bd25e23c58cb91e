// The stages of a search for peaks. They share one kernel, so that a first call compiles once.
//
// A thread takes a sample or a peak, and walks from it through a pyramid. Each condition marks the
// peaks that meet it, and those are then picked into a new list, in order.
//
// A pass of the distance condition (backend/peaks.hpp) jumps from each peak to the next that it
// would look at. The peaks on the path from the first one are found by making the jumps four times
// as long in each launch. Threads may see each other's marks early, but all those lie on the path.
#pragma once

#include "cuda/kernels/lanes.cuh"
#include "cuda/kernels/peak_stage.hpp"

namespace cisoid::kernels {

template <typename T, int Step>
CISOID_INLINE void link_peak(const PeakStage& stage, Int64 k) {
  // Bisects for the first peak that is far enough.
  const Int64* const peaks = stage.given.peaks;
  const Int64 room = Step < 0 ? k + 1 : stage.count - k;
  Int64 near = 0;
  Int64 far = stage.search.distance < room ? stage.search.distance : room;
  while (far - near > 1) {
    const Int64 middle = (near + far) / 2;
    ((peaks[k + Step * middle] - peaks[k]) * Step < stage.search.distance ? near : far) = middle;
  }
  const Int64 end = k + Step * far;
  const math::Pyramid<T> heights = {static_cast<const T*>(stage.values), stage.count,
                                    static_cast<const math::Extremes<T>*>(stage.nodes)};
  const T own = heights.samples[k];
  const auto is_lower = [own](T, T high, Int64) { return Step < 0 ? high <= own : high < own; };
  const bool is_clear = heights.template walk<Step>(k + Step, end, is_lower) == end;
  stage.jumps[k] = is_clear ? end : k + Step;
  stage.flags[k] = (is_clear ? is_unbeaten : 0) | (room == stage.count ? is_marked : 0);
}

CISOID_INLINE void leap_from(const PeakStage& stage, Int64 k) {
  const bool is_on_path = (stage.flags[k] & is_marked) != 0;
  Int64 to = stage.jumps[k];
  for (int jump = 1; jump < 4 && inside(to, stage.count); ++jump) {
    if (is_on_path) stage.flags[to] |= is_marked;
    to = stage.jumps[to];
  }
  stage.next_jumps[k] = to;
}

template <typename Walker>
CISOID_INLINE void measure_peak(const PeakStage& stage, const Walker& walker, Int64 k) {
  math::PeakMeasures measures;
  const bool meets = walker.take_given(stage.given, k, measures) && walker.measure(measures);
  if (stage.flags != nullptr) {
    stage.flags[k] = meets ? is_marked : 0;
    return;
  }
  if (meets) walker.record(measures, stage.columns, k);
  if (stage.faults == nullptr) return;
  if (!meets) stage.faults->is_out_of_place = true;
  if (meets && walker.is_zero(measures)) stage.faults->has_zero = true;
}

// The sum over this thread and those before it. Every thread of the block calls it.
template <int Threads>
CISOID_INLINE Int64 running_total(Int64 own) {
  auto* const shared = shared_memory<Int64>() + thread_index();
  for (int step = 1, half = 0; step < Threads; step *= 2, half ^= Threads) {
    shared[half] = own;
    barrier();
    if (thread_index() >= step) own += shared[half - step];
  }
  return own;
}

template <int Threads>
CISOID_INLINE void sum_picks(const PeakStage& stage) {
  const Int64 share = (stage.count + Threads - 1) / Threads;
  const Int64 first = thread_index() * share;
  const Int64 last = first + share < stage.count ? first + share : stage.count;
  Int64 own = 0;
  for (Int64 k = first; k < last; ++k) own += stage.totals[k];
  Int64 sum = running_total<Threads>(own);
  if (thread_index() == Threads - 1) stage.totals[stage.count] = sum;
  for (Int64 k = last - 1; k >= first; --k) stage.totals[k] = sum -= stage.totals[k];
}

// The flags have room for whole threads.
template <int Threads, typename Walker>
CISOID_INLINE void pick(const PeakStage& stage, const Walker& walker, Int64 thread) {
  using Flags = Lanes<unsigned char, flags_per_thread>;
  const Int64 first = thread * flags_per_thread;
  unsigned picks = 0;
  int own = 0;
  if (first < stage.count) {
    const Flags flags = read<flags_per_thread>(reinterpret_cast<const Flags*>(stage.flags + first));
    CISOID_UNROLL
    for (int k = 0; k < flags_per_thread; ++k) {
      if (first + k >= stage.count || (flags[k] & stage.wanted_bits) != stage.wanted_bits) continue;
      picks |= 1U << k;
      ++own;
    }
  }
  const Int64 total = running_total<Threads>(own);
  if (stage.kind == PeakStage::count_picks) {
    if (thread_index() == Threads - 1) stage.totals[block_index()] = total;
    return;
  }
  Int64* to = stage.picked + stage.totals[block_index()] + total - own;
  for (Int64 item = first; picks != 0; picks /= 2, ++item) {
    if (picks % 2 == 0) continue;
    *to++ = stage.given.peaks != nullptr ? stage.given.peaks[item] : walker.middle_of_top(item);
  }
}

template <typename Params>
CISOID_INLINE void peaks(const Params& params) {
  using T = typename Params::Sample;
  using Index = typename Params::Index;
  using Node = math::Extremes<T>;
  const PeakStage& stage = params.stage;
  const auto* const x = static_cast<const T*>(stage.search.samples);
  const math::PeakWalker<T, Index> walker = {
      stage.search,
      {x, static_cast<Index>(stage.search.length), static_cast<const Node*>(stage.nodes)}};
  const Int64 k = static_cast<Int64>(block_index()) * Params::threads + thread_index();

  if (stage.kind == PeakStage::sum_picks) return sum_picks<Params::threads>(stage);
  if (stage.kind >= PeakStage::count_picks) return pick<Params::threads>(stage, walker, k);
  if (k >= stage.count) return;
  switch (stage.kind) {
    case PeakStage::first_level:
      static_cast<Node*>(stage.level)[k] =
          math::extremes_of<T>(static_cast<const T*>(stage.values) + k * math::pyramid_fan);
      break;
    case PeakStage::upper_level:
      static_cast<Node*>(stage.level)[k] =
          math::extremes_of<T>(static_cast<const Node*>(stage.values) + k * math::pyramid_fan);
      break;
    case PeakStage::mark_maxima:
      stage.flags[k] =
          k > 0 && k + 1 < stage.count && walker.may_start_top(k) && walker.peak_from(k) >= 0
              ? is_marked
              : 0;
      break;
    case PeakStage::take_heights: static_cast<T*>(stage.level)[k] = x[stage.given.peaks[k]]; break;
    case PeakStage::link:
      stage.is_backward ? link_peak<T, -1>(stage, k) : link_peak<T, 1>(stage, k);
      break;
    case PeakStage::leap: leap_from(stage, k); break;
    default: measure_peak(stage, walker, k);
  }
}

}  // namespace cisoid::kernels
