// A complex or real transform of any length, from one for complex points and a smooth length.
//
// Other lengths go through Bluestein's method. Real samples of even length go two to a point, and
// their bins are then untangled. `Passes` decides whether the line is a row or a column.
#pragma once

#include "cpu/complex_arrays.hpp"
#include "cpu/fft/column_passes.hpp"

namespace cisoid::cpu {

// What a line's samples are. Real ones have n / 2 + 1 bins, unless these are mirrored to make n.
enum class Line : std::uint8_t { complex, real, mirrored };

template <typename Passes>
class LineFft {
 public:
  using T = typename Passes::Number;

  // The length of the complex transform inside.
  static int64_t points_for(int64_t n, Line line) {
    return line != Line::complex && n % 2 == 0 ? n / 2 : n;
  }

  LineFft(int64_t n, Line line)
      : n_(n),
        line_(line),
        points_(points_for(n, line)),
        length_(Passes::length_for(points_)),
        passes_(length_),
        real_numbers_(line != Line::complex ? passes_.scratch_numbers(points_ + 1) : 0),
        padded_numbers_(length_ > points_ ? passes_.scratch_numbers(length_) : 0) {
    if (points_ < n_) make_untangling_twiddles();
    if (length_ > points_) make_bluestein_tables();
  }

  // Unscaled but for the factors of `to`. `from` is read before `to` is written. The inverse of a
  // real line may spoil deinterleaved bins, and ignores their parts that must be zero. A mirrored
  // line goes from its samples in either direction.
  void transform(const Points<T>& from, const Points<T>& to, bool inverse, Work<T> work) const {
    if (line_ == Line::real)
      return inverse ? to_samples(from, to, work) : from_samples(from, to, work);
    if (line_ == Line::mirrored) {
      from_samples(from, to.conjugated(inverse), work);
      return passes_.mirror(to, n_);
    }
    if (inverse) return forward(from.conjugated(), to.conjugated(), work);
    forward(from, to, work);
  }

  // A complex forward transform of a packed column, which it may spoil.
  void transform_packed(T* column, const Points<T>& to, Work<T> work) const
    requires std::is_same_v<Passes, ColumnPasses<T>>
  {
    if (length_ == points_) return passes_.transform_packed({column, work.ahead}, to);
    by_bluestein(passes_.scratch(column, points_), to, work);
  }

  // The two steps of a forward transform of an even number of real samples. `tangled` comes from
  // tangled_scratch, in tangled_numbers of memory.
  void tangle(const Points<T>& samples, const Points<T>& tangled, Work<T> work) const {
    forward(Passes::pairs(samples), tangled, work);
  }
  void untangle(const Points<T>& tangled, const Points<T>& bins) const {
    passes_.untangle(tangled, bins.scaled(0.5), points_, twiddles_[0], false);
  }
  [[nodiscard]] Points<T> tangled_scratch(T* work, const Points<T>& bins) const {
    return passes_.pairs_scratch(work, points_ + 1, bins);
  }
  [[nodiscard]] int64_t tangled_numbers() const { return real_numbers_; }

  // Whether the last step of a transform is that of its passes.
  [[nodiscard]] bool ends_in_passes(bool inverse) const {
    const bool gives_pairs = line_ == Line::real && inverse && points_ < n_;
    return length_ == points_ && (line_ == Line::complex || gives_pairs);
  }
  [[nodiscard]] const Passes& passes() const { return passes_; }
  [[nodiscard]] int64_t work_numbers() const {
    return real_numbers_ + padded_numbers_ + passes_.work_numbers();
  }
  [[nodiscard]] int64_t bytes() const {
    return passes_.bytes() + twiddles_.bytes() + chirp_.bytes() + filter_.bytes();
  }

 private:
  void forward(const Points<T>& from, const Points<T>& to, Work<T> work) const {
    if (length_ == points_) return passes_.transform(from, to, work);
    by_bluestein(from, to, work);
  }

  void by_bluestein(const Points<T>& from, const Points<T>& to, Work<T> work) const {
    const Points<T> padded = passes_.scratch(work.numbers, length_);
    work = work + padded_numbers_;
    passes_.multiply(from, padded, points_, chirp_[0]);
    passes_.clear(padded, points_, length_);
    passes_.transform(padded, padded, work);
    passes_.multiply(padded, padded, length_, filter_[0]);
    passes_.transform(padded.conjugated(), padded.conjugated(), work);
    passes_.multiply(padded, to, points_, chirp_[0]);
  }

  void from_samples(const Points<T>& samples, const Points<T>& bins, Work<T> work) const {
    if (points_ < n_) {
      const Points<T> tangled = tangled_scratch(work.numbers, bins);
      tangle(samples, tangled, work + real_numbers_);
      return untangle(tangled, bins);
    }
    const Points<T> all = passes_.scratch(work.numbers, n_);
    passes_.multiply(samples, all, n_, {});
    forward(all, all, work + real_numbers_);
    std::fill_n(all.im, passes_.width(), 0);
    passes_.multiply(all, bins, n_ / 2 + 1, {});
  }

  void to_samples(const Points<T>& bins, const Points<T>& samples, Work<T> work) const {
    if (points_ < n_) {
      const Points<T> tangled = tangled_scratch(work.numbers, bins);
      passes_.untangle(bins.conjugated(), tangled, points_, twiddles_[0], true);
      return forward(tangled, Passes::pairs(samples).conjugated(), work + real_numbers_);
    }
    // A bin and its mirror image add up to twice the real part of either.
    const Points<T> all = passes_.scratch(work.numbers, n_);
    passes_.multiply(bins.conjugated(), all.scaled(2), n_ / 2 + 1, {});
    passes_.clear(all, n_ / 2 + 1, n_);
    for (int64_t lane = 0; lane < passes_.width(); ++lane) all.re[lane] /= 2;
    std::fill_n(all.im, passes_.width(), 0);
    forward(all, all, work + real_numbers_);
    passes_.multiply(all, samples, n_, {});
  }

  void make_untangling_twiddles() {
    const int64_t count = points_ / 2 + max_lanes;
    twiddles_ = ComplexArrays<T>(1, count, true);
    const Roots roots(n_);
    for (int64_t k = 0; k < count; ++k) {
      const math::Complex<double> root = roots(std::min(k, points_));
      twiddles_[0].re[k] = root.im;
      twiddles_[0].im[k] = -root.re;
    }
  }

  void make_bluestein_tables() {
    chirp_ = ComplexArrays<T>(1, points_, true);
    filter_ = ComplexArrays<T>(1, length_, true);
    const Block memory((padded_numbers_ + passes_.work_numbers()) * sizeof(T));
    const Points<T> line = passes_.scratch(memory.data<T>(), length_);
    passes_.clear(line, 0, length_);
    const Chirp chirp(points_);
    for (int64_t k = 0; k < points_; ++k) {
      const math::Complex<double> z = chirp(k);
      chirp_[0].re[k] = z.re;
      chirp_[0].im[k] = z.im;
      for (const int64_t lag : {k, k == 0 ? 0 : length_ - k}) {
        line.re[lag * line.pitch] = z.re / length_;
        line.im[lag * line.pitch] = -z.im / length_;
      }
    }
    passes_.transform(line, line, {memory.data<T>() + padded_numbers_});
    for (int64_t k = 0; k < length_; ++k) {
      filter_[0].re[k] = line.re[k * line.pitch];
      filter_[0].im[k] = line.im[k * line.pitch];
    }
  }

  int64_t n_;
  Line line_;
  int64_t points_;
  int64_t length_;  // Of the passes.
  Passes passes_;
  int64_t real_numbers_;
  int64_t padded_numbers_;
  ComplexArrays<T> twiddles_;
  ComplexArrays<T> chirp_;
  ComplexArrays<T> filter_;  // The spectrum of the conjugate chirp, over length_.
};

// Takes one column, as wide as the lanes.
template <typename T>
using ColumnFft = LineFft<ColumnPasses<T>>;

}  // namespace cisoid::cpu
