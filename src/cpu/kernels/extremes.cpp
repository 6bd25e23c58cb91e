// Minima and maxima, compiled for each vector set.
#include "cpu/kernels/branchless.hpp"
#include "cpu/kernels/reducers.hpp"
#include "cpu/kernels/wide_targets.hpp"

#ifndef HWY_TARGET_INCLUDE
namespace cisoid::cpu {
namespace {

// Pushes a run whose points lie `step` apart. This is compiled once.
template <typename T, bool Greatest>
[[gnu::noinline]] void push_in_turn(Accumulators accumulators, int64_t number, const Run& run,
                                    int64_t step) {
  auto extreme = get<math::Extreme<Lane<T>, Greatest>>(accumulators, number);
  for (int64_t i = 0; i < run.count; ++i)
    extreme.push(get<T>(run.values, i * step), run.position + i * run.stride);
  put(accumulators, number, extreme);
}

}  // namespace
}  // namespace cisoid::cpu
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/extremes.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/kernels/loops.inl"
// This uses the one above.
#include "cpu/kernels/reducers.inl"

// math::Extreme with no branch, for complex numbers.
template <typename Z, bool Greatest>
struct ComplexExtreme : math::Extreme<Z, Greatest> {
  CISOID_INLINE void push(Z x, int64_t at) {
    const Z best = this->value;
    const bool is_better = Greatest ? branchless::less(best, x) : branchless::less(x, best);
    const bool is_tied = branchless::equal(x, best);
    const bool is_nan = branchless::isnan(x);
    const bool is_best_nan = branchless::isnan(best);
    // NOLINTBEGIN(readability-implicit-bool-conversion)
    const bool wins = (this->position < 0) | is_better | (is_nan & !is_best_nan) |
                      ((at < this->position) & (is_nan | is_tied));
    // NOLINTEND(readability-implicit-bool-conversion)
    this->value = branchless::where(wins, x, best);
    this->position = wins ? at : this->position;
  }
};

template <bool Greatest, typename V>
HWY_INLINE V better(V a, V b) {
  return Greatest ? hn::Max(a, b) : hn::Min(a, b);
}

template <bool Greatest, typename D>
HWY_INLINE hn::TFromD<D> best_lane(D /*d*/, hn::Vec<D> v) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::GetLane(v);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    return best_lane<Greatest>(half,
                               better<Greatest>(hn::LowerHalf(half, v), hn::UpperHalf(half, v)));
#endif
  }
}

// The first point that a test picks out, or -1. Here and below, there are points for one vector at
// least, and a last vector that would stick out overlaps the one before it.
template <typename T, typename Test>
HWY_INLINE int64_t find_first(const T* x, int64_t count, const Test& test) {
  const hn::ScalableTag<T> d;
  constexpr int64_t lanes = hn::MaxLanes(d);
  for (int64_t next = 0; next < count; next += lanes) {
    const int64_t i = std::min(next, count - lanes);
    const auto found = test(hn::LoadU(d, x + i));
    if (!hn::AllFalse(d, found)) return i + hn::FindFirstTrue(d, found);
  }
  return -1;
}

// A NaN, if there is one. The terms' sum gives one away more cheaply than a test of each does.
template <bool Greatest, typename T>
HWY_NOINLINE T best_of(const T* x, int64_t count) {
  const hn::ScalableTag<T> d;
  constexpr int64_t lanes = hn::MaxLanes(d);
  auto best = hn::LoadU(d, x + count - lanes);
  auto other = best;
  auto sum = best;
  int64_t i = 0;
  for (; i + 4 * lanes <= count; i += 4 * lanes) {
    const auto a = hn::LoadU(d, x + i);
    const auto b = hn::LoadU(d, x + i + lanes);
    const auto c = hn::LoadU(d, x + i + 2 * lanes);
    const auto e = hn::LoadU(d, x + i + 3 * lanes);
    best = better<Greatest>(best, better<Greatest>(a, b));
    other = better<Greatest>(other, better<Greatest>(c, e));
    sum = sum + ((a + b) + (c + e));
  }
  for (; i + lanes <= count; i += lanes) {
    best = better<Greatest>(best, hn::LoadU(d, x + i));
    sum = sum + hn::LoadU(d, x + i);
  }
  if constexpr (math::Float<T>) {
    if (HWY_UNLIKELY(!hn::AllFalse(d, hn::IsNaN(sum)))) {
      const int64_t at = find_first(x, count, [](auto v) HWY_ATTR { return hn::IsNaN(v); });
      if (at >= 0) return x[at];
    }
  }
  return best_lane<Greatest>(d, better<Greatest>(best, other));
}

template <typename T>
HWY_NOINLINE int64_t first_equal(const T* x, int64_t count, T value) {
  const auto wanted = hn::Set(hn::ScalableTag<T>(), value);
  if constexpr (math::Float<T>) {
    if (math::isnan(value))
      return find_first(x, count, [](auto v) HWY_ATTR { return hn::IsNaN(v); });
  }
  return find_first(x, count, [&](auto v) HWY_ATTR { return hn::Eq(v, wanted); });
}

HWY_NOINLINE int64_t first_true(const std::uint8_t* x, int64_t count) {
  const auto zero = hn::Zero(hn::ScalableTag<std::uint8_t>());
  return find_first(x, count, [&](auto v) HWY_ATTR { return hn::Ne(v, zero); });
}

// Each piece of the run gives its extreme, and only the piece that wins is searched for its place.
template <typename T, bool Greatest>
HWY_NOINLINE void fold(Accumulators accumulators, int64_t number, const Run& run,
                       bool has_positions) {
  using Number = Lane<T>;
  using Extreme = math::Extreme<Number, Greatest>;
  const auto* const x = reinterpret_cast<const Number*>(run.values.re);
  const auto is_unbeatable = [](Number value) {
    using Limits = std::numeric_limits<T>;
    return math::Float<T> ? math::isnan(value)
                          : value == (Greatest ? Limits::max() : Limits::min());
  };
  auto extreme = get<Extreme>(accumulators, number);
  if (is_unbeatable(extreme.value) && extreme.position >= 0 && extreme.position < run.position)
    return;
  if (run.count < int64_t{hn::MaxLanes(hn::ScalableTag<Number>())}) {
    return push_in_turn<T, Greatest>(accumulators, number, run, 1);
  }

  const auto count_from = [&](int64_t first) {
    constexpr int64_t piece = 4096 / sizeof(Number);
    return run.count - first < 2 * piece ? run.count - first : piece;
  };
  Extreme winner = Extreme::identity();
  for (int64_t first = 0; first < run.count; first += count_from(first)) {
    const Number best = best_of<Greatest>(x + first, count_from(first));
    winner.push(math::is_same<T, bool> ? std::min<Number>(best, 1) : best, first);
    if (is_unbeatable(winner.value)) break;
  }
  int64_t at = winner.position;
  Extreme hopeful = extreme;
  hopeful.push(winner.value, run.position + at * run.stride);
  if (hopeful.position == extreme.position) return;
  // Even with no positions, the first of the two zeros wins.
  if (has_positions || (math::Float<T> && winner.value == 0)) {
    if constexpr (math::is_same<T, bool>) {
      at += winner.value != 0 ? first_true(x + at, count_from(at))
                              : first_equal<Number>(x + at, count_from(at), 0);
    } else {
      at += first_equal(x + at, count_from(at), winner.value);
      winner.value = x[at];
    }
  }
  extreme.push(winner.value, run.position + at * run.stride);
  put(accumulators, number, extreme);
}

template <typename T, bool Greatest, bool HasPositions>
void fold_with(Accumulators accumulators, int64_t number, const Run& run) {
  fold<T, Greatest>(accumulators, number, run, HasPositions);
}

// Each column's winner is found in registers. The reducer, whose branches are slow, sees it only if
// it may beat the accumulator. Without positions, one that is not negative only marks a first push.
template <typename T, bool Greatest, bool HasPositions, int MostLanes>
void push_columns(Accumulators accumulators, AnyParts values, int64_t position, const Walk& walk) {
  using Number = Lane<T>;
  const hn::CappedTag<Number, MostLanes> d;
  using V = hn::Vec<decltype(d)>;
  constexpr int64_t lanes = hn::MaxLanes(d);
  const int64_t rows = walk.rows;
  const int64_t count = walk.count;
  const int64_t pitch = walk.pitch;
  const int64_t row_stride = walk.row_stride;
  const auto push_column = [&](int64_t i, int64_t first_row, int64_t length) HWY_ATTR {
    push_in_turn<T, Greatest>(
        accumulators, i,
        {values.after_bytes((first_row * pitch + i) * int64_t{sizeof(Number)}), length,
         position + first_row * row_stride, row_stride},
        pitch);
  };
  if (count < lanes) {
    if constexpr (lanes > max_lanes)
      return push_columns<T, Greatest, HasPositions, max_lanes>(accumulators, values, position,
                                                                walk);
    for (int64_t i = 0; i < count; ++i) push_column(i, 0, rows);
    return;
  }
  const auto load = [&](int64_t row, int64_t i) HWY_ATTR {
    const V v = hn::LoadU(d, reinterpret_cast<const Number*>(values.re) + row * pitch + i);
    return math::is_same<T, bool> ? hn::Min(v, hn::Set(d, 1)) : v;
  };
  const auto beats = [](V a, V b) HWY_ATTR {
    if constexpr (math::Float<T>) {
      return hn::AndNot(Greatest ? hn::Le(a, b) : hn::Ge(a, b), hn::Eq(b, b));
    } else {
      return Greatest ? hn::Gt(a, b) : hn::Lt(a, b);
    }
  };
  auto* const extremes = reinterpret_cast<Number*>(accumulators.leading.re);
  auto* const positions = reinterpret_cast<int64_t*>(accumulators.trailing.re);
  constexpr int64_t most_rows = 127;  // Any type can count them.
  for (int64_t top = 0; top < rows; top += most_rows) {
    const int64_t end = std::min(rows, top + most_rows);
    const bool is_first = positions[0] < 0;
    for (int64_t next = 0; next < count; next += lanes) {
      const int64_t i = std::min(next, count - lanes);
      V best = load(top, i);
      V best_row = hn::Zero(d);
      V row_number = best_row;
      for (int64_t row = top + 1; row < end; ++row) {
        const V v = load(row, i);
        row_number = row_number + hn::Set(d, 1);
        best_row = hn::IfThenElse(beats(v, best), row_number, best_row);
        best = math::Float<T> ? hn::IfThenElse(beats(v, best), v, best) : better<Greatest>(v, best);
      }
      const V held = is_first ? best : hn::LoadU(d, extremes + i);
      if (is_first || !HasPositions)
        hn::StoreU(hn::IfThenElse(beats(best, held), best, held), d, extremes + i);
      if constexpr (HasPositions) {
        std::uint64_t hopeful = 0;
        hn::StoreMaskBits(d, hn::Not(beats(held, best)), reinterpret_cast<std::uint8_t*>(&hopeful));
        Number winners[lanes];
        hn::StoreU(best_row, d, winners);
        for (; hopeful != 0; hopeful &= hopeful - 1) {
          const int lane = std::countr_zero(hopeful);
          const int64_t row = top + static_cast<int>(winners[lane]);
          if (is_first) {
            positions[i + lane] = position + row * row_stride;
          } else {
            push_column(i + lane, row, 1);
          }
        }
      }
    }
    if (is_first && !HasPositions) std::fill_n(positions, count, position);
  }
}

template <typename T, bool Greatest, bool HasPositions>
ReduceKernels kernels_of() {
  using Extreme = math::Extreme<math::If<math::is_same<T, bool>, std::uint8_t, T>, Greatest>;
  ReduceKernels kernels = {reset<Extreme>, nullptr, nullptr, merge<Extreme>, finish<Extreme>};
  if constexpr (math::ComplexFloat<T>) {
    kernels.push = push<ComplexExtreme<T, Greatest>, T, 1>;
    kernels.fold = fold_as_rows<Extreme, T, push<ComplexExtreme<T, Greatest>, T, 1>>;
  } else {
    kernels.push = push_columns < T, Greatest, HasPositions,
    HasPositions || sizeof(T) >= 4 ? max_lanes : 64 > ;
    kernels.fold = fold_with<T, Greatest, HasPositions>;
  }
  return kernels;
}

ReduceKernels find_extremes(DType dtype, bool is_greatest, bool has_positions) {
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) {
    if (is_greatest)
      return has_positions ? kernels_of<T, true, true>() : kernels_of<T, true, false>();
    return has_positions ? kernels_of<T, false, true>() : kernels_of<T, false, false>();
  });
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_extremes);

ReduceKernels extreme_kernels(DType dtype, bool is_greatest, bool has_positions) {
  return HWY_DYNAMIC_DISPATCH(find_extremes)(dtype, is_greatest, has_positions);
}

}  // namespace cisoid::cpu
#endif
