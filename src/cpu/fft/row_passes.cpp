#include "cpu/fft/row_passes.hpp"

namespace cisoid::cpu {
namespace {

// The rows of the head, or 0 if there is none. A short row's head may leave lanes unused, since a
// split would waste more.
int head_rows(int64_t n, int lanes) {
  constexpr int64_t longest_with_unused_lanes = 256;
  const int fewest =
      n <= longest_with_unused_lanes ? std::max(lanes / 2, std::min(lanes, 2)) : lanes;
  for (int rows = lanes; rows >= fewest; --rows) {
    if (n % rows == 0 && n >= rows * lanes) return rows;
  }
  return 0;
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
  twiddles_ = packed_table<T>(ceil_div(head_width_, lanes) * rows, lanes, [&](int64_t k, int lane) {
    return root_of_unity((k % rows + 1) * (vector_start(k / rows, head_width_, lanes) + lane), n);
  });
  const int odd = odd_part(is_short ? static_cast<int>(head_width_) : head_rows_);
  for (int k = 0; k < odd; ++k) roots_.at(k) = rounded<T>(root_of_unity(k, odd));
  if (lanes == kernels_->lanes) column_.emplace(head_width_);
}

template <typename T>
void RowPasses<T>::transform_otherwise(const Points<T>& from, const Points<T>& to,
                                       Work<T> work) const {
  if (column_) {
    T* const bins = work.numbers + column_->work_numbers();
    kernels_->low_head(head_rows_, from, head_width_, roots_.data(), twiddles_.data<T>(),
                       work.numbers);
    column_->transform_packed(work, column_->scratch(bins, head_width_));
    return kernels_->squeeze(bins, head_width_, head_rows_, to);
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
  return column_ && head_rows_ < kernels_->lanes ? 2 * column_->work_numbers() : 2 * n_;
}

template <typename T>
int64_t RowPasses<T>::bytes() const {
  return twiddles_.bytes() + (column_ ? column_->bytes() : 0) + (split_ ? split_->bytes() : 0);
}

template class RowPasses<float>;
template class RowPasses<double>;

}  // namespace cisoid::cpu
