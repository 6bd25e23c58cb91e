#include "cpu/fft/split_fft.hpp"

#include <bit>
#include <cmath>

namespace cisoid::cpu {

using math::Complex;

double column_cost(int64_t n) {
  const int64_t length = ColumnPasses<float>::length_for(n);
  const double passes = passes_cost(length) + std::sqrt(length) / 48;  // The root is cache misses.
  return length == n ? passes : (2 * passes + 2) * length / n;
}

double split_cost(const Split& split, int64_t lanes) {
  const bool is_paired = split.is_real && split.height % 2 == 0;
  const int64_t points = is_paired ? split.height / 2 : split.height;
  const double untangling = 1 + std::sqrt(split.height) / 96;  // With its cache misses.
  const double columns = (column_cost(points) + (split.is_real ? untangling : 0)) * points;
  return columns * round_up(split.width, lanes) +
         (column_cost(split.width) + 1) * split.width * round_up(split.bin_rows(), lanes);
}

std::optional<Split> choose_split(int64_t n, bool is_real, int64_t lanes) {
  const int64_t longest = std::max<int64_t>(1 << 14, 8 * std::sqrt(n));
  std::optional<Split> best;
  double least = INFINITY;
  for (int64_t small = std::max<int64_t>({n / longest, lanes, 2}); small * small <= n; ++small) {
    if (n % small != 0) continue;
    for (const Split split : {Split{small, n / small, is_real}, Split{n / small, small, is_real}}) {
      const double cost = split_cost(split, lanes);
      if (split.bin_rows() >= lanes && cost < least) std::tie(best, least) = std::pair(split, cost);
    }
  }
  return best;
}

template <typename T>
SplitFft<T>::SplitFft(const Split& split)
    : split_(split),
      band_step_(band_step(split)),
      column_numbers_(split.bin_rows() * 2 * kernels_->lanes),
      columns_(split.height, split.is_real ? Line::real : Line::complex),
      bands_(split.width, Line::complex),
      fine_bits_(std::bit_width(static_cast<std::uint64_t>(split.height * split.width)) / 2) {
  if (!split.is_row) return;
  const int64_t n = split.height * split.width;
  const int64_t fine = int64_t{1} << fine_bits_;
  roots_ = counted_block((fine + ceil_div(n, fine)) * sizeof(Complex<double>));
  auto* next = roots_.data<Complex<double>>();
  for (int64_t k = 0; k < fine; ++k) *next++ = root_of_unity(k, n);
  for (int64_t k = 0; k < n; k += fine) *next++ = root_of_unity(k, n);

  const int lanes = kernels_->lanes;
  const int64_t rows = split.bin_rows();
  const Roots root(n);
  by_square_ = packed_table<T>(ceil_div(rows, lanes), lanes, [&](int64_t square, int lane) {
    return root(vector_start(square, rows, lanes) * lane);
  });
  by_row_ = packed_table<T>(round_up(split.width, lanes), lanes, [&](int64_t point, int lane) {
    return root(point % lanes * (vector_start(point / lanes, split.width, lanes) + lane));
  });
}

template <typename T>
void SplitFft<T>::turn(int64_t vector, T* column, T* hub, bool back) const {
  const int64_t lanes = kernels_->lanes;
  const int64_t first = vector_start(vector, split_.width, lanes);
  T* const band = hub + first * 2 * lanes;
  if (!split_.is_row)
    return kernels_->turn(column, split_.bin_rows(), band, band_step_, nullptr, back);
  const SquareTwiddles<T> twiddles = {first, roots_.data<Complex<double>>(), fine_bits_,
                                      by_square_.data<T>(),
                                      by_row_.data<T>() + vector * 2 * lanes * lanes};
  kernels_->turn(column, split_.bin_rows(), band, band_step_, &twiddles, back);
}

template <typename T>
void SplitFft<T>::scatter(int64_t vector, const Points<T>& from, bool inverse, T* hub,
                          Work<T> work) const {
  // Real samples are their own conjugates.
  columns_.transform(from.conjugated(inverse && !split_.is_real), packed(work.numbers), false,
                     work + column_numbers_);
  turn(vector, work.numbers, hub, false);
}

template <typename T>
void SplitFft<T>::gather(int64_t vector, T* hub, const Points<T>& to, bool inverse,
                         Work<T> work) const {
  turn(vector, work.numbers, hub, true);
  // to_band has conjugated an inverse's points already.
  columns_.transform(packed(work.numbers).conjugated(inverse), to, inverse, work + column_numbers_);
}

template class SplitFft<float>;
template class SplitFft<double>;

}  // namespace cisoid::cpu
