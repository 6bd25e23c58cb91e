// The transform that all the others are made of: down a column, for a length with small factors.
#pragma once

#include <algorithm>
#include <vector>

#include "cpu/fft/kernels.hpp"
#include "cpu/fft/lookahead.hpp"
#include "cpu/fft/roots.hpp"

namespace cisoid::cpu {

// Whether n has no prime factor above largest_radix.
bool is_smooth(int64_t n);

// The time of a smooth length's passes, in that of one pass of radix 8.
double passes_cost(int64_t n);

// What a LineFft needs of its Passes.
template <typename T>
class ColumnPasses {
 public:
  using Number = T;

  // n, or else the length at which Bluestein's method transforms n points.
  static int64_t length_for(int64_t n) { return is_smooth(n) ? n : bluestein_length(n, 1); }

  explicit ColumnPasses(int64_t n);

  // `from` is read before `to` is written.
  void transform(const Points<T>& from, const Points<T>& to, Work<T> work) const {
    const Step& first = steps_.front();
    first.kernels.first[from.is_interleaved](first.pass, from, work.numbers,
                                             to_fetch(work, first.pass));
    finish(1, work, to);
  }
  // The same from a packed column, which it spoils.
  void transform_packed(Work<T> column, const Points<T>& to) const {
    finish(steps_.front().pass.radix == 1 ? 1 : 0, column, to);
  }

  [[nodiscard]] int64_t work_numbers() const { return scratch_numbers(n_); }
  [[nodiscard]] int64_t bytes() const { return table_.bytes() + order_.bytes(); }

  // A line of points in work memory. Point k is at k * pitch, and has `width()` lanes.
  [[nodiscard]] Points<T> scratch(T* work, int64_t /*points*/) const {
    return Points<T>::deinterleaved({work, work + width()}, 2 * width());
  }
  [[nodiscard]] int64_t scratch_numbers(int64_t points) const { return 2 * width() * points; }
  [[nodiscard]] int64_t width() const { return kernels_->lanes; }
  void clear(const Points<T>& scratch, int64_t first, int64_t end) const {
    std::fill(scratch.re + first * scratch.pitch, scratch.re + end * scratch.pitch, 0);
  }

  // Real samples, two to a point, and the scratch that suits their transform. Deinterleaved
  // bins are in the cache, and serve as their own.
  static Points<T> pairs(Points<T> samples) {
    samples.im = samples.re + samples.pitch;
    return samples.with_pitch(2 * samples.pitch);
  }
  [[nodiscard]] Points<T> pairs_scratch(T* work, int64_t points, const Points<T>& bins) const {
    return bins.is_interleaved ? scratch(work, points) : bins.unscaled();
  }

  void multiply(const Points<T>& from, const Points<T>& to, int64_t count, Parts<T> factors) const {
    kernels_->multiply(from, to, count, width(), nullptr, factors);
  }
  void untangle(const Points<T>& from, const Points<T>& to, int64_t half, Parts<T> twiddles,
                bool back) const {
    kernels_->untangle_column(from, to, half, twiddles, back);
  }
  void mirror(const Points<T>& bins, int64_t n) const {
    const Points<T> last = (bins.unscaled() + (n - 1) * bins.pitch).with_pitch(-bins.pitch);
    multiply(bins.unscaled() + bins.pitch, last.conjugated(), (n - 1) / 2, {});
  }

 private:
  struct Step {
    Pass<T> pass;
    PassKernels<T> kernels;
  };

  static Lines to_fetch(Work<T> work, const Pass<T>& pass) {
    return work.to_fetch(pass.blocks * pass.groups * lines_fetched(pass.radix));
  }

  void finish(std::size_t first_step, Work<T> column, const Points<T>& to) const {
    if (first_step + 1 < steps_.size())
      run_blocks(first_step, steps_[first_step].pass.blocks, column);
    const Step& last = steps_.back();
    last.kernels.last[to.is_interleaved](last.pass, column.numbers, to,
                                         to_fetch(column, last.pass));
  }
  void run_blocks(std::size_t step, int64_t count, Work<T> blocks) const;

  const FftKernels<T>* kernels_ = &fft_kernels<T>();
  int64_t n_;
  std::vector<Step> steps_;  // At least two.
  Block table_;
  Block order_;
};

}  // namespace cisoid::cpu
