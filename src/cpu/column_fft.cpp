#include "cpu/column_fft.hpp"

#include <algorithm>
#include <cmath>

namespace cisoid::cpu {
namespace {

using math::Complex;

// Their product is n, less its prime factors above largest_radix.
std::vector<int> radices(int64_t n) {
  std::vector<int> result;
  int twos = 0;
  for (; n % 2 == 0; n /= 2) ++twos;
  // Sixteen points spill from the registers, which pays only in the last pass: it has no twiddles.
  const int last = twos % 3 == 1 && twos > 1 ? 4 : twos % 3;
  result.assign((twos - last) / 3, 8);
  for (int prime = 3; prime <= largest_radix; prime += 2) {
    for (; n % prime == 0; n /= prime) result.push_back(prime);
  }
  if (last > 0) result.push_back(1 << last);
  return result;
}

}  // namespace

Complex<double> root_of_unity(int64_t k, int64_t n) {
  // Whole quarter turns come off in integers, which leaves at most an eighth of a turn.
  const int64_t quarters = (4 * k + n / 2) / n;
  const double angle = static_cast<double>(4 * k - quarters * n) / n * (math::pi / 2);
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  switch (quarters % 4) {
    case 0: return {cosine, -sine};
    case 1: return {-sine, -cosine};
    case 2: return {-cosine, sine};
    default: return {sine, cosine};
  }
}

Complex<double> chirp(int64_t k, int64_t n) {
  return root_of_unity(static_cast<int64_t>(static_cast<__int128_t>(k) * k % (2 * n)), 2 * n);
}

int64_t bluestein_length(int64_t n, int64_t multiple) {
  int64_t best = INT64_MAX;
  for (const int odd : {1, 3, 5, 9, 15, 25}) {
    int64_t length = odd * multiple;
    while (length < 2 * n - 1) length *= 2;
    best = std::min(best, length);
  }
  return best;
}

int64_t passes_length(int64_t n) {
  int64_t smooth = 1;
  for (const int radix : radices(n)) smooth *= radix;
  return smooth == n ? n : bluestein_length(n);
}

template <typename T>
ColumnFft<T>::ColumnFft(int64_t n) : n_(n), length_(passes_length(n)) {
  // A pass over `rest` points has radix + (groups - 1) * (radix - 1) roots, and these telescope.
  const std::vector<int> all = radices(length_);
  const int64_t entries = length_ + std::ssize(all) + (n_ == length_ ? 0 : n_ + length_);
  table_ = counted_block(entries * sizeof(Complex<T>));
  auto* next = table_.data<Complex<T>>();
  int64_t rest = length_;
  for (const int radix : all) {
    passes_.push_back({radix, next});
    for (int k = 0; k < radix; ++k) *next++ = rounded<T>(root_of_unity(k, radix));
    for (int64_t group = 1; group < rest / radix; ++group) {
      for (int k = 1; k < radix; ++k) *next++ = rounded<T>(root_of_unity(group * k, rest));
    }
    rest /= radix;
  }
  if (n_ == length_) return;
  chirp_ = next;
  filter_ = next + n_;
  make_bluestein_tables();
}

template <typename T>
void ColumnFft<T>::make_bluestein_tables() {
  const int64_t width = kernels_.lanes;
  const Panels<T> work = work_panels(length_ * width);
  const Parts<T> panel = work[1];
  std::fill_n(panel.re, length_ * width, 0);
  std::fill_n(panel.im, length_ * width, 0);
  for (int64_t k = 0; k < n_; ++k) {
    const Complex<double> z = chirp(k, n_);
    chirp_[k] = rounded<T>(z);
    for (const int64_t row : {k, (length_ - k) % length_}) {
      panel.re[row * width] = z.re / length_;
      panel.im[row * width] = -z.im / length_;
    }
  }
  run_passes(panel, panel, width, work);
  for (int64_t k = 0; k < length_; ++k) filter_[k] = {panel.re[k * width], panel.im[k * width]};
}

template <typename T>
void ColumnFft<T>::transform(Parts<T> from, Parts<T> to, int64_t width,
                             const Panels<T>& work) const {
  if (n_ == length_) return run_passes(from, to, width, work);
  const Parts<T> padded = work[1];
  kernels_.multiply({from, width}, {padded, width}, n_, width, {}, chirp_);
  std::fill(padded.re + n_ * width, padded.re + length_ * width, 0);
  std::fill(padded.im + n_ * width, padded.im + length_ * width, 0);
  run_passes(padded, padded, width, work);
  kernels_.multiply({padded, width}, {padded, width}, length_, width, {}, filter_);
  run_passes(padded.swapped(), padded.swapped(), width, work);
  kernels_.multiply({padded, width}, {to, width}, n_, width, {}, chirp_);
}

template <typename T>
void ColumnFft<T>::run_passes(Parts<T> from, Parts<T> to, int64_t width,
                              const Panels<T>& work) const {
  if (passes_.empty()) return kernels_.multiply({from, width}, {to, width}, 1, width, {}, nullptr);
  int64_t groups = length_;
  int64_t span = width;
  for (std::size_t k = 0; k < passes_.size(); ++k) {
    const auto [radix, roots] = passes_[k];
    groups /= radix;
    // Passes go to and fro between `to` and one work panel. The last one can work in place.
    const Parts<T> next = groups == 1 || k % 2 == 1 ? to : work[0];
    kernels_.pass(from, next, radix, groups, span, roots);
    from = next;
    span *= radix;
  }
}

template class ColumnFft<float>;
template class ColumnFft<double>;

}  // namespace cisoid::cpu
