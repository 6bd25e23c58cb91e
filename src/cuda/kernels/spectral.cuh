// Load, FFT, map, inverse FFT and store, for rows or matrices that fit in a block.
//
// A block owns rows_per_block whole rows, so each row is read once and written once, and no block
// waits for another. A matrix counts as one row. In its programs the last axis is the slow one of
// stages.cuh's index, so that a butterfly's points are a program's lanes.
//
// Where rows are summed, the threads of a row take one after another, with the sums in registers.
#pragma once

#include "cuda/kernels/stages.cuh"

namespace cisoid::kernels {

// One thread's part in a row.
template <typename Params>
class RowShare {
 public:
  using Index = typename Params::Index;
  using Real = typename Params::Real;
  using Point = Complex<Real>;

  CISOID_INLINE RowShare(const Params& params, Index row, unsigned thread)
      : params_(params), thread_(thread) {
    params.locate_row(row, point_);
  }

  CISOID_INLINE void go_to_step(Index step) { point_[0] = step; }

  // Calls visit(b, spread, point) for each butterfly of a fragment, where the fast axis is Width
  // long.
  template <typename F, int Width>
  CISOID_INLINE void for_each(auto visit) const {
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      const unsigned j = F::number(thread_, b);
      Lanes<Index, Params::rank> point = point_;
      if constexpr (Width > 1) point[Params::rank - 2] = j % Width;
      point[Params::rank - 1] = j / Width;
      visit(b, Spread<F::radix, 1, F::in_row / Width>(), point);
    }
  }

  // The fragment that program(b, spread, point) gives.
  template <typename F, int Width>
  CISOID_INLINE F evaluate(auto program) const {
    F x;
    for_each<F, Width>([&](int b, auto spread, const auto& point) {
      const auto values = program(b, spread, point);
      CISOID_UNROLL
      for (int r = 0; r < F::radix; ++r) x.butterflies[b][r] = math::cast<Point>(values[r]);
    });
    return x;
  }

  template <typename F, int Width, typename Values>
  CISOID_INLINE void store(const Values (&butterflies)[F::count]) const {
    for_each<F, Width>([&](int b, auto spread, const auto& point) {
      if (F::has(thread_, b)) params_.store(spread, point, AllLanes(), butterflies[b]);
    });
  }

  // The twiddles between the columns and the rows of a long transform: point k of column c is
  // multiplied by exp(i pi c k half_turns_per_step). A table would be as large as the data.
  template <typename F>
  CISOID_INLINE void twiddle_column(F& x) const {
    const double half_turns = params_.half_turns_per_step * point_[Params::column_axis];
    const auto root = [&](unsigned k) { return unit_phasor(static_cast<Real>(half_turns * k)); };
    Point w[twiddle_rows(F::radix)];
    CISOID_UNROLL
    for (int row = 0; row < twiddle_rows(F::radix); ++row) {
      const int first = row < 3 ? 0 : 3;
      w[row] = row == first ? root(twiddle_power(row) * F::in_row) : w[row - 1] * w[first];
    }
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      Lanes<Point, F::radix>& points = x.butterflies[b];
      Point lead[4] = {root(F::number(thread_, b))};
      CISOID_UNROLL
      for (int r = 0; r < F::radix; ++r) {
        if (r > 0 && r < 4) lead[r] = lead[0] * w[r - 1];
        const Point factor = r < 4 ? lead[r] : lead[r % 4] * w[2 + r / 4];
        points[r] = twiddled < Params::inverse != 0 > (points[r], factor);
      }
    }
  }

 private:
  const Params& params_;
  unsigned thread_;
  Lanes<Index, Params::rank> point_;
};

// Gives the fragment that is to be stored.
template <typename Params>
CISOID_INLINE auto transform_row(const Params& params, const RowTransform<Params>& transform,
                                 const RowShare<Params>& share) {
  using Signal = Fragment<Params, Params::Outward::Front::radix>;
  using Spectrum = Fragment<Params, Params::Back::Front::radix>;
  constexpr bool inverse = Params::inverse != 0;

  Signal signal = share.template evaluate<Signal, Params::signal_width>(
      [&](int, auto spread, const auto& point) { return params.load0(spread, point, AllLanes()); });
  // The second operand is on its way while the first is transformed.
  [[maybe_unused]] Signal second;
  if constexpr (Params::operands == 2) {
    second = share.template evaluate<Signal, Params::signal_width>(
        [&](int, auto spread, const auto& point) {
          return params.load1(spread, point, AllLanes());
        });
  }
  if constexpr (Params::twiddles_before) share.twiddle_column(signal);
  Spectrum x = transform.template run < inverse,
           Params::sums != 0 > (signal, typename Params::Outward());
  if constexpr (Params::twiddles_after) share.twiddle_column(x);

  if constexpr (Params::operands == 2) {
    const Spectrum y = transform.template run<inverse, true>(second, typename Params::Outward());
    x = share.template evaluate<Spectrum, Params::spectrum_width>(
        [&](int b, auto spread, const auto& point) {
          return params.middle(spread, point, AllLanes(), x.butterflies[b], y.butterflies[b]);
        });
  } else if constexpr (Params::has_middle) {
    x = share.template evaluate<Spectrum, Params::spectrum_width>(
        [&](int b, auto spread, const auto& point) {
          return params.middle(spread, point, AllLanes(), x.butterflies[b]);
        });
  }

  if constexpr (Params::has_middle) {
    return transform.template run<!inverse, true>(x, typename Params::Back());
  } else if constexpr (Params::transposes) {
    return transform.template transposed<Signal, Params::spectrum_width>(x);
  } else {
    return x;
  }
}

template <typename Params>
CISOID_INLINE void spectral(const Params& params) {
  using Index = typename Params::Index;
  constexpr int width =
      Params::has_middle || Params::transposes ? Params::signal_width : Params::spectrum_width;

  // Rows that are dense across, as a matrix's columns are, go to neighbouring threads.
  const unsigned id = thread_index();
  const unsigned row_in_block = Params::rows_per_block == 1 ? 0
                                : Params::interleaved       ? id % Params::rows_per_block
                                                            : id / Params::row_threads;
  const unsigned thread =
      Params::interleaved ? id / Params::rows_per_block : id % Params::row_threads;
  const RowTransform<Params> transform(params.twiddles, row_in_block, thread);

  // Threads past the last row repeat it, since they must reach the barriers.
  const Index row = static_cast<Index>(block_index()) * Params::rows_per_block + row_in_block;
  const bool is_spare = Params::rows_per_block > 1 && row >= params.rows;
  RowShare<Params> share(params, math::minimum(row, params.rows - 1), thread);
  using Result = decltype(transform_row(params, transform, share));

  if constexpr (Params::sums) {
    Lanes<typename Params::Sum, Result::radix> sums[Result::count] = {};
    for (Index step = 0; step < params.steps; ++step) {
      share.go_to_step(step);
      const Result x = transform_row(params, transform, share);
      share.template for_each<Result, width>([&](int b, auto spread, const auto& point) {
        const auto terms = params.term(spread, point, AllLanes(), x.butterflies[b]);
        CISOID_UNROLL
        for (int r = 0; r < Result::radix; ++r) sums[b][r] = math::add(sums[b][r], terms[r]);
      });
    }
    if (!is_spare) share.template store<Result, width>(sums);
  } else {
    const Result x = transform_row(params, transform, share);
    if (!is_spare) share.template store<Result, width>(x.butterflies);
  }
}

}  // namespace cisoid::kernels
