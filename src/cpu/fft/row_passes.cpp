#include "cpu/fft/row_passes.hpp"

namespace cisoid::cpu {
namespace {

// The rows of the head that wastes the fewest lanes, or 0 if none fits or beats a split.
int head_rows(int64_t n, int lanes) {
  const auto divides = [&](int rows) { return n % rows == 0 && n >= int64_t{rows} * lanes; };
  if (divides(lanes)) return lanes;
  constexpr int64_t longest_short_row = 256;
  const auto beats_split = [&](int64_t rows) {
    if (n <= longest_short_row) return 2 * rows >= lanes;
    // Fewer rows than lanes cost a pass of their own, to squeeze out the unused lanes.
    return rows > lanes && 4 * rows >= 3 * round_up(rows, lanes);
  };
  const auto padded = [&](int rows) { return round_up(rows, lanes) * round_up(n / rows, lanes); };
  int best = 0;
  for (int rows = 2; rows <= most_head_rows; ++rows) {
    if (divides(rows) && beats_split(rows) && (best == 0 || padded(rows) <= padded(best))) {
      best = rows;
    }
  }
  return best;
}

}  // namespace

template <typename T>
int64_t RowPasses<T>::length_for(int64_t n) {
  const FftKernels<T>& kernels = fft_kernels<T>();
  const int64_t lanes = kernels.lanes;
  const bool has_method = kernels.short_kernel(n).transform != nullptr ||
                          head_rows(n, kernels.lanes) > 0 || choose_split(n, false, lanes);
  return is_smooth(n) && has_method ? n : std::max(bluestein_length(n, lanes), lanes * lanes);
}

template <typename T>
RowPasses<T>::RowPasses(int64_t n) : n_(n), short_(kernels_->short_kernel(n)) {
  const bool is_short = short_.transform != nullptr;
  const int lanes = is_short ? short_.lanes : kernels_->lanes;
  head_rows_ = head_rows(n, lanes);
  if (head_rows_ == 0) {
    split_.emplace(choose_split(n, false, lanes).value());
    hub_numbers_ = SplitFft<T>::hub_numbers(split_->split());
    return;
  }
  head_width_ = n / head_rows_;
  const int rows = head_rows_ - 1;
  const Roots root(n);
  twiddles_ = packed_table<T>(ceil_div(head_width_, lanes) * rows, lanes, [&](int64_t k, int lane) {
    return root((k % rows + 1) * (vector_start(k / rows, head_width_, lanes) + lane));
  });
  const int odd = odd_part(is_short ? static_cast<int>(head_width_) : head_rows_);
  for (int k = 0; k < odd; ++k) roots_.at(k) = rounded<T>(root_of_unity(k, odd));
  if (lanes == kernels_->lanes) column_.emplace(head_width_);
}

template <typename T>
void RowPasses<T>::transform_otherwise(const Points<T>& from, const Points<T>& to,
                                       Work<T> work) const {
  if (column_) {
    const int64_t lanes = kernels_->lanes;
    const int64_t numbers = column_->work_numbers();
    kernels_->uneven_head(head_rows_, from, head_width_, roots_.data(), twiddles_.data<T>(),
                          work.numbers);
    if (head_rows_ < lanes) {
      T* const bins = work.numbers + numbers;
      column_->transform_packed(work, column_->scratch(bins, head_width_));
      return kernels_->squeeze(bins, head_width_, head_rows_, to);
    }
    for (int64_t band = 0; band * lanes < head_rows_; ++band) {
      column_->transform_packed(work + band * numbers,
                                to.with_pitch(head_rows_) + vector_start(band, head_rows_, lanes));
    }
    return;
  }
  if (!split_) {
    const Points<T> row = Points<T>::interleaved(work.numbers);
    multiply(from, row, n_, {});
    transform_short(row, row, 1);
    return multiply(row, to, n_, {});
  }
  const int64_t lanes = kernels_->lanes;
  const int64_t height = split_->split().height;
  const int64_t width = split_->split().width;
  const Work<T> rest = work + hub_numbers_;
  for (int64_t vector = 0; vector * lanes < width; ++vector) {
    split_->scatter(vector, from.with_pitch(width) + vector_start(vector, width, lanes), false,
                    work.numbers, rest);
  }
  for (int64_t band = 0; band * lanes < height; ++band) {
    split_->from_band(band, work.numbers, to.with_pitch(height) + vector_start(band, height, lanes),
                      false, rest);
  }
}

template <typename T>
int64_t RowPasses<T>::work_numbers() const {
  if (split_) return hub_numbers_ + split_->work_numbers();
  if (!column_ || head_rows_ == kernels_->lanes) return 2 * n_;
  return std::max<int64_t>(2, ceil_div(head_rows_, kernels_->lanes)) * column_->work_numbers();
}

template <typename T>
int64_t RowPasses<T>::bytes() const {
  return twiddles_.bytes() + (column_ ? column_->bytes() : 0) + (split_ ? split_->bytes() : 0);
}

template class RowPasses<float>;
template class RowPasses<double>;

}  // namespace cisoid::cpu
