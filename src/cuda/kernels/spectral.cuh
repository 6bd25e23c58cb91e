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
template <typename Job>
class RowShare {
 public:
  using Index = typename Job::Index;
  using Real = typename Job::Real;
  using Point = Complex<Real>;

  CISOID_INLINE RowShare(const Job& job, Index row, unsigned thread) : job_(job), thread_(thread) {
    job.locate_row(row, point_);
  }

  CISOID_INLINE void go_to_step(Index step) { point_[0] = step; }

  // Calls visit(b, spread, point) for each butterfly of a hand, where the fast axis is Width long.
  template <typename H, int Width>
  CISOID_INLINE void for_each(auto visit) const {
    CISOID_UNROLL
    for (int b = 0; b < H::count; ++b) {
      const unsigned j = H::number(thread_, b);
      Lanes<Index, Job::rank> point = point_;
      if constexpr (Width > 1) point[Job::rank - 2] = j % Width;
      point[Job::rank - 1] = j / Width;
      visit(b, Spread<H::radix, 1, H::in_row / Width>(), point);
    }
  }

  // The hand that program(b, spread, point) gives.
  template <typename H, int Width>
  CISOID_INLINE H deal(auto program) const {
    H x;
    for_each<H, Width>([&](int b, auto spread, const auto& point) {
      const auto values = program(b, spread, point);
      CISOID_UNROLL
      for (int r = 0; r < H::radix; ++r) x.butterflies[b][r] = math::cast<Point>(values[r]);
    });
    return x;
  }

  template <typename H, int Width, typename Values>
  CISOID_INLINE void store(const Values (&butterflies)[H::count]) const {
    for_each<H, Width>([&](int b, auto spread, const auto& point) {
      if (H::has(thread_, b)) job_.store(spread, point, AllLanes(), butterflies[b]);
    });
  }

  // The twiddles between the columns and the rows of a long transform: point k of column c is
  // multiplied by exp(i pi c k half_turns_per_step). A table would be as large as the data.
  template <typename H>
  CISOID_INLINE void turn(H& x) const {
    const double half_turns = job_.half_turns_per_step * point_[Job::column_axis];
    const auto root = [&](unsigned k) { return unit_phasor(static_cast<Real>(half_turns * k)); };
    Point w[twiddle_rows(H::radix)];
    CISOID_UNROLL
    for (int row = 0; row < twiddle_rows(H::radix); ++row) {
      const int first = row < 3 ? 0 : 3;
      w[row] = row == first ? root(twiddle_power(row) * H::in_row) : w[row - 1] * w[first];
    }
    CISOID_UNROLL
    for (int b = 0; b < H::count; ++b) {
      Lanes<Point, H::radix>& points = x.butterflies[b];
      Point lead[4] = {root(H::number(thread_, b))};
      CISOID_UNROLL
      for (int r = 0; r < H::radix; ++r) {
        if (r > 0 && r < 4) lead[r] = lead[0] * w[r - 1];
        const Point factor = r < 4 ? lead[r] : lead[r % 4] * w[2 + r / 4];
        points[r] = twiddled < Job::inverse != 0 > (points[r], factor);
      }
    }
  }

 private:
  const Job& job_;
  unsigned thread_;
  Lanes<Index, Job::rank> point_;
};

// Gives the hand that is to be stored.
template <typename Job>
CISOID_INLINE auto transform_row(const Job& job, const RowTransform<Job>& transform,
                                 const RowShare<Job>& share) {
  using Signal = Hand<Job, Job::Outward::Front::radix>;
  using Spectrum = Hand<Job, Job::Back::Front::radix>;
  constexpr bool inverse = Job::inverse != 0;

  Signal signal = share.template deal<Signal, Job::signal_width>(
      [&](int, auto spread, const auto& point) { return job.load0(spread, point, AllLanes()); });
  // The second operand is on its way while the first is transformed.
  [[maybe_unused]] Signal second;
  if constexpr (Job::operands == 2) {
    second = share.template deal<Signal, Job::signal_width>(
        [&](int, auto spread, const auto& point) { return job.load1(spread, point, AllLanes()); });
  }
  if constexpr (Job::turns_before) share.turn(signal);
  Spectrum x = transform.template run < inverse, Job::sums != 0 > (signal, typename Job::Outward());
  if constexpr (Job::turns_after) share.turn(x);

  if constexpr (Job::operands == 2) {
    const Spectrum y = transform.template run<inverse, true>(second, typename Job::Outward());
    x = share.template deal<Spectrum, Job::spectrum_width>(
        [&](int b, auto spread, const auto& point) {
          return job.middle(spread, point, AllLanes(), x.butterflies[b], y.butterflies[b]);
        });
  } else if constexpr (Job::has_middle) {
    x = share.template deal<Spectrum, Job::spectrum_width>(
        [&](int b, auto spread, const auto& point) {
          return job.middle(spread, point, AllLanes(), x.butterflies[b]);
        });
  }

  if constexpr (Job::has_middle) {
    return transform.template run<!inverse, true>(x, typename Job::Back());
  } else if constexpr (Job::transposes) {
    return transform.template transposed<Signal, Job::spectrum_width>(x);
  } else {
    return x;
  }
}

template <typename Job>
CISOID_INLINE void spectral(const Job& job) {
  using Index = typename Job::Index;
  constexpr int width =
      Job::has_middle || Job::transposes ? Job::signal_width : Job::spectrum_width;

  // Rows that are dense across, as a matrix's columns are, go to neighbouring threads.
  const unsigned id = thread_index();
  const unsigned row_in_block = Job::rows_per_block == 1 ? 0
                                : Job::interleaved       ? id % Job::rows_per_block
                                                         : id / Job::row_threads;
  const unsigned thread = Job::interleaved ? id / Job::rows_per_block : id % Job::row_threads;
  const RowTransform<Job> transform(job.twiddles, row_in_block, thread);

  // Threads past the last row repeat it, since they must reach the barriers.
  const Index row = static_cast<Index>(block_index()) * Job::rows_per_block + row_in_block;
  const bool is_spare = Job::rows_per_block > 1 && row >= job.rows;
  RowShare<Job> share(job, math::minimum(row, job.rows - 1), thread);
  using Result = decltype(transform_row(job, transform, share));

  if constexpr (Job::sums) {
    Lanes<typename Job::Sum, Result::radix> sums[Result::count] = {};
    for (Index step = 0; step < job.steps; ++step) {
      share.go_to_step(step);
      const Result x = transform_row(job, transform, share);
      share.template for_each<Result, width>([&](int b, auto spread, const auto& point) {
        const auto terms = job.term(spread, point, AllLanes(), x.butterflies[b]);
        CISOID_UNROLL
        for (int r = 0; r < Result::radix; ++r) sums[b][r] = math::add(sums[b][r], terms[r]);
      });
    }
    if (!is_spare) share.template store<Result, width>(sums);
  } else {
    const Result x = transform_row(job, transform, share);
    if (!is_spare) share.template store<Result, width>(x.butterflies);
  }
}

}  // namespace cisoid::kernels
