// The transform that all the others are made of: down the columns of a panel, a column in each
// lane.
//
// Only the forward transform exists; see Parts::swapped for the inverse.
#pragma once

#include <vector>

#include "cpu/kernels.hpp"
#include "cpu/panels.hpp"

namespace cisoid::cpu {

// exp(-2 pi i k / n), for 0 <= k < n. It is exact on the axes.
math::Complex<double> root_of_unity(int64_t k, int64_t n);

// Bluestein's exp(-pi i k^2 / n), for 0 <= k < n.
math::Complex<double> chirp(int64_t k, int64_t n);

// The length, at least 2n - 1, at which Bluestein's method convolves: a multiple of `multiple`,
// which is a power of two.
int64_t bluestein_length(int64_t n, int64_t multiple = 1);

// The length of the passes that a ColumnFft of n points runs: n, or else bluestein_length(n).
int64_t passes_length(int64_t n);

template <typename T>
math::Complex<T> rounded(math::Complex<double> z) {
  return math::cast<math::Complex<T>>(z);
}

template <typename T>
class ColumnFft {
 public:
  explicit ColumnFft(int64_t n);

  // What `transform` needs as `work`, at this width or less.
  static Panels<T> work_panels(int64_t points) { return {2, points}; }
  static int64_t work_points(int64_t n, int64_t width) { return passes_length(n) * width; }

  // Transforms a panel of n rows. `to` may be `from`. The width is a multiple of the lanes.
  void transform(Parts<T> from, Parts<T> to, int64_t width, const Panels<T>& work) const;

  [[nodiscard]] int64_t bytes() const { return table_.bytes(); }

 private:
  struct Pass {
    int radix;
    const math::Complex<T>* roots;
  };

  void run_passes(Parts<T> from, Parts<T> to, int64_t width, const Panels<T>& work) const;
  void make_bluestein_tables();

  SignalKernels<T> kernels_ = signal_kernels<T>();
  int64_t n_;
  int64_t length_;
  std::vector<Pass> passes_;
  Block table_;
  math::Complex<T>* chirp_ = nullptr;
  math::Complex<T>* filter_ = nullptr;  // The spectrum of the conjugate chirp, over length_.
};

}  // namespace cisoid::cpu
