// The search for peaks, with the samples and then the peaks shared among threads.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>
#include <vector>

#include "backend/peaks.hpp"
#include "cpu/kernels/peaks.hpp"
#include "cpu/memory.hpp"
#include "cpu/parallel.hpp"
#include "cpu/parts.hpp"

namespace cisoid::cpu {
namespace {

using math::Extremes;
using math::PeakColumns;
using math::PeakMeasures;
using math::PeakSearch;
using math::PeakWalker;

constexpr int64_t fan = math::pyramid_fan;
constexpr int64_t task_samples = 1 << 14;
constexpr int64_t task_peaks = 1 << 10;
// In the unit of threads_for.
constexpr double sample_cost = 2;
constexpr double record_cost = 4;
constexpr double walk_cost = 150;

// Calls body(task, first, last) on the pieces of [0, count), which are `piece` long.
template <typename Body>
void for_each_piece(int64_t count, int64_t piece, double cost, const Body& body) {
  const auto run = [&](int /*thread*/, int64_t first_task, int64_t last_task) {
    for (int64_t task = first_task; task < last_task; ++task) {
      if (task != 0) core::stop_if_asked();
      body(task, task * piece, std::min(count, (task + 1) * piece));
    }
  };
  if (count <= piece) return run(0, 0, 1);
  core::parallel_ranges(threads_for(cost * static_cast<double>(count)), ceil_div(count, piece),
                        run);
}

// None, if walks of so many peaks that go no further than `reach` cost less than making one.
template <typename T>
Block pyramid_for(const T* samples, int64_t length, int64_t peaks, int64_t reach) {
  if (reach <= 4 * fan || peaks <= length / reach) return {};
  Block block((math::pyramid_nodes(length) + 1) * int64_t{sizeof(Extremes<T>)});
  auto* level = block.data<Extremes<T>>();
  int64_t count = length / fan;
  for_each_piece(
      count, task_samples / fan, fan * sample_cost, [&](int64_t, int64_t first, int64_t last) {
        peak_kernels<T>().take_extremes(samples + first * fan, last - first, level + first);
      });
  for (; count >= fan; level += count, count /= fan) {
    for (int64_t k = 0; k < count / fan; ++k)
      level[count + k] = math::extremes_of<T>(level + k * fan);
  }
  return block;
}

// Lists the peaks that meet the conditions before `distance`, and returns their number. `peaks` has
// room for half of the samples, and one more for each task.
template <typename T>
int64_t list_maxima(const PeakWalker<T>& walker, int64_t* peaks) {
  constexpr int64_t room = task_samples / 2 + 1;
  const int64_t inner = walker.pyramid.length - 2;
  const PeakSearch& search = walker.search;
  const T* const x = walker.pyramid.samples;
  const bool has_floor = search.height.min.is_set && search.height.min.per_sample == nullptr;
  const auto floor = static_cast<T>(has_floor ? search.height.min.value : -HUGE_VAL);
  const bool has_conditions =
      search.plateau_size.is_set() || search.height.is_set() || search.threshold.is_set();
  std::vector<int64_t> counts(ceil_div(inner, task_samples));
  for_each_piece(inner, task_samples, sample_cost, [&](int64_t task, int64_t first, int64_t last) {
    int64_t* const tops = peaks + task * room;
    const int64_t* const end = peak_kernels<T>().list_tops(x, first + 1, last + 1, floor, tops);
    int64_t kept = 0;
    for (const int64_t i : std::span<const int64_t>(tops, end)) {
      const int64_t peak = has_conditions || x[i] == x[i + 1] ? walker.peak_from(i) : i;
      tops[kept] = peak;
      kept += peak >= 0 ? 1 : 0;
    }
    counts[task] = kept;
  });
  int64_t* end = peaks + counts.front();
  for (int64_t task = 1; task < std::ssize(counts); ++task) {
    end = std::copy_n(peaks + task * room, counts[task], end);
  }
  return end - peaks;
}

// The two passes of backend/peaks.hpp. Returns how many peaks are left.
template <typename T>
int64_t keep_apart(const T* x, int64_t* peaks, int64_t count, int64_t distance) {
  int64_t* end = peaks;
  for (int64_t first = 0, next = 0; first < count; first = next) {
    int64_t best = first;
    for (next = first + 1; next < count && peaks[next] - peaks[best] < distance; ++next) {
      best = x[peaks[next]] >= x[peaks[best]] ? next : best;
    }
    for (int64_t k = first; k <= best; ++k) *end++ = peaks[k];
  }
  int64_t* begin = end;
  for (int64_t next = end - peaks - 1; next >= 0;) {
    int64_t best = peaks[next];
    for (--next; next >= 0 && best - peaks[next] < distance; --next) {
      best = x[peaks[next]] > x[best] ? peaks[next] : best;
    }
    *--begin = best;
  }
  return std::shift_left(peaks, end, begin - peaks) - peaks;
}

template <typename T>
void find(const PeakSearch& search, const backend::AllocatePeaks& allocate) {
  // Each flat top is crossed once or twice, so only the measures need a pyramid.
  PeakWalker<T> walker{search, {static_cast<const T*>(search.samples), search.length, nullptr}};
  const Block list((search.length / 2 + ceil_div(search.length, task_samples) + 1) *
                   int64_t{sizeof(int64_t)});
  auto* const peaks = list.data<int64_t>();
  int64_t count = list_maxima(walker, peaks);
  if (search.distance > 2)
    count = keep_apart(walker.pyramid.samples, peaks, count, search.distance);

  if (!search.measures_prominences || count == 0) {
    const PeakColumns columns = allocate(count);
    if (!columns.plateau_sizes && !columns.peak_heights && !columns.left_thresholds) {
      std::copy_n(peaks, count, columns.peaks);
      return;
    }
    for_each_piece(count, task_peaks, record_cost, [&](int64_t, int64_t first, int64_t last) {
      for (int64_t k = first; k < last; ++k)
        walker.record({peaks[k], 0, 0, 0, 0, 0, 0}, columns, k);
    });
    return;
  }

  const Block nodes = pyramid_for(walker.pyramid.samples, search.length, count, search.reach);
  walker.pyramid.nodes = nodes.data<Extremes<T>>();
  std::vector<std::vector<PeakMeasures>> kept(ceil_div(count, task_peaks));
  for_each_piece(count, task_peaks, walk_cost, [&](int64_t task, int64_t first, int64_t last) {
    PeakMeasures measures[task_peaks];
    PeakMeasures* end = measures;
    for (int64_t k = first; k < last; ++k) {
      end->peak = peaks[k];
      if (walker.measure(*end)) ++end;
    }
    kept[task].assign(measures, end);
  });
  std::vector<int64_t> starts = {0};
  for (const auto& some : kept) starts.push_back(starts.back() + std::ssize(some));
  const PeakColumns columns = allocate(starts.back());
  for_each_piece(count, task_peaks, record_cost, [&](int64_t task, int64_t, int64_t) {
    int64_t k = starts[task];
    for (const PeakMeasures& measures : kept[task]) walker.record(measures, columns, k++);
  });
}

template <typename T>
math::PeakFaults measure(const PeakSearch& search, const math::GivenPeaks& given,
                         const PeakColumns& columns) {
  const auto* const x = static_cast<const T*>(search.samples);
  const Block nodes = pyramid_for(x, search.length, given.count, search.reach);
  const PeakWalker<T> walker{search, {x, search.length, nodes.data<Extremes<T>>()}};
  std::atomic<bool> is_out_of_place = false;
  std::atomic<bool> has_zero = false;
  for_each_piece(given.count, task_peaks, walk_cost, [&](int64_t, int64_t first, int64_t last) {
    bool is_any_zero = false;
    for (int64_t k = first; k < last; ++k) {
      PeakMeasures measures;
      if (walker.take_given(given, k, measures) && walker.measure(measures)) {
        walker.record(measures, columns, k);
        is_any_zero |= walker.is_zero(measures);
      } else {
        is_out_of_place = true;
      }
    }
    if (is_any_zero) has_zero = true;
  });
  return {is_out_of_place, has_zero};
}

class Finder final : public backend::PeakFinder {
 public:
  void find_peaks(DType dtype, const PeakSearch& search,
                  const backend::AllocatePeaks& allocate) override {
    (dtype == float32 ? find<float> : find<double>)(search, allocate);
  }

  math::PeakFaults measure_peaks(DType dtype, const PeakSearch& search,
                                 const math::GivenPeaks& given,
                                 const PeakColumns& columns) override {
    return (dtype == float32 ? measure<float> : measure<double>)(search, given, columns);
  }
};

}  // namespace
}  // namespace cisoid::cpu

std::unique_ptr<cisoid::backend::PeakFinder> cisoid::backend::host_peak_finder() {
  return std::make_unique<cpu::Finder>();
}
