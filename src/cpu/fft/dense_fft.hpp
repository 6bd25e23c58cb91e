// A very short row's transform as a product with its matrix, which fills the vectors at any length.
#pragma once

#include "cpu/fft/kernels.hpp"
#include "cpu/fft/roots.hpp"

namespace cisoid::cpu {

// From interleaved or real points to interleaved ones. The result has more numbers than the lanes.
template <typename T>
class DenseFft {
 public:
  // How many products of vectors a row takes.
  static int64_t products(int64_t n, bool is_real) {
    return (is_real ? n / 2 + 1 : 2 * n) * ceil_div(outputs(n, is_real), fft_kernels<T>().lanes);
  }

  // A real transform is forward.
  DenseFft(int n, bool is_real, bool inverse)
      : inputs_(is_real ? n : 2 * n),
        outputs_(outputs(n, is_real)),
        is_folded_(is_real && kernels_->lanes > 1) {
    const int64_t lanes = kernels_->lanes;
    const int64_t pitch = round_up(outputs_, lanes);
    const int rows = is_folded_ ? n / 2 + 1 : inputs_;
    matrix_ = counted_block(rows * pitch * sizeof(T));
    for (int input = 0; input < rows; ++input) {
      for (int64_t column = 0; column < pitch; ++column) {
        const int64_t output = vector_start(column / lanes, outputs_, lanes) + column % lanes;
        math::Complex<double> z =
            root_of_unity((is_real ? input : input / 2) * (output / 2) % n, n);
        if (is_folded_ && 2 * input == n) z.re /= 2;  // It is its own mirror image.
        if (inverse) z.im = -z.im;
        if (!is_real && input % 2 == 1) z = {-z.im, z.re};
        matrix_.data<T>()[input * pitch + column] = output % 2 == 0 ? z.re : z.im;
      }
    }
  }

  void transform(const Rows<T>& rows) const {
    kernels_->dense[is_folded_](rows, matrix_.data<T>(), inputs_, outputs_);
  }
  [[nodiscard]] int64_t bytes() const { return matrix_.bytes(); }

 private:
  static int64_t outputs(int64_t n, bool is_real) { return 2 * (is_real ? n / 2 + 1 : n); }

  const FftKernels<T>* kernels_ = &fft_kernels<T>();
  int inputs_;
  int outputs_;
  bool is_folded_;
  Block matrix_;
};

}  // namespace cisoid::cpu
