// A transform whose length is known only at run time, so that a formula needs one kernel for all.
//
// A row is a matrix, whose columns and then rows are the lines of one launch each. A short row is a
// single line. With `chirp`, the launches are those of Bluestein's convolution, whose inverse is a
// forward transform between two conjugations. See any_length_pass.hpp.
//
// A block holds its lines interleaved in shared memory, and takes them through Stockham's stages in
// place, by way of registers. Twiddles are computed, since a table would be new for each length.
#pragma once

#include "cuda/kernels/any_length_pass.hpp"
#include "cuda/kernels/stages.cuh"

namespace cisoid::kernels {

template <typename Params>
class AnyLengthBlock {
 public:
  using Index = typename Params::Index;
  using Real = typename Params::Real;
  using Point = Complex<Real>;

  CISOID_INLINE explicit AnyLengthBlock(const Params& params)
      : params_(params),
        pass_(params.pass),
        points_(pass_.length.value * pass_.lines_per_block.value) {}

  CISOID_INLINE void load() const {
    if (pass_.source.is_work) {
      fill<4>([&](const Place& place) { return params_.work[work_index(place)]; });
    } else {
      fill<Params::load_lanes>([&](const Place& place) {
        Point z = math::cast<Point>(params_.load(One(), point_of(place), AllLanes())[0]);
        if constexpr (Params::inverse) z = math::conj(z);
        return params_.chirp != nullptr ? z * params_.chirp[place.position] : z;
      });
    }
  }

  CISOID_INLINE void transform() const {
    CISOID_UNROLL_BY(1)
    for (int k = 0; k < pass_.stage_count; ++k) {
      const AnyLengthPass::Stage& one = pass_.stages[k];
      barrier();
      switch (one.radix) {
        case 2: run_stage<2>(one); break;
        case 3: run_stage<3>(one); break;
        case 4: run_stage<4>(one); break;
        case 5: run_stage<5>(one); break;
        case 7: run_stage<7>(one); break;
        default: run_stage<8>(one);
      }
    }
    barrier();
  }

  // The filter's spectrum lies line by line.
  CISOID_INLINE void filter() const {
    constexpr AnyLengthPass::Side by_lines{true, false, 0, 0};
    CISOID_UNROLL_BY(4)
    for (unsigned item = thread_index(); item < points_; item += Params::threads) {
      const Place place = place_of(item, by_lines);
      Point& z = slot(place.number);
      z = math::conj(z * params_.filter[place.line * pass_.length.value + place.point]);
    }
  }

  CISOID_INLINE void store() const {
    CISOID_UNROLL_BY(1)
    for (unsigned item = thread_index(); item < points_; item += Params::threads) {
      const Place place = place_of(item, pass_.destination);
      if (!place.exists) continue;
      Point z = slot(place.number);
      if (pass_.destination.is_work) {
        params_.work[work_index(place)] = z * root(place.line * place.point, pass_.row_points);
        continue;
      }
      if (params_.chirp != nullptr) z = math::conj(z) * params_.chirp[place.position];
      if constexpr (Params::inverse) z = math::conj(z);
      params_.store(One(), point_of(place), AllLanes(), Lanes<Point, 1>{{z}});
    }
  }

 private:
  using One = Spread<1, 1, 1>;

  // One that does not exist stands for the first point of the first row, so it may be read.
  struct Place {
    unsigned number;  // Among the block's interleaved points.
    bool exists;
    unsigned row = 0;
    unsigned line = 0;
    unsigned point = 0;
    unsigned position = 0;
  };

  CISOID_INLINE Place place_of(unsigned item, const AnyLengthPass::Side& side) const {
    unsigned slow = item;
    const unsigned fast =
        (side.interleaved ? pass_.lines_per_block : pass_.length).take_remainder(slow);
    const unsigned line_in_block = side.interleaved ? fast : slow;
    const unsigned point = side.interleaved ? slow : fast;
    const unsigned number = point * pass_.lines_per_block.value + line_in_block;

    unsigned outer = block_index() * pass_.lines_per_block.value + line_in_block;
    const bool has_line = item < points_ && outer < pass_.lines;
    const unsigned inner = pass_.inner.take_remainder(outer);
    const unsigned line = pass_.rows_are_inner ? outer : inner;
    const unsigned position = line * side.line_step + point * side.point_step;
    if (!has_line || (!side.is_work && position >= pass_.samples)) return {number, false};
    return {number, true, pass_.rows_are_inner ? inner : outer, line, point, position};
  }

  CISOID_INLINE unsigned work_index(const Place& place) const {
    return place.row * pass_.work_row_step + place.position * pass_.work_point_step;
  }

  CISOID_INLINE Lanes<Index, Params::rank> point_of(const Place& place) const {
    Lanes<Index, Params::rank> point;
    params_.locate_row(static_cast<Index>(place.row), point);
    point[Params::rank - 1] = static_cast<Index>(place.position);
    return point;
  }

  // Each 16 slots are permuted, so that points a power of two apart lie in different banks.
  static CISOID_INLINE Point& slot(unsigned number) {
    return shared_memory<Point>()[number ^ (number >> 4 & 15)];
  }

  // Inlined, it would be most of the time to compile.
  __attribute__((noinline)) static Point phasor(Real half_turns) { return unit_phasor(half_turns); }

  // exp(-2 pi i k / n), for k < n <= 2^24. The angle is rounded once, within half a turn.
  static CISOID_INLINE Point root(unsigned k, unsigned n) {
    const int nearest = static_cast<int>(2 * k > n ? k - n : k);
    return phasor(static_cast<Real>(-2 * nearest) / static_cast<Real>(n));
  }

  // A thread has Count values on their way from memory at a time.
  template <int Count>
  CISOID_INLINE void fill(auto value_at) const {
    CISOID_UNROLL_BY(1)
    for (unsigned first = thread_index(); first < points_; first += Count * Params::threads) {
      Lanes<Point, Count> values;
      Lanes<unsigned, Count> numbers;
      CISOID_UNROLL
      for (int k = 0; k < Count; ++k) {
        const Place place = place_of(first + k * Params::threads, pass_.source);
        const Point z = value_at(place);
        values[k] = place.exists ? z : Point{0, 0};
        numbers[k] = place.number;
      }
      CISOID_UNROLL
      for (int k = 0; k < Count; ++k) {
        if (first + k * Params::threads < points_) slot(numbers[k]) = values[k];
      }
    }
  }

  template <int Radix>
  CISOID_INLINE void run_stage(const AnyLengthPass::Stage& stage) const {
    const Divisor done = stage.done;
    constexpr int count = (AnyLengthPass::most_points / Radix - 1) / Params::threads + 1;
    const unsigned butterflies = points_ / Radix;
    Lanes<Point, Radix> x[count];
    CISOID_UNROLL
    for (int b = 0; b < count; ++b) {
      const unsigned j = thread_index() + b * Params::threads;
      x[b] = {};
      if (j >= butterflies) continue;
      CISOID_UNROLL
      for (int r = 0; r < Radix; ++r) x[b][r] = slot(j + r * butterflies);
    }
    barrier();
    CISOID_UNROLL
    for (int b = 0; b < count; ++b) {
      unsigned group = thread_index() + b * Params::threads;
      if (group >= butterflies) continue;
      const unsigned in_group = done.take_remainder(group);
      if (done.value > pass_.lines_per_block.value) {
        unsigned point = in_group;
        const unsigned steps = in_group - pass_.lines_per_block.take_remainder(point);
        twiddle(x[b], static_cast<Real>(steps) * static_cast<Real>(stage.half_turns_per_point));
      }
      dft<false>(x[b]);
      CISOID_UNROLL
      for (int r = 0; r < Radix; ++r) slot((group * Radix + r) * done.value + in_group) = x[b][r];
    }
  }

  // Multiplies point r by exp(i pi r half_turns). Higher powers of one factor would lose digits.
  template <int Radix>
  static CISOID_INLINE void twiddle(Lanes<Point, Radix>& x, Real half_turns) {
    Point w[twiddle_rows(Radix)] = {phasor(half_turns)};
    CISOID_UNROLL
    for (int row = 1; row < twiddle_rows(Radix); ++row)
      w[row] = row < 3 ? w[row - 1] * w[0] : Radix > 5 ? phasor(4 * half_turns) : w[1] * w[1];
    multiply_by_powers<false, 1>(x, w);
  }

  const Params& params_;
  const AnyLengthPass& pass_;
  unsigned points_;
};

template <typename Params>
CISOID_INLINE void any_length(const Params& params) {
  const AnyLengthBlock<Params> block(params);
  block.load();
  CISOID_UNROLL_BY(1)
  for (bool filters = params.pass.filters;; filters = false) {
    block.transform();
    if (!filters) break;
    block.filter();
  }
  block.store();
}

}  // namespace cisoid::kernels
