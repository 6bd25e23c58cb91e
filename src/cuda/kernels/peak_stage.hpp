// One launch of the peaks kernel, as the host describes it.
#pragma once

#include "math/peaks.hpp"

namespace cisoid::kernels {

// Those that pick items from a list take this many in a thread.
inline constexpr int flags_per_thread = 8;

// A flag's bits.
inline constexpr unsigned char is_marked = 1;
inline constexpr unsigned char is_unbeaten = 2;  // No higher peak lies close ahead.

// Each stage has a thread for each of `count` items, unless it picks.
struct alignas(16) PeakStage {
  enum Kind : unsigned char {
    first_level,   // `level` from `values`.
    upper_level,   // `level` from the nodes at `values`.
    mark_maxima,   // Marks each sample at which a peak's top starts.
    take_heights,  // `level`, as samples, from the peaks.
    link,          // `jumps` for one pass of the distance condition, over the pyramid of heights.
    leap,          // Marks three more jumps from each mark. `next_jumps` goes four times as far.
    measure,       // Into `flags` if there are any, and otherwise into `columns`.
    // These pick the items whose flags have all of `wanted_bits`.
    count_picks,   // `totals` has an entry for each block.
    sum_picks,     // One block makes `count` totals the sums before each, and appends the whole.
    gather_picks,  // Into `picked`: from `given.peaks`, or if there are none the marked maxima.
  };

  Kind kind;
  bool is_backward;
  unsigned char wanted_bits;
  math::Int64 count;
  math::PeakSearch search;
  math::GivenPeaks given;
  math::PeakColumns columns;
  math::PeakFaults* faults;
  const void* values;
  const void* nodes;  // The pyramid of the samples, or in `link` that of `values`.
  void* level;
  unsigned char* flags;
  math::Int64* jumps;
  math::Int64* next_jumps;
  math::Int64* totals;
  math::Int64* picked;
};

}  // namespace cisoid::kernels
