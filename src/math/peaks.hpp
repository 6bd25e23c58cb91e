// The measures of one peak, each by a walk outwards from it.
//
// A pyramid holds the least and the greatest of every 8 samples, of every 64, and so on. A long
// walk climbs it, so on any signal it takes time in proportion to the logarithm of its length.
#pragma once

#include "math/numbers.hpp"

namespace cisoid::math {

inline constexpr int pyramid_shift = 3;
inline constexpr int pyramid_fan = 1 << pyramid_shift;

// Both are NaN if any sample is.
template <typename T>
struct alignas(2 * sizeof(T)) Extremes {
  T low;
  T high;
};

// Levels follow each other, finest first. Each has only its whole nodes.
constexpr Int64 pyramid_nodes(Int64 length) { return length / (pyramid_fan - 1); }

// A node, from the samples or the nodes below it.
template <typename T, typename Child>
CISOID_INLINE Extremes<T> extremes_of(const Child* children) {
  Extremes<T> all = {};
  CISOID_UNROLL
  for (int k = 0; k < pyramid_fan; ++k) {
    Extremes<T> one;
    if constexpr (is_same<T, Child>) {
      one = {children[k], children[k]};
    } else {
      one = children[k];
    }
    // A NaN fails every comparison, so it stays once it is taken.
    const bool is_taken = k == 0 || !(one.low <= one.high);
    all.low = is_taken || one.low < all.low ? one.low : all.low;
    all.high = is_taken || one.high > all.high ? one.high : all.high;
  }
  return all;
}

// An Index of 32 bits serves under 2^27 samples.
template <typename T, typename Index = Int64>
struct Pyramid {
  const T* samples;
  Index length;
  const Extremes<T>* nodes;  // Without them, a walk takes one sample at a time.

  // Steps from `i` towards `end`, and returns the first position that does not pass, or else `end`.
  // passes(low, high, i) says whether all of a stretch that starts at i does.
  template <int Step, typename Passes>
  [[nodiscard]] CISOID_INLINE Index walk(Index i, Index end, const Passes& passes) const {
    constexpr int back = Step < 0 ? 1 : 0;  // The edge between samples behind i is i + back.
    if (nodes != nullptr && (end - i) * Step > Index{4} * pyramid_fan) {
      // Most walks end before they reach the pyramid.
      const Index edge = (i + back + (Step < 0 ? -pyramid_fan : 2 * pyramid_fan)) & -pyramid_fan;
      for (; i + back != edge; i += Step) {
        if (!passes(samples[i], samples[i], i)) return i;
      }
      i = walk_nodes<Step>(i, end, passes);
    }
    while (i != end && passes(samples[i], samples[i], i)) i += Step;
    return i;
  }

 private:
  template <int Step, typename Passes>
  [[nodiscard]] CISOID_INLINE Index walk_nodes(Index i, Index end, const Passes& passes) const {
    constexpr int back = Step < 0 ? 1 : 0;
    const Extremes<T>* level = nodes;
    bool climbs = true;
    for (int shift = pyramid_shift;;) {
      const Index size = Index{1} << shift;
      bool has_passed = (end - i) * Step >= size;
      if (has_passed) {
        const Extremes<T> node = level[i >> shift];
        has_passed = passes(node.low, node.high, i);
      }
      if (has_passed) {
        i += Step * size;
        if (climbs && ((i + back) & (size * pyramid_fan - 1)) == 0) {
          level += length >> shift;
          shift += pyramid_shift;
        }
      } else if (shift == pyramid_shift) {
        return i;
      } else {
        climbs = false;
        shift -= pyramid_shift;
        level -= length >> shift;
      }
    }
  }
};

struct PeakLimit {
  bool is_set;
  double value;
  const double* per_sample;  // If it is not null, it replaces `value`.

  [[nodiscard]] CISOID_INLINE double at(Int64 peak) const {
    return per_sample == nullptr ? value : per_sample[peak];
  }
};

struct PeakRange {
  PeakLimit min;
  PeakLimit max;

  [[nodiscard]] CISOID_INLINE bool is_set() const { return min.is_set || max.is_set; }
  [[nodiscard]] CISOID_INLINE bool reaches(double value, Int64 peak) const {
    return !min.is_set || value >= min.at(peak);
  }
  [[nodiscard]] CISOID_INLINE bool holds(double value, Int64 peak) const {
    return reaches(value, peak) && (!max.is_set || value <= max.at(peak));
  }
};

// What find_peaks is asked. Its pointers are to the device's memory, contiguous and aligned.
struct PeakSearch {
  const void* samples;  // float or double.
  Int64 length;
  PeakRange plateau_size;
  PeakRange height;
  PeakRange threshold;
  Int64 distance;  // Peaks lie 2 apart at least, so no less than 3 has any effect.
  PeakRange prominence;
  PeakRange width;
  Int64 reach;  // How far from its peak a base may lie.
  double rel_height;
  bool measures_prominences;
  bool measures_widths;
};

struct PeakMeasures {
  Int64 peak;
  double prominence;
  Int64 left_base;
  Int64 right_base;
  double width_height;
  double left_ip;
  double right_ip;
};

// Where the results go, under SciPy's names. Each group is all null if it is not wanted.
struct PeakColumns {
  Int64* peaks;
  Int64 *plateau_sizes, *left_edges, *right_edges;
  double* peak_heights;
  double *left_thresholds, *right_thresholds;
  double* prominences;
  Int64 *left_bases, *right_bases;
  double *widths, *width_heights, *left_ips, *right_ips;
};

// Positions that the caller gives, and perhaps their prominences and bases.
struct GivenPeaks {
  Int64 count;
  const Int64* peaks;
  const double* prominences;
  const Int64 *left_bases, *right_bases;
};

// What measuring given peaks may find.
struct PeakFaults {
  bool is_out_of_place;  // A peak or its base. Such a peak gets no results.
  bool has_zero;
};

template <typename T, typename Index = Int64>
struct PeakWalker {
  const PeakSearch& search;
  Pyramid<T, Index> pyramid;

  // Whether a flat top, or a sharp one, may start at i. It is not an end of the signal.
  [[nodiscard]] CISOID_INLINE bool may_start_top(Index i) const {
    const T* const x = pyramid.samples;
    return (x[i - 1] < x[i]) & (x[i] >= x[i + 1]);
  }

  // For such an i: the peak, if there is one that meets the conditions before `distance`, or -1.
  [[nodiscard]] CISOID_INLINE Index peak_from(Index i) const {
    const T* const x = pyramid.samples;
    const Index last = x[i] == x[i + 1] ? edge<1>(i) : i;
    if (last + 1 == pyramid.length || !(x[last + 1] < x[i])) return -1;
    const Index peak = (i + last) / 2;
    const bool meets = search.plateau_size.holds(static_cast<double>(last - i + 1), peak) &&
                       search.height.holds(x[i], peak) &&
                       search.threshold.holds(drop(peak, -1), peak) &&
                       search.threshold.holds(drop(peak, 1), peak);
    return meets ? peak : -1;
  }

  // The same, where it is known that there is one.
  [[nodiscard]] CISOID_INLINE Index middle_of_top(Index i) const {
    return pyramid.samples[i] == pyramid.samples[i + 1] ? (i + edge<1>(i)) / 2 : i;
  }

  // Takes the measures that are wanted, for as long as they meet their conditions.
  [[nodiscard]] CISOID_INLINE bool measure(PeakMeasures& measures) const {
    const auto peak = static_cast<Index>(measures.peak);
    if (search.measures_prominences) {
      const double top = pyramid.samples[peak];
      measures.left_base = base<-1>(peak);
      const double left = pyramid.samples[measures.left_base];
      if (!search.prominence.reaches(top - left, peak)) return false;
      measures.right_base = base<1>(peak);
      const double right = pyramid.samples[measures.right_base];
      measures.prominence = top - (left < right ? right : left);
      if (!search.prominence.holds(measures.prominence, peak)) return false;
    }
    if (!search.measures_widths) return true;
    // The product is rounded by itself, since a level that just meets a sample decides a width.
    const double level =
        pyramid.samples[peak] - CISOID_LIBM::fma(measures.prominence, search.rel_height, 0.0);
    measures.width_height = level;
    measures.left_ip = crossing<-1>(peak, static_cast<Index>(measures.left_base), level);
    measures.right_ip = crossing<1>(peak, static_cast<Index>(measures.right_base), level);
    return search.width.holds(measures.right_ip - measures.left_ip, peak);
  }

  CISOID_INLINE void record(const PeakMeasures& measures, const PeakColumns& to, Int64 k) const {
    const auto peak = static_cast<Index>(measures.peak);
    if (to.peaks != nullptr) to.peaks[k] = peak;
    if (to.plateau_sizes != nullptr) {
      const Int64 left = to.left_edges[k] = edge<-1>(peak);
      const Int64 right = to.right_edges[k] = edge<1>(peak);
      to.plateau_sizes[k] = right - left + 1;
    }
    if (to.peak_heights != nullptr) to.peak_heights[k] = pyramid.samples[peak];
    if (to.left_thresholds != nullptr) {
      to.left_thresholds[k] = drop(peak, -1);
      to.right_thresholds[k] = drop(peak, 1);
    }
    if (to.prominences != nullptr) {
      to.prominences[k] = measures.prominence;
      to.left_bases[k] = measures.left_base;
      to.right_bases[k] = measures.right_base;
    }
    if (to.widths != nullptr) {
      to.widths[k] = measures.right_ip - measures.left_ip;
      to.width_heights[k] = measures.width_height;
      to.left_ips[k] = measures.left_ip;
      to.right_ips[k] = measures.right_ip;
    }
  }

  // Starts the measures of given peak k. False if it or its bases are out of place.
  [[nodiscard]] CISOID_INLINE bool take_given(const GivenPeaks& given, Int64 k,
                                              PeakMeasures& measures) const {
    const Int64 peak = given.peaks[k];
    measures = {peak, 0, peak, peak, 0, 0, 0};
    if (given.prominences != nullptr) {
      measures = {peak, given.prominences[k], given.left_bases[k], given.right_bases[k], 0, 0, 0};
    }
    return measures.left_base >= 0 && measures.left_base <= peak && peak <= measures.right_base &&
           measures.right_base < pyramid.length;
  }

  // Whether the last of the measures that are wanted is 0.
  [[nodiscard]] CISOID_INLINE bool is_zero(const PeakMeasures& measures) const {
    return (search.measures_widths ? measures.right_ip - measures.left_ip : measures.prominence) ==
           0;
  }

 private:
  [[nodiscard]] CISOID_INLINE double drop(Index peak, int step) const {
    return static_cast<double>(pyramid.samples[peak]) - pyramid.samples[peak + step];
  }

  // The last of the equal samples from i on.
  template <int Step>
  [[nodiscard]] CISOID_INLINE Index edge(Index i) const {
    const T top = pyramid.samples[i];
    const auto is_level = [top](T low, T high, Index) { return low == top && high == top; };
    return pyramid.template walk<Step>(i + Step, Step < 0 ? -1 : pyramid.length, is_level) - Step;
  }

  // The nearest of the lowest samples that lie within reach, and before any higher one or NaN.
  template <int Step>
  [[nodiscard]] CISOID_INLINE Index base(Index peak) const {
    const Index room = Step < 0 ? peak : pyramid.length - 1 - peak;
    const Index end =
        peak + Step * ((search.reach < room ? static_cast<Index>(search.reach) : room) + 1);
    const T top = pyramid.samples[peak];
    T lowest = top;
    Index from = peak;
    static_cast<void>(pyramid.template walk<Step>(peak + Step, end, [&](T low, T high, Index i) {
      if (!(high <= top)) return false;
      from = low < lowest ? i : from;
      lowest = low < lowest ? low : lowest;
      return true;
    }));
    if (!(pyramid.samples[from] > lowest)) return from;
    return pyramid.template walk<Step>(from, end, [=](T low, T, Index) { return low > lowest; });
  }

  // Where the straight lines through the samples first come down to a level, or else the base.
  template <int Step>
  [[nodiscard]] CISOID_INLINE double crossing(Index peak, Index base, double level) const {
    const Index i =
        pyramid.template walk<Step>(peak, base, [level](T low, T, Index) { return low > level; });
    const double below = pyramid.samples[i];
    // Only with a negative prominence is a peak below its own level, and the line flat or absent.
    const Index inner = i - Step < 0 || i - Step >= pyramid.length ? i : i - Step;
    const double rise = pyramid.samples[inner] - below;
    const double share = below < level && rise != 0 ? (level - below) / rise : 0;
    return static_cast<double>(i) - Step * share;
  }
};

}  // namespace cisoid::math
