// Load, FFT, map, inverse FFT and store, for a row that only a cluster of blocks can hold.
//
// The row is a matrix. Each block transforms some neighbouring columns, and writes the results into
// the shared memory of the blocks that will transform their rows. So a transform sends each point
// between multiprocessors once, and the row is read once and written once.
//
// Either way a block's lines are interleaved: point j of line c is number c + j * lines of the row,
// and so neighbouring threads touch neighbouring points.
#pragma once

#include "cuda/kernels/cluster_intrinsics.cuh"
#include "cuda/kernels/stages.cuh"
#include "cuda/kernels/twiddles.cuh"

namespace cisoid::kernels {

// The matrix's columns or its rows, with the names that stages.cuh asks of its Params.
template <typename RealType, int Length, int LinesPerBlock, int LineThreads, typename OutwardStages,
          typename BackStages>
struct Lines {
  using Real = RealType;
  using Outward = OutwardStages;
  using Back = BackStages;
  static constexpr int length = Length;
  static constexpr int rows_per_block = LinesPerBlock;
  static constexpr int row_threads = LineThreads;
  static constexpr bool interleaved = true;
};

// One thread's part in the columns or in the rows.
template <typename Params, typename Axis>
class LineShare {
 public:
  using Index = typename Params::Index;
  using Real = typename Axis::Real;
  using Point = Complex<Real>;

  CISOID_INLINE explicit LineShare(const Point* twiddles)
      : line_in_block_(static_cast<unsigned>(thread_index()) % Axis::rows_per_block),
        line_(block_index() % Params::blocks * Axis::rows_per_block + line_in_block_),
        thread_(static_cast<unsigned>(thread_index()) / Axis::rows_per_block),
        transform_(twiddles, line_in_block_, thread_) {}

  // Calls visit(b, spread, point) for each butterfly of a fragment.
  template <typename F>
  CISOID_INLINE void for_each(Lanes<Index, Params::rank> point, auto visit) const {
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      point[Params::rank - 1] = line_ + F::number(thread_, b) * lines;
      if (F::has(thread_, b)) visit(b, Spread<F::radix, 1, F::in_row * lines>(), point);
    }
  }

  // A transform of the whole row, which starts along this axis and ends along the other.
  template <bool Inverse, bool Reused, typename First, typename Second, typename Other>
  CISOID_INLINE auto transform(Fragment<Axis, First::Front::radix> x,
                               const LineShare<Params, Other>& other) const {
    auto halfway = transform_.template run<Inverse, Reused>(x, First());
    arrive_at_cluster_barrier();
    twiddle<Inverse>(halfway);
    wait_at_cluster_barrier();
    send<Other>(halfway);
    arrive_at_cluster_barrier();
    wait_at_cluster_barrier();
    return other.template finish<Inverse, Second>();
  }

  template <bool Inverse, typename Second>
  CISOID_INLINE auto finish() const {
    using F = Fragment<Axis, Second::Front::radix>;
    F x;
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      CISOID_UNROLL
      for (int r = 0; r < F::radix; ++r) {
        const unsigned point = F::number(thread_, b) + r * F::in_row;
        x.butterflies[b][r] = shared_memory<Point>()[slot<Axis>(line_in_block_, point)];
      }
    }
    return transform_.template run<Inverse, true>(x, Second());
  }

 private:
  static constexpr int lines = Params::blocks * Axis::rows_per_block;

  // Senders write along a line, and the receiver reads across the lines. Permuting each 16 slots
  // avoids bank conflicts as a gap would, but keeps the writes aligned.
  template <typename To>
  static CISOID_INLINE unsigned slot(unsigned line, unsigned point) {
    return To::length % 16 == 0 ? line * To::length + (point ^ line % 16)
                                : line * (To::length | 1) + point;
  }

  // Multiplies point k of line c by exp(-2 pi i c k / n).
  template <bool Inverse, typename F>
  CISOID_INLINE void twiddle(F& x) const {
    const auto root = [&](unsigned k) {
      return unit_phasor(static_cast<Real>(line_ * k) / (Real{-0.5} * lines * Axis::length));
    };
    const LineTwiddles<Point, F::radix, F::in_row> twiddles(root);
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b)
      twiddles.template multiply<Inverse>(x.butterflies[b].lane, root(F::number(thread_, b)));
  }

  // Point k of this line is a point of the other axis's line k.
  template <typename To, typename F>
  CISOID_INLINE void send(const F& x) const {
    CISOID_UNROLL
    for (int b = 0; b < F::count; ++b) {
      if (!F::has(thread_, b)) continue;
      CISOID_UNROLL
      for (int r = 0; r < F::radix; ++r) {
        const unsigned k = F::number(thread_, b) + r * F::in_row;
        write_to_block(k / To::rows_per_block, slot<To>(k % To::rows_per_block, line_),
                       x.butterflies[b][r]);
      }
    }
  }

  unsigned line_in_block_;
  unsigned line_;
  unsigned thread_;
  RowTransform<Axis> transform_;
};

template <typename Params>
CISOID_INLINE void cluster(const Params& params) {
  using Index = typename Params::Index;
  using Columns = typename Params::Columns;
  using Rows = typename Params::Rows;
  using Point = Complex<typename Params::Real>;
  constexpr bool inverse = Params::inverse != 0;

  const LineShare<Params, Columns> columns(params.column_twiddles);
  const LineShare<Params, Rows> rows(params.row_twiddles);
  Lanes<Index, Params::rank> row = {};
  params.locate_row(static_cast<Index>(block_index() / Params::blocks), row);
  const auto store = [&]<typename F>(const auto& share, const F& x) {
    share.template for_each<F>(row, [&](int b, auto spread, const auto& point) {
      params.store(spread, point, AllLanes(), x.butterflies[b]);
    });
  };

  Fragment<Columns, Columns::Outward::Front::radix> signal = {};
  columns.template for_each<decltype(signal)>(row, [&](int b, auto spread, const auto& point) {
    const auto values = params.load(spread, point, AllLanes());
    CISOID_UNROLL
    for (int r = 0; r < spread.count; ++r) signal.butterflies[b][r] = math::cast<Point>(values[r]);
  });
  auto spectrum =
      columns.template transform<inverse, false, typename Columns::Outward, typename Rows::Outward>(
          signal, rows);

  if constexpr (Params::has_middle) {
    rows.template for_each<decltype(spectrum)>(row, [&](int b, auto spread, const auto& point) {
      spectrum.butterflies[b] = params.middle(spread, point, AllLanes(), spectrum.butterflies[b]);
    });
    store(columns,
          rows.template transform<!inverse, true, typename Rows::Back, typename Columns::Back>(
              spectrum, columns));
  } else {
    store(rows, spectrum);
  }
}

}  // namespace cisoid::kernels
