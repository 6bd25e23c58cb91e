// Load, FFT, map, inverse FFT and store, for power-of-two rows that fit in shared memory.
//
// A block owns rows_per_block whole rows, so each row is read once and written once, and no block
// waits for another. With T threads to a row, thread t holds points t, t + T, t + 2T, ... in
// registers. The stages are Stockham's, of radix 16 and then one of whatever is left, and each
// starts from that same arrangement and the last ends in it. So the spectrum is in natural order
// where the map meets it, the inverse starts with no exchange, and every global access is
// coalesced.
//
// Shared memory serves only the exchange between stages. Point i of a row sits at slot i + i / 16.
// Without that gap, the first exchange, whose threads write 16 points apart, would hit one bank.
#pragma once

#include "cuda/kernels/lanes.cuh"
#include "cuda/kernels/twiddle_layout.hpp"

namespace cisoid::kernels {

template <typename Real>
CISOID_INLINE Real splat(Real /*like*/, double value) {
  return static_cast<Real>(value);
}

#include "math/butterflies.inl"

template <typename Job>
class RowTransform {
 public:
  using Point = Complex<typename Job::Real>;
  using Points = Lanes<Point, Job::points>;
  static constexpr int threads = Job::length / Job::points;

  CISOID_INLINE RowTransform(const Point* twiddles, int row_in_block, int thread)
      : twiddles_(twiddles),
        slots_(shared_memory<Point>() +
               row_in_block * (Job::interleaved ? 1 : padded(Job::length))),
        thread_(thread) {}

  // Done is the length of the transforms that earlier stages have finished. Reused says that an
  // earlier exchange may still be being read.
  template <bool Inverse, bool Reused, int Done = 1>
  CISOID_INLINE void run(Points& x) const {
    constexpr int radix = stage_radix(Job::length, Done);
    constexpr int butterflies = Job::points / radix;
    CISOID_UNROLL
    for (int b = 0; b < butterflies; ++b) {
      if constexpr (Done > 1) twiddle<Inverse, radix, Done>(&x[b], (thread_ + b * threads) % Done);
      power_of_two_butterfly<radix, Inverse, butterflies>(&x[b]);
    }
    if constexpr (Done * radix < Job::length) {
      if constexpr (Reused) barrier();
      Point* out = slots_ + slot(thread_ / Done * Done * radix + thread_ % Done);
      CISOID_UNROLL
      for (int r = 0; r < radix; ++r) out[slot(r * Done)] = x[r];
      barrier();
      const Point* in = slots_ + slot(thread_);
      CISOID_UNROLL
      for (int r = 0; r < Job::points; ++r) x[r] = in[slot(r * threads)];
      run<Inverse, true, Done * radix>(x);
    }
  }

 private:
  static constexpr int padded(int point) { return point + point / 16; }
  static constexpr int slot(int point) {
    return padded(point) * (Job::interleaved ? Job::rows_per_block : 1);
  }

  // Multiplies input r of a butterfly by w^r, which is one table entry or the product of two.
  template <bool Inverse, int Radix, int Done>
  CISOID_INLINE void twiddle(Point* x, int k) const {
    constexpr int stride = Job::points / Radix;
    constexpr int start = twiddle_start(Job::length, Done);
    Point w[twiddle_rows(Radix)];
    CISOID_UNROLL
    for (int row = 0; row < twiddle_rows(Radix); ++row) w[row] = twiddles_[start + row * Done + k];
    CISOID_UNROLL
    for (int r = 1; r < Radix; ++r) {
      const Point factor = r < 4        ? w[r - 1]
                           : r % 4 == 0 ? w[2 + r / 4]
                                        : w[r % 4 - 1] * w[2 + r / 4];
      x[r * stride] = twiddled<Inverse>(x[r * stride], factor);
    }
  }

  const Point* twiddles_;
  Point* slots_;
  int thread_;
};

template <typename Point, typename T, int Count>
CISOID_INLINE Lanes<Point, Count> as_complex(const Lanes<T, Count>& values) {
  Lanes<Point, Count> points;
  CISOID_UNROLL
  for (int k = 0; k < Count; ++k) points[k] = math::cast<Point>(values[k]);
  return points;
}

template <typename Job>
CISOID_INLINE void spectral(const Job& job) {
  using Index = typename Job::Index;
  using Transform = RowTransform<Job>;
  using Point = typename Transform::Point;
  using L = Spread<Job::points, 1, Transform::threads>;
  constexpr bool inverse = Job::inverse != 0;

  // Rows that are dense across, as a matrix's columns are, go to neighbouring threads.
  const unsigned id = thread_index();
  const int row_in_block = Job::rows_per_block == 1 ? 0
                           : Job::interleaved       ? id % Job::rows_per_block
                                                    : id / Transform::threads;
  const int thread = Job::interleaved ? id / Job::rows_per_block : id % Transform::threads;
  const Transform transform(job.twiddles, row_in_block, thread);

  // Threads past the last row repeat it, since they must reach the barriers.
  const Index row = static_cast<Index>(block_index()) * Job::rows_per_block + row_in_block;
  Lanes<Index, Job::rank> point;
  job.locate_row(math::minimum(row, job.rows - 1), point);
  point[Job::rank - 1] = thread;

  auto x = as_complex<Point>(job.load0(L(), point, AllLanes()));
  transform.template run<inverse, false>(x);
  if constexpr (Job::operands == 2) {
    auto y = as_complex<Point>(job.load1(L(), point, AllLanes()));
    transform.template run<inverse, true>(y);
    x = job.middle(L(), point, AllLanes(), x, y);
  } else if constexpr (Job::has_middle) {
    x = job.middle(L(), point, AllLanes(), x);
  }
  if constexpr (Job::has_middle) transform.template run<!inverse, true>(x);
  if (Job::rows_per_block == 1 || row < job.rows) job.store(L(), point, AllLanes(), x);
}

}  // namespace cisoid::kernels
