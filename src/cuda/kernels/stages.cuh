// The transform of a row that a block holds, by Stockham's stages.
//
// A stage of radix R has length / R butterflies, which are shared among the row's threads.
// Butterfly j takes points j, j + length / R, ... into registers, and the last stage leaves the
// spectrum arranged in the same way. So it is in natural order where a program meets it, every
// global access is coalesced, and an inverse with the radices in reverse order starts with no
// exchange.
//
// Each stage moves the slowest digit of the index to the fast end. So a matrix is transformed along
// both axes by the same stages, with twiddles that start again at the second axis, and comes out
// transposed.
//
// Shared memory serves only the exchange between stages. The host chooses its gaps against bank
// conflicts.
#pragma once

#include "cuda/kernels/dft.cuh"
#include "cuda/kernels/twiddle_rows.hpp"

namespace cisoid::kernels {

// Radix is Outer on the current axis, times Inner on the next axis. Done is the product of the
// earlier radices, and Span that of those on this axis. In the exchange that follows, a row takes
// Pitch slots, and each Done * radix points are followed by Gap.
template <int Outer, int Inner, int Done, int Span, int Table, int Gap, int Pitch>
struct Stage {
  static constexpr int outer = Outer;
  static constexpr int inner = Inner;
  static constexpr int radix = Outer * Inner;
  static constexpr int done = Done;
  static constexpr int span = Span;
  static constexpr int table = Table;
  static constexpr int pitch = Pitch;

  static constexpr unsigned slot(unsigned point) { return point + point / (Done * radix) * Gap; }
};

template <typename First, typename... Rest>
struct Stages {
  using Front = First;
};

// Multiplies point r by w^(r / Repeat), given w^twiddle_power(row) for each row.
template <bool Inverse, int Repeat, typename Point, int Count>
CISOID_INLINE void multiply_by_powers(Lanes<Point, Count>& x, const Point* w) {
  CISOID_UNROLL
  for (int r = Repeat; r < Count; ++r) {
    const int power = r / Repeat;
    const Point factor = power < 4        ? w[power - 1]
                         : power % 4 == 0 ? w[2 + power / 4]
                                          : w[power % 4 - 1] * w[2 + power / 4];
    x[r] = twiddled<Inverse>(x[r], factor);
  }
}

// One thread's butterflies in a stage.
template <typename Params, int Radix>
struct Fragment {
  static constexpr int radix = Radix;
  static constexpr int in_row = Params::length / Radix;
  static constexpr int count = (in_row + Params::row_threads - 1) / Params::row_threads;

  static CISOID_INLINE bool has(unsigned thread, int b) {
    return (b + 1) * Params::row_threads <= in_row || thread + b * Params::row_threads < in_row;
  }
  // One past the row's end repeats the last, and is never written.
  static CISOID_INLINE unsigned number(unsigned thread, int b) {
    return has(thread, b) ? thread + b * Params::row_threads : in_row - 1;
  }

  Lanes<Complex<typename Params::Real>, Radix> butterflies[count];
};

template <typename Params>
class RowTransform {
 public:
  using Point = Complex<typename Params::Real>;

  CISOID_INLINE RowTransform(const Point* twiddles, unsigned row_in_block, unsigned thread)
      : twiddles_(twiddles), row_in_block_(row_in_block), thread_(thread) {}

  // Reused says that an earlier exchange may still be being read.
  template <bool Inverse, bool Reused, typename S, typename... Rest>
  CISOID_INLINE auto run(Fragment<Params, S::radix> x, Stages<S, Rest...> /*stages*/) const {
    CISOID_UNROLL
    for (int b = 0; b < x.count; ++b) {
      if constexpr (S::span > 1) twiddle<Inverse, S>(x.butterflies[b], x.number(thread_, b));
      if constexpr (S::inner > 1) {
        product_dft<Inverse, S::outer, S::inner, Product::matrix>(x.butterflies[b]);
      } else {
        dft<Inverse>(x.butterflies[b]);
      }
    }
    if constexpr (sizeof...(Rest) == 0) {
      return x;
    } else {
      using Next = Fragment<Params, Stages<Rest...>::Front::radix>;
      if constexpr (Reused) barrier();
      write<S::pitch, S::done>(
          x, [](unsigned j) { return j / S::done * S::slot(S::done * S::radix) + j % S::done; });
      barrier();
      return run<Inverse, true>(
          read<Next, S::pitch, S::slot(Next::in_row)>([](unsigned j) { return S::slot(j); }),
          Stages<Rest...>());
    }
  }

  // From a matrix of Width columns to its transpose.
  template <typename To, int Width, typename From>
  CISOID_INLINE To transposed(const From& x) const {
    constexpr int height = Params::length / Width;
    constexpr int line = Width | 1;
    barrier();
    write<height * line, From::in_row / Width * line>(
        x, [](unsigned j) { return j / Width * line + j % Width; });
    barrier();
    return read<To, height * line, To::in_row / height>(
        [](unsigned j) { return j % height * line + j / height; });
  }

 private:
  static constexpr int spacing = Params::interleaved ? Params::rows_per_block : 1;

  template <int Pitch>
  CISOID_INLINE Point* slots() const {
    return shared_memory<Point>() + row_in_block_ * (Params::interleaved ? 1 : Pitch);
  }

  // Butterfly j's points lie Step slots apart, from first_slot(j) on.
  template <int Pitch, int Step, typename From>
  CISOID_INLINE void write(const From& x, auto first_slot) const {
    CISOID_UNROLL
    for (int b = 0; b < From::count; ++b) {
      if (!From::has(thread_, b)) continue;
      Point* out = slots<Pitch>() + first_slot(thread_ + b * Params::row_threads) * spacing;
      CISOID_UNROLL
      for (int r = 0; r < From::radix; ++r) out[r * Step * spacing] = x.butterflies[b][r];
    }
  }

  template <typename To, int Pitch, int Step>
  CISOID_INLINE To read(auto first_slot) const {
    To x;
    CISOID_UNROLL
    for (int b = 0; b < To::count; ++b) {
      const Point* in = slots<Pitch>() + first_slot(To::number(thread_, b)) * spacing;
      CISOID_UNROLL
      for (int r = 0; r < To::radix; ++r) x.butterflies[b][r] = in[r * Step * spacing];
    }
    return x;
  }

  template <bool Inverse, typename S>
  CISOID_INLINE void twiddle(Lanes<Point, S::radix>& x, unsigned butterfly) const {
    const Point* column = twiddles_ + S::table + butterfly % S::done / (S::done / S::span);
    Point w[twiddle_rows(S::outer)];
    CISOID_UNROLL
    for (int row = 0; row < twiddle_rows(S::outer); ++row) w[row] = column[row * S::span];
    multiply_by_powers<Inverse, S::inner>(x, w);
  }

  const Point* twiddles_;
  unsigned row_in_block_;
  unsigned thread_;
};

}  // namespace cisoid::kernels
