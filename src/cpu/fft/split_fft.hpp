// The transform of a matrix, or of one row of n = height * width points seen as a matrix (the
// four-step method).
//
// Each vector of the matrix's columns is transformed, turned by twiddles if the matrix is a row,
// and transposed into the `hub`. That is a run of packed columns, the bands, which are transformed
// in turn. Lane l of point k of the band that starts at row r then holds bin r + l + k * height of
// a row. The way back takes the same steps in reverse. Real columns give only their first
// height / 2 + 1 rows, so there are half as many bands.
#pragma once

#include <optional>

#include "cpu/fft/line_fft.hpp"

namespace cisoid::cpu {

// The width and the rows of bins are at least the lanes.
struct Split {
  int64_t height;
  int64_t width;
  bool is_real = false;
  bool is_row = true;

  [[nodiscard]] int64_t bin_rows() const { return is_real ? height / 2 + 1 : height; }
};

// The time of a column's transform at each point, in passes, and that of a whole split.
double column_cost(int64_t n);
double split_cost(const Split& split, int64_t lanes);

// Nothing, if n has no factors that fill the vectors and fit the cache.
std::optional<Split> choose_split(int64_t n, bool is_real, int64_t lanes);

template <typename T>
class SplitFft {
 public:
  explicit SplitFft(const Split& split);

  // Points are the vector's or the band's own, and `inverse` is the same for both steps of a
  // transform.
  void scatter(int64_t vector, const Points<T>& from, bool inverse, T* hub, Work<T> work) const;
  void from_band(int64_t band, T* hub, const Points<T>& to, bool inverse, Work<T> work) const {
    bands_.transform_packed(hub + band * band_step_, to.conjugated(inverse), work);
  }
  // The way back.
  void to_band(int64_t band, const Points<T>& from, bool inverse, T* hub, Work<T> work) const {
    bands_.transform(from.conjugated(inverse), this->band(band, hub), false, work);
  }
  void gather(int64_t vector, T* hub, const Points<T>& to, bool inverse, Work<T> work) const;

  [[nodiscard]] Points<T> band(int64_t number, T* hub) const {
    return packed(hub + number * band_step_);
  }
  [[nodiscard]] const Split& split() const { return split_; }
  [[nodiscard]] int64_t work_numbers() const {
    return std::max(column_numbers_ + columns_.work_numbers(), bands_.work_numbers());
  }
  [[nodiscard]] int64_t bytes() const {
    return columns_.bytes() + bands_.bytes() + roots_.bytes() + by_square_.bytes() +
           by_row_.bytes();
  }

  static int64_t hub_numbers(const Split& split) {
    return ceil_div(split.bin_rows(), fft_kernels<T>().lanes) * band_step(split);
  }

 private:
  // An odd number of points keeps the bands in different cache sets.
  static int64_t band_step(const Split& split) {
    return (split.width | 1) * 2 * fft_kernels<T>().lanes;
  }
  [[nodiscard]] Points<T> packed(T* column) const {
    return Points<T>::deinterleaved({column, column + kernels_->lanes}, 2 * kernels_->lanes);
  }
  void turn(int64_t vector, T* column, T* hub, bool back) const;

  const FftKernels<T>* kernels_ = &fft_kernels<T>();
  Split split_;
  int64_t band_step_;
  int64_t column_numbers_;
  ColumnFft<T> columns_;
  ColumnFft<T> bands_;
  int fine_bits_;  // This and the rest are as in SquareTwiddles.
  Block roots_;
  Block by_square_;
  Block by_row_;  // For each vector.
};

}  // namespace cisoid::cpu
