// The transform of one row that stays in the cache, on vectors of its own neighbouring points.
#pragma once

#include <array>

#include "cpu/fft/split_fft.hpp"

namespace cisoid::cpu {

// It has the members of ColumnPasses, and the best of three methods: a kernel that holds the whole
// row, a head and a column for each vector of its rows, or else a split.
template <typename T>
class RowPasses {
 public:
  using Number = T;

  static int64_t length_for(int64_t n);

  explicit RowPasses(int64_t n);

  void transform(const Points<T>& from, const Points<T>& to, Work<T> work) const {
    if (short_.transform != nullptr && from.is_interleaved && to.is_interleaved) {
      return transform_short(from, to, 1);
    }
    if (!column_ || head_rows_ != kernels_->lanes) return transform_otherwise(from, to, work);
    kernels_->head(from, head_width_, twiddles_.data<T>(), work.numbers,
                   work.to_fetch(head_width_));
    column_->transform_packed(work, to.with_pitch(kernels_->lanes));
  }

  // Only for a length that has a short kernel.
  void transform_short(const Points<T>& from, const Points<T>& to, int64_t rows,
                       bool across = false) const {
    (across ? short_.across : short_.transform)(from, to, rows, roots_.data(), twiddles_.data<T>());
  }

  // Whether each vector that it writes starts at a multiple of the lanes.
  [[nodiscard]] bool writes_whole_vectors() const {
    return short_.transform == nullptr && head_rows_ == kernels_->lanes;
  }

  [[nodiscard]] int64_t work_numbers() const;
  [[nodiscard]] int64_t bytes() const;

  static Points<T> scratch(T* work, int64_t points) {
    return Points<T>::deinterleaved({work, work + scratch_numbers(points) / 2}, 1);
  }
  // The parts lie in different cache sets.
  static int64_t scratch_numbers(int64_t points) {
    return 2 * (round_up(points, max_lanes) | max_lanes);
  }
  static int64_t width() { return 1; }
  static void clear(const Points<T>& scratch, int64_t first, int64_t end) {
    std::fill(scratch.re + first, scratch.re + end, 0);
    std::fill(scratch.im + first, scratch.im + end, 0);
  }

  static Points<T> pairs(Points<T> samples) {
    samples.is_interleaved = true;
    return samples;
  }
  [[nodiscard]] Points<T> pairs_scratch(T* work, int64_t points, const Points<T>& bins) const {
    const bool interleaves =
        short_.transform != nullptr || (bins.is_interleaved && kernels_->untangles_interleaved);
    return interleaves ? Points<T>::interleaved(work) : scratch(work, points);
  }

  void multiply(const Points<T>& from, const Points<T>& to, int64_t count, Parts<T> factors) const {
    const Points<T> by = Points<T>::deinterleaved(factors);
    kernels_->multiply(from, to, 1, count, factors.re != nullptr ? &by : nullptr, {});
  }
  void untangle(const Points<T>& from, const Points<T>& to, int64_t half, Parts<T> twiddles,
                bool back) const {
    kernels_->untangle_row(from, to, half, twiddles, back);
  }
  void mirror(const Points<T>& bins, int64_t n) const { kernels_->mirror_row(bins, n); }

 private:
  void transform_otherwise(const Points<T>& from, const Points<T>& to, Work<T> work) const;

  const FftKernels<T>* kernels_ = &fft_kernels<T>();
  int64_t n_;
  ShortKernel<T> short_;
  int head_rows_;
  int64_t head_width_ = 0;
  // Of the one odd butterfly outside a column.
  std::array<math::Complex<T>, most_head_rows> roots_{};
  Block twiddles_;  // Of the head.
  std::optional<ColumnPasses<T>> column_;
  std::optional<SplitFft<T>> split_;
  int64_t hub_numbers_ = 0;
};

// Its complex transform has at least twice as many points as there are lanes.
template <typename T>
using RowFft = LineFft<RowPasses<T>>;

}  // namespace cisoid::cpu
