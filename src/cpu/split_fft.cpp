#include "cpu/split_fft.hpp"

#include <bit>
#include <cmath>

namespace cisoid::cpu {
namespace {

using math::Complex;

// At least two cache lines of each plane, and as many as keep a panel in the first-level cache.
template <typename T>
int64_t panel_width(int64_t rows, int64_t columns, int64_t lanes) {
  constexpr int64_t plane_bytes = 4 << 10;
  constexpr int64_t line = cache_line_bytes / sizeof(T);
  const int64_t widest = std::max<int64_t>(plane_bytes / sizeof(T) / rows / line, 1) * line;
  return round_up(ceil_div(columns, ceil_div(columns, widest)), lanes);
}

template <typename T>
Split make_split(int64_t height, int64_t width) {
  const int64_t lanes = signal_kernels<T>().lanes;
  return {height, width, panel_width<T>(height, width, lanes), panel_width<T>(width, height, lanes),
          lanes};
}

// The cost for each point of transforming `columns` columns of n, in radix-2 stages.
double column_cost(int64_t n, int64_t columns, int64_t lanes) {
  const auto length = static_cast<double>(passes_length(n));
  const double stages = (length == n ? 1 : 2.5 * length / n) * std::log2(length) + 3;
  const double cache_misses = std::sqrt(length) / 16;
  return (stages + cache_misses) * round_up(columns, lanes) / columns;
}

// The best height that divides n, with a width that is a multiple of `multiple`.
int64_t choose_height(int64_t n, int64_t lanes, int64_t multiple) {
  const int64_t longest = std::max<int64_t>(1 << 14, 8 * std::sqrt(n));
  int64_t best = 0;
  double best_cost = INFINITY;
  for (int64_t small = std::max<int64_t>(n / longest, 3); small * small <= n; ++small) {
    if (n % small != 0) continue;
    const double cost = column_cost(small, n / small, lanes) + column_cost(n / small, small, lanes);
    if (cost >= best_cost || (n / small % multiple != 0 && small % multiple != 0)) continue;
    best = n / small % multiple == 0 ? small : n / small;
    best_cost = cost;
  }
  return best;
}

}  // namespace

template <typename T>
std::optional<Split> choose_split(int64_t n) {
  const int64_t height = choose_height(n, signal_kernels<T>().lanes, 1);
  if (height == 0) return std::nullopt;
  return make_split<T>(height, n / height);
}

template <typename T>
Split bluestein_split(int64_t n) {
  const int64_t lanes = signal_kernels<T>().lanes;
  const int64_t length = bluestein_length(n, 4 * granule);
  const int64_t height = choose_height(length, lanes, lanes);
  return make_split<T>(height, length / height);
}

template <typename T>
SplitFft<T>::SplitFft(const Split& split)
    : split_(split),
      strips_(split.height),
      bands_(split.width),
      twiddles_(1, split.height * split.strip_width, true),
      fine_bits_(std::bit_width(static_cast<std::uint64_t>(split.height * split.width)) / 2) {
  const int64_t n = split.height * split.width;
  for (int64_t row = 0; row < split.height; ++row) {
    for (int64_t column = 0; column < split.strip_width; ++column) {
      const Complex<double> root = root_of_unity(row * column % n, n);
      twiddles_[0].re[row * split.strip_width + column] = root.re;
      twiddles_[0].im[row * split.strip_width + column] = root.im;
    }
  }
  const int64_t fine = int64_t{1} << fine_bits_;
  roots_ = counted_block((fine + ceil_div(n, fine)) * sizeof(Complex<double>));
  auto* next = roots_.data<Complex<double>>();
  for (int64_t k = 0; k < fine; ++k) *next++ = root_of_unity(k, n);
  for (int64_t k = 0; k < n; k += fine) *next++ = root_of_unity(k, n);
}

template <typename T>
void SplitFft<T>::twiddle(const Columns& strip, Parts<T> panel, const Panels<T>& work) const {
  Complex<T>* row_factors = nullptr;
  if (strip.first > 0) {
    row_factors = reinterpret_cast<Complex<T>*>(work[0].re);
    const int64_t fine = int64_t{1} << fine_bits_;
    const auto* const roots = roots_.data<Complex<double>>();
    for (int64_t row = 0, k = 0; row < split_.height; ++row, k += strip.first) {
      row_factors[row] = rounded<T>(roots[k & (fine - 1)] * roots[fine + (k >> fine_bits_)]);
    }
  }
  kernels_.multiply({panel, strip.pitch}, {panel, strip.pitch}, split_.height, strip.pitch,
                    {twiddles_[0], split_.strip_width}, row_factors);
}

// Lanes that hold no column are zeroed, or stale subnormals there would slow the others.
template <typename T>
void SplitFft<T>::transpose(Parts<T> from, Parts<T> to, const Walk& walk) const {
  for (const auto& [source, plane] : {std::pair(from.re, to.re), std::pair(from.im, to.im)}) {
    if (walk.count < walk.pitch) std::fill_n(plane, walk.rows * walk.pitch, 0);
    move_({reinterpret_cast<std::byte*>(plane)}, reinterpret_cast<std::byte*>(source), walk);
  }
}

template <typename T>
void SplitFft<T>::scatter(int64_t strip, Parts<T> panel, Parts<T> hub,
                          const Panels<T>& work) const {
  const Columns columns = split_.strip(strip);
  strips_.transform(panel, panel, columns.pitch, work);
  twiddle(columns, panel, work);
  for (int64_t number = 0, bands = split_.bands(); number < bands; ++number) {
    const Columns band = split_.band(number);
    transpose(panel + band.first * columns.pitch,
              hub + (split_.band_offset(number) + columns.first * band.pitch),
              {columns.count, band.count, band.pitch, 1, columns.pitch});
  }
}

template <typename T>
void SplitFft<T>::gather(int64_t strip, Parts<T> hub, Parts<T> panel, const Panels<T>& work) const {
  const Columns columns = split_.strip(strip);
  for (int64_t number = 0, bands = split_.bands(); number < bands; ++number) {
    const Columns band = split_.band(number);
    transpose(hub + (split_.band_offset(number) + columns.first * band.pitch),
              panel + band.first * columns.pitch,
              {band.count, columns.count, columns.pitch, 1, band.pitch});
  }
  twiddle(columns, panel, work);
  strips_.transform(panel, panel, columns.pitch, work);
}

template std::optional<Split> choose_split<float>(int64_t);
template std::optional<Split> choose_split<double>(int64_t);
template Split bluestein_split<float>(int64_t);
template Split bluestein_split<double>(int64_t);
template class SplitFft<float>;
template class SplitFft<double>;

}  // namespace cisoid::cpu
