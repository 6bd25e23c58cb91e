// Bluestein's method for one long row: a transform of any length as a convolution with a chirp.
#pragma once

#include <algorithm>

#include "cpu/split_fft.hpp"

namespace cisoid::cpu {

// A `loop(count, body)` calls body(worker, task) for each task, in parallel or not. A worker has
// `panels` and `work`, both of the split's panel_points.
template <typename T>
class ChirpFft {
 public:
  template <typename Loop>
  ChirpFft(int64_t n, const Split& split, const Loop& loop)
      : n_(n),
        split_(split),
        chirp_(1, row_points(n, split), true),
        filter_(1, split.hub_points(), true),
        fft_(split) {
    const int64_t length = split.height * split.width;
    const Parts<T> table = chirp_[0];
    loop(used_rows(), [&](auto& /*worker*/, int64_t row) {
      for (int64_t k = row * split.width; k < (row + 1) * split.width; ++k) {
        const math::Complex<double> z = k < n ? chirp(k, n) : math::Complex<double>{};
        table.re[k] = z.re;
        table.im[k] = z.im;
      }
    });
    loop(split.strips(), [&](auto& worker, int64_t number) {
      const Columns strip = split.strip(number);
      const Parts<T> panel = worker.panels[0];
      for (int64_t row = 0; row < split.height; ++row) {
        for (int64_t i = 0; i < strip.pitch; ++i) {
          const int64_t k = row * split.width + strip.first + i;
          const int64_t lag = std::min(k, length - k);
          panel.re[row * strip.pitch + i] = lag < n ? table.re[lag] / double(length) : 0;
          panel.im[row * strip.pitch + i] = lag < n ? -table.im[lag] / double(length) : 0;
        }
      }
      fft_.scatter(number, panel, filter_[0], worker.work);
    });
    loop(split.bands(), [&](auto& worker, int64_t number) {
      const Parts<T> band = filter_[0] + split.band_offset(number);
      fft_.transform_band(number, band, band, worker.work);
    });
  }

  // The room that a row needs.
  static int64_t row_points(int64_t n, const Split& split) { return round_up(n, split.width); }

  // Transforms a row in place.
  template <typename Loop>
  void transform(Parts<T> row, Parts<T> hub, const Loop& loop) const {
    const int64_t rows = used_rows();
    const int64_t width = split_.width;
    std::fill(row.re + n_, row.re + rows * width, 0);
    std::fill(row.im + n_, row.im + rows * width, 0);
    loop(split_.strips(), [&](auto& worker, int64_t number) {
      const auto [first, count, pitch] = split_.strip(number);
      const Parts<T> panel = worker.panels[0];
      kernels_.multiply({row + first, width}, {panel, pitch}, rows, pitch,
                        {chirp_[0] + first, width}, nullptr);
      std::fill(panel.re + rows * pitch, panel.re + split_.height * pitch, 0);
      std::fill(panel.im + rows * pitch, panel.im + split_.height * pitch, 0);
      fft_.scatter(number, panel, hub, worker.work);
    });
    loop(split_.bands(), [&](auto& worker, int64_t number) {
      const int64_t offset = split_.band_offset(number);
      const Parts<T> band = hub + offset;
      fft_.transform_band(number, band, band, worker.work);
      kernels_.multiply({band}, {band}, 1, width * split_.band(number).pitch, {filter_[0] + offset},
                        nullptr);
      fft_.transform_band(number, band.swapped(), band.swapped(), worker.work);
    });
    loop(split_.strips(), [&](auto& worker, int64_t number) {
      const auto [first, count, pitch] = split_.strip(number);
      const Parts<T> panel = worker.panels[0];
      fft_.gather(number, hub.swapped(), panel.swapped(), worker.work);
      kernels_.multiply({panel, pitch}, {row + first, width}, rows, pitch,
                        {chirp_[0] + first, width}, nullptr);
    });
  }

  [[nodiscard]] int64_t bytes() const { return chirp_.bytes() + filter_.bytes() + fft_.bytes(); }

 private:
  [[nodiscard]] int64_t used_rows() const { return ceil_div(n_, split_.width); }

  SignalKernels<T> kernels_ = signal_kernels<T>();
  int64_t n_;
  Split split_;
  Panels<T> chirp_;
  Panels<T> filter_;  // The spectrum of the conjugate chirp, laid out as a hub.
  SplitFft<T> fft_;
};

}  // namespace cisoid::cpu
