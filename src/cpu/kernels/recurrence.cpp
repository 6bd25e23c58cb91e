// Recursive filters, compiled for each vector set.
#include "cpu/kernels/recurrence.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "cpu/kernels/targets.hpp"
#include "math/numbers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/recurrence.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/kernels/blocks.inl"
#include "cpu/kernels/sections.inl"

// Between a vector of T and the one or two of double that hold as many numbers.
template <bool Widens, typename D>
HWY_INLINE void convert(D d, hn::Vec<D>& v, double* wide) {
  const Wide w;
  if constexpr (std::is_same_v<hn::TFromD<D>, double>) {
    if constexpr (Widens) hn::StoreU(v, d, wide);
    if constexpr (!Widens) v = hn::LoadU(d, wide);
  } else if constexpr (hn::MaxLanes(D()) == wide_lanes) {
    if constexpr (Widens) hn::StoreU(hn::PromoteTo(w, v), w, wide);
    if constexpr (!Widens) v = hn::DemoteTo(d, hn::LoadU(w, wide));
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    if constexpr (Widens) {
      hn::StoreU(hn::PromoteTo(w, hn::LowerHalf(half, v)), w, wide);
      hn::StoreU(hn::PromoteTo(w, hn::UpperHalf(half, v)), w, wide + wide_lanes);
    } else {
      v = hn::Combine(d, hn::DemoteTo(half, hn::LoadU(w, wide + wide_lanes)),
                      hn::DemoteTo(half, hn::LoadU(w, wide)));
    }
#endif
  }
}

// Copies numbers to `wide`, or back.
template <bool Widens, typename T>
HWY_INLINE void move_run(T* samples, double* wide, int64_t count) {
  const hn::Rebind<T, Wide> d;
  const int64_t whole = count / wide_lanes * wide_lanes;
#pragma GCC unroll 4
  for (int64_t i = 0; i < whole; i += wide_lanes) {
    auto v = Widens ? hn::LoadU(d, samples + i) : hn::Zero(d);
    convert<Widens>(d, v, wide + i);
    if constexpr (!Widens) hn::StoreU(v, d, samples + i);
  }
  for (int64_t i = whole; i < count; ++i) {
    if constexpr (Widens) wide[i] = samples[i];
    if constexpr (!Widens) samples[i] = static_cast<T>(wide[i]);
  }
}

#if HWY_TARGET != HWY_SCALAR
// The same for all the lanes, in blocks of samples that are `Step` apart.
template <bool Widens, int Step, typename T>
HWY_INLINE void move_transposed(T* samples, int64_t lane_stride, double* wide, int64_t count) {
  const hn::ScalableTag<T> d;
  constexpr int side = block_lanes<T>;
  for (int64_t lane = 0; lane < lanes; lane += hn::MaxLanes(d)) {
    for (int64_t first = 0; first < count; first += side) {
      T* const corner = samples + lane * lane_stride + (Step == 1 ? first : 1 - side - first);
      hn::Vec<decltype(d)> v[side];
      if constexpr (Widens) {
        CISOID_UNROLL
        for (int k = 0; k < side; ++k) {
          v[k] = load_blocks(d, corner + k * lane_stride, side * lane_stride);
        }
        transpose_blocks(d, v);
      }
      CISOID_UNROLL
      for (int k = 0; k < side; ++k) {
        convert<Widens>(d, v[Step == 1 ? k : side - 1 - k], wide + (first + k) * lanes + lane);
      }
      if constexpr (!Widens) {
        transpose_blocks(d, v);
        CISOID_UNROLL
        for (int k = 0; k < side; ++k) {
          store_blocks(v[k], d, corner + k * lane_stride, side * lane_stride);
        }
      }
    }
  }
}
#endif

// The same for one part of the lanes from sample `first` on. They lie [time][lane] in `wide`.
template <bool Widens, typename T>
HWY_NOINLINE void move_lanes(const Lanes<T>& rows, int part, int64_t first, double* wide,
                             int64_t count) {
  const auto [parts, lane_stride, time_stride] = rows;
  T* const samples = parts[part] + first * time_stride;
  int64_t t = 0;
  if (lane_stride == 1) {
    for (; t < count; ++t) move_run<Widens>(samples + t * time_stride, wide + t * lanes, lanes);
    return;
  }
#if HWY_TARGET != HWY_SCALAR
  t = count / block_lanes<T> * block_lanes<T>;
  if (time_stride == 1) move_transposed<Widens, 1>(samples, lane_stride, wide, t);
  if (time_stride == -1) move_transposed<Widens, -1>(samples, lane_stride, wide, t);
#endif
  for (; t < count; ++t) {
    for (int64_t lane = 0; lane < lanes; ++lane) {
      move_run<Widens>(samples + lane * lane_stride + t * time_stride, wide + t * lanes + lane, 1);
    }
  }
}

template <bool IsMonic>
auto short_section_for(int order, int centre) {
  constexpr std::array by_centre = {short_section<2, -1, IsMonic>, short_section<2, 0, IsMonic>,
                                    short_section<2, 1, IsMonic>};
  return order == 1 ? short_section<1, 0, IsMonic> : by_centre[centre + 1];
}

Parts<double> after(Parts<double> states, int64_t offset) {
  return {states.re + offset, states.im == nullptr ? nullptr : states.im + offset};
}

template <int... Index>
auto section_of_row_for(int order, std::integer_sequence<int, Index...> /*orders*/) {
  constexpr std::array by_order = {section_of_row<Index + 1>...};
  return order <= std::ssize(by_order) ? by_order[order - 1]
                                       : section_of_row<Cascade::near_lags, true>;
}

// `x` and `states` have an imaginary part only if the coefficients do.
void filter_lanes(const Cascade& cascade, Parts<double> x, int64_t count, Parts<double> states,
                  int64_t pitch, Fetcher fetcher) {
  const int order = cascade.order();
  for (int s = 0; s < cascade.sections(); ++s, states = after(states, order * pitch)) {
    if (cascade.is_complex()) {
      long_section<Wide, vectors, 2>(cascade, s, x, count, states, pitch, fetcher);
    } else if (order > 2) {
      long_section<Wide, vectors, 1>(cascade, s, x, count, states, pitch, fetcher);
    } else {
      const auto section = cascade.b(s)[0] == 1
                               ? short_section_for<true>(order, cascade.centre(s))
                               : short_section_for<false>(order, cascade.centre(s));
      section(cascade.b(s), cascade.a(s), x.re, count, states.re, pitch, fetcher);
    }
  }
}

void filter_row(const Cascade& cascade, Parts<double> x, int64_t count, Parts<double> states,
                double* sums) {
  const int order = cascade.order();
  for (int s = 0; s < cascade.sections();) {
    const Parts<double> w = after(states, int64_t{s} * order);
    if (cascade.is_complex()) {
      Lookahead nothing;
      long_section<One, 1, 2>(cascade, s++, x, count, w, 1, {nothing, 0});
    } else if (order == 2) {
      constexpr std::array by_count = {sections_of_row<1>, sections_of_row<2>, sections_of_row<3>,
                                       sections_of_row<4>};
      const int together = std::min<int>(cascade.sections() - s, by_count.size());
      by_count[together - 1](cascade, s, x.re, count, w.re);
      s += together;
    } else {
      section_of_row_for(order, std::make_integer_sequence<int, Cascade::highest_short_order>())(
          cascade, s++, x.re, count, w.re, sums);
    }
  }
}

// Real coefficients filter each part of a signal by itself.
template <typename Filter>
HWY_INLINE void for_each_signal(const Cascade& cascade, int parts, Parts<double> x,
                                Parts<double> states, const Filter& filter) {
  if (cascade.is_complex()) return filter(x, states);
  for (int p = 0; p < parts; ++p) filter(Parts<double>{x[p]}, Parts<double>{states[p]});
}

template <typename T>
void many_rows(const Cascade& cascade, const LaneGroup<T>& rows, Lookahead& ahead, int64_t lines) {
  constexpr int64_t steps = 1024 / lanes;  // They stay in the first-level cache.
  HWY_ALIGN double numbers[2][steps * lanes];
  const Parts<double> x = {numbers[0], numbers[1]};
  const int parts = rows.input.samples.im == nullptr ? 1 : 2;
  const Fetcher fetcher = {ahead,
                           ceil_div(lines * Fetcher::steps, rows.count * cascade.sections())};
  double peaks[lanes] = {};
  for (int64_t first = 0; first < rows.count; first += steps) {
    const int64_t count = std::min(steps, rows.count - first);
    for (int p = 0; p < parts; ++p) {
      move_lanes<true>(rows.input, p, first, x[p], count);
      // No float is faint.
      if (std::is_same_v<T, float> || first + count + recent_steps <= rows.count) continue;
      for (int64_t lane = 0; lane < lanes; lane += wide_lanes) {
        note_peaks(Wide(), x[p] + lane, count, lanes, peaks + lane);
      }
    }
    for_each_signal(cascade, parts, x, rows.states,
                    [&](Parts<double> signal, Parts<double> states) {
                      filter_lanes(cascade, signal, count, states, rows.state_pitch, fetcher);
                    });
    for (int p = 0; rows.output.samples.re != nullptr && p < parts; ++p) {
      move_lanes<false>(rows.output, p, first, x[p], count);
    }
  }
  for (int p = 0; p < parts; ++p) {
    for (int64_t lane = 0; lane < lanes; lane += wide_lanes) {
      flush_subnormal_states(Wide(), cascade, peaks + lane, rows.states[p] + lane,
                             rows.state_pitch);
    }
  }
}

template <typename T>
void one_row(const Cascade& cascade, Parts<T> samples, int64_t count, Parts<double> states,
             double* work) {
  const Parts<double> x = {work, work + count};
  const int parts = samples.im == nullptr ? 1 : 2;
  double peak = 0;
  for (int p = 0; p < parts; ++p) {
    move_run<true>(samples[p], x[p], count);
    note_peaks(One(), x[p], count, 1, &peak);
  }
  for_each_signal(cascade, parts, x, states, [&](Parts<double> signal, Parts<double> of_signal) {
    filter_row(cascade, signal, count, of_signal, work + 2 * count);
  });
  for (int p = 0; p < parts; ++p) {
    move_run<false>(samples[p], x[p], count);
    flush_subnormal_states(One(), cascade, &peak, states[p], 1);
  }
}

RecurrenceKernels<float> single_kernels() { return {lanes, many_rows<float>, one_row<float>}; }
RecurrenceKernels<double> double_kernels() { return {lanes, many_rows<double>, one_row<double>}; }

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(single_kernels);
HWY_EXPORT(double_kernels);

template <>
RecurrenceKernels<float> recurrence_kernels() {
  return HWY_DYNAMIC_DISPATCH(single_kernels)();
}

template <>
RecurrenceKernels<double> recurrence_kernels() {
  return HWY_DYNAMIC_DISPATCH(double_kernels)();
}

}  // namespace cisoid::cpu
#endif
