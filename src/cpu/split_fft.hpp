// The transform of one long row, as a matrix of n = height * width points (the four-step method).
//
// Strips of the matrix's columns are transformed, turned by twiddles and transposed into the
// `hub`. That is cut into bands, whose columns are transformed in place. Row k of a band then holds
// the bins from first + k * height on. The way back takes the same steps in reverse. A strip or a
// band fits the cache, and each is a task of its own.
#pragma once

#include <algorithm>
#include <optional>

#include "cpu/column_fft.hpp"

namespace cisoid::cpu {

// Neighbouring columns, as a panel of their own.
struct Columns {
  int64_t first;
  int64_t count;
  int64_t pitch;
};

struct Split {
  int64_t height;
  int64_t width;
  int64_t strip_width;
  int64_t band_width;
  int64_t lanes;

  [[nodiscard]] int64_t strips() const { return ceil_div(width, strip_width); }
  [[nodiscard]] int64_t bands() const { return ceil_div(height, band_width); }
  [[nodiscard]] Columns strip(int64_t number) const { return cut(number, strip_width, width); }
  [[nodiscard]] Columns band(int64_t number) const { return cut(number, band_width, height); }

  // The gap keeps the bands in different cache sets.
  [[nodiscard]] int64_t band_offset(int64_t number) const {
    return number * (width * band_width + granule);
  }
  [[nodiscard]] int64_t hub_points() const { return band_offset(bands()); }
  // Enough for a strip, a band and the work panels of either.
  [[nodiscard]] int64_t panel_points() const {
    return std::max(passes_length(height) * strip_width, passes_length(width) * band_width);
  }

 private:
  [[nodiscard]] Columns cut(int64_t number, int64_t each, int64_t all) const {
    const int64_t count = std::min(each, all - number * each);
    return {number * each, count, (count + lanes - 1) & -lanes};
  }
};

// Nothing, if n has no factors that fill the vectors and fit the cache.
template <typename T>
std::optional<Split> choose_split(int64_t n);

// The split of the convolution by which Bluestein's method transforms n points. Its width is a
// multiple of the lanes.
template <typename T>
Split bluestein_split(int64_t n);

template <typename T>
class SplitFft {
 public:
  explicit SplitFft(const Split& split);

  // Takes a strip to its place in the hub, and spoils the panel.
  void scatter(int64_t strip, Parts<T> panel, Parts<T> hub, const Panels<T>& work) const;
  // The reverse route: from the hub to a strip.
  void gather(int64_t strip, Parts<T> hub, Parts<T> panel, const Panels<T>& work) const;
  void transform_band(int64_t band, Parts<T> from, Parts<T> to, const Panels<T>& work) const {
    bands_.transform(from, to, split_.band(band).pitch, work);
  }

  [[nodiscard]] int64_t bytes() const {
    return strips_.bytes() + bands_.bytes() + twiddles_.bytes() + roots_.bytes();
  }

 private:
  void twiddle(const Columns& strip, Parts<T> panel, const Panels<T>& work) const;
  void transpose(Parts<T> from, Parts<T> to, const Walk& walk) const;

  SignalKernels<T> kernels_ = signal_kernels<T>();
  MoveKernel move_ = load_kernel(dtype_of<T>);
  Split split_;
  ColumnFft<T> strips_;
  ColumnFft<T> bands_;
  Panels<T> twiddles_;  // Of the first strip. Another's are these times one factor for each row.
  int fine_bits_;
  Block roots_;  // In double: the first 2^fine_bits_ roots of n, then every 2^fine_bits_-th.
};

}  // namespace cisoid::cpu
