// Bluestein's method for one long row: a transform of any length as a convolution with a chirp.
#pragma once

#include <algorithm>

#include "cpu/fft/split_fft.hpp"
#include "cpu/fft/strips.hpp"

namespace cisoid::cpu {

// A `loop(count, body)` calls body(worker, task) for each task, in parallel or not. A worker has
// one of `staging`, of staging_points, and `work()` for the split's transform.
template <typename T>
class ChirpFft {
 public:
  static Strips strips_of(const Split& split) {
    return {split.width, split.height, fft_kernels<T>().lanes, sizeof(T)};
  }
  static int64_t staging_points(const Split& split) {
    return std::max(split.height * strips_of(split).widest(), split.width * fft_kernels<T>().lanes);
  }
  // The room that a row needs.
  static int64_t row_points(int64_t n, const Split& split) { return round_up(n, split.width); }

  template <typename Loop>
  ChirpFft(int64_t n, std::shared_ptr<const SplitFft<T>> fft, const Loop& loop)
      : n_(n),
        fft_(std::move(fft)),
        split_(fft_->split()),
        strips_(strips_of(split_)),
        chirp_(1, row_points(n, split_), true),
        filter_(counted_block(SplitFft<T>::hub_numbers(split_) * sizeof(T))) {
    const int64_t length = split_.height * split_.width;
    const Parts<T> table = chirp_[0];
    const Chirp chirp(n);
    loop(used_rows(), [&](auto& /*worker*/, int64_t row) {
      for (int64_t k = row * split_.width; k < (row + 1) * split_.width; ++k) {
        const math::Complex<double> z = k < n ? chirp(k) : math::Complex<double>{};
        table.re[k] = z.re;
        table.im[k] = z.im;
      }
    });
    loop(strips_.count(), [&](auto& worker, int64_t number) {
      const Strip strip = strips_[number];
      const Parts<T> staged = worker.staging[0];
      for (int64_t row = 0; row < split_.height; ++row) {
        for (int64_t i = 0; i < strip.count; ++i) {
          const int64_t k = row * split_.width + strip.first + i;
          const int64_t lag = std::min(k, length - k);
          staged.re[row * strip.count + i] = lag < n ? table.re[lag] / double(length) : 0;
          staged.im[row * strip.count + i] = lag < n ? -table.im[lag] / double(length) : 0;
        }
      }
      scatter(strip, staged, filter_.data<T>(), worker.work());
    });
    loop(bands(), [&](auto& worker, int64_t band) {
      T* const hub = filter_.data<T>();
      const Points<T> bins = Points<T>::deinterleaved(worker.staging[0], kernels_->lanes);
      fft_->from_band(band, hub, bins, false, worker.work());
      kernels_->multiply(bins, fft_->band(band, hub), split_.width, kernels_->lanes, nullptr, {});
    });
  }

  // Transforms a row in place.
  template <typename Loop>
  void transform(Parts<T> numbers, bool inverse, T* hub, const Loop& loop) const {
    const int64_t rows = used_rows();
    const int64_t width = split_.width;
    std::fill(numbers.re + n_, numbers.re + rows * width, 0);
    std::fill(numbers.im + n_, numbers.im + rows * width, 0);
    const Points<T> row = Points<T>::deinterleaved(numbers, width).conjugated(inverse);
    const auto chirp_from = [&](int64_t first) {
      return Points<T>::deinterleaved(chirp_[0] + first, width);
    };
    loop(strips_.count(), [&](auto& worker, int64_t number) {
      const Strip strip = strips_[number];
      const Parts<T> staged = worker.staging[0];
      const Points<T> chirp = chirp_from(strip.first);
      kernels_->multiply(row + strip.first, Points<T>::deinterleaved(staged, strip.count), rows,
                         strip.count, &chirp, {});
      std::fill(staged.re + rows * strip.count, staged.re + split_.height * strip.count, 0);
      std::fill(staged.im + rows * strip.count, staged.im + split_.height * strip.count, 0);
      scatter(strip, staged, hub, worker.work());
    });
    loop(bands(), [&](auto& worker, int64_t band) {
      const int64_t lanes = kernels_->lanes;
      const Points<T> bins = Points<T>::deinterleaved(worker.staging[0], lanes);
      const Points<T> filter = fft_->band(band, filter_.data<T>());
      fft_->from_band(band, hub, bins, false, worker.work());
      kernels_->multiply(bins, bins, width, lanes, &filter, {});
      fft_->to_band(band, bins, true, hub, worker.work());
    });
    loop(strips_.count(), [&](auto& worker, int64_t number) {
      const Strip strip = strips_[number];
      const Points<T> staged = Points<T>::deinterleaved(worker.staging[0], strip.count);
      strips_.for_each_vector(strip, [&](int64_t vector, int64_t column) {
        fft_->gather(vector, hub, staged + column, true, worker.work());
      });
      const Points<T> chirp = chirp_from(strip.first);
      kernels_->multiply(staged, row + strip.first, rows, strip.count, &chirp, {});
    });
  }

  [[nodiscard]] int64_t bytes() const { return chirp_.bytes() + filter_.bytes() + fft_->bytes(); }

 private:
  [[nodiscard]] int64_t used_rows() const { return ceil_div(n_, split_.width); }
  [[nodiscard]] int64_t bands() const { return ceil_div(split_.height, kernels_->lanes); }

  void scatter(const Strip& strip, Parts<T> staged, T* hub, Work<T> work) const {
    strips_.for_each_vector(strip, [&](int64_t vector, int64_t column) {
      fft_->scatter(vector, Points<T>::deinterleaved(staged + column, strip.count), false, hub,
                    work);
    });
  }

  const FftKernels<T>* kernels_ = &fft_kernels<T>();
  int64_t n_;
  std::shared_ptr<const SplitFft<T>> fft_;
  Split split_;
  Strips strips_;
  ComplexArrays<T> chirp_;
  Block filter_;  // The spectrum of the conjugate chirp, laid out as a hub.
};

}  // namespace cisoid::cpu
