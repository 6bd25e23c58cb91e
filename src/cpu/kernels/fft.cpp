// The kernels of fft/kernels.hpp, compiled for each vector set.
#include <algorithm>
#include <array>
#include <utility>

#include "cpu/fft/kernels.hpp"
#include "cpu/fft/roots.hpp"
#include "cpu/kernels/targets.hpp"
#include "cpu/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/fft.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/kernels/blocks.inl"
#include "cpu/kernels/points.inl"
// These are made of points.
#include "cpu/kernels/heads.inl"
#include "cpu/kernels/passes.inl"
#include "cpu/kernels/rearranging.inl"
#include "cpu/kernels/short_rows.inl"
#include "cpu/kernels/untangling.inl"

template <bool Back, bool Twiddle, typename T>
HWY_NOINLINE void turn_squares(T* column, int64_t rows, T* band, int64_t band_step,
                               SquareTwiddles<T> twiddles) {
  const int64_t fine = int64_t{1} << twiddles.fine_bits;
  for (int64_t square = 0; square * lanes<T> < rows; ++square, band += band_step) {
    const int64_t first = std::min(square * lanes<T>, rows - lanes<T>);
    if constexpr (Twiddle) {
      // A long row's bands lie far apart, and outside the cache.
      constexpr int64_t squares_ahead = 4;
      prefetch(band + squares_ahead * band_step, lanes<T> * sizeof(Point<T>));
    }
    Point<T> x[lanes<T>];
    CISOID_UNROLL
    for (int j = 0; j < lanes<T>; ++j) {
      x[j] = Back ? load_packed(band, j) : load_packed(column, first + j);
    }
    if constexpr (Back) transpose(x);
    if constexpr (Twiddle) {
      const int64_t k = first * twiddles.first_column;
      const auto corner = math::cast<Complex<T>>(twiddles.roots[k & (fine - 1)] *
                                                 twiddles.roots[fine + (k >> twiddles.fine_bits)]);
      const Point<T> top =
          twiddled<false>(load_packed(twiddles.by_square, square), broadcast(corner));
      x[0] = twiddled<false>(x[0], top);
      CISOID_UNROLL
      for (int j = 1; j < lanes<T>; ++j) {
        x[j] = twiddled<false>(x[j], twiddled<false>(top, load_packed(twiddles.by_row, j)));
      }
    }
    if constexpr (!Back) transpose(x);
    CISOID_UNROLL
    for (int j = 0; j < lanes<T>; ++j) {
      store_packed(x[j], Back ? column : band, Back ? first + j : j);
    }
  }
}

template <typename T>
void turn(T* column, int64_t rows, T* band, int64_t band_step, const SquareTwiddles<T>* twiddles,
          bool back) {
  if (twiddles == nullptr) {
    (back ? turn_squares<true, false, T> : turn_squares<false, false, T>)(column, rows, band,
                                                                          band_step, {});
  } else {
    (back ? turn_squares<true, true, T> : turn_squares<false, true, T>)(column, rows, band,
                                                                        band_step, *twiddles);
  }
}

template <typename T>
void multiply(const Points<T>& from, const Points<T>& to, int64_t rows, int64_t count,
              const Points<T>* factors, Parts<T> row_factors) {
  const Points<T> by = factors != nullptr ? *factors : Points<T>{};
  const Port<Tag<T>, false> factor(by);
  const int64_t from_pitch = from.pitch;
  const int64_t to_pitch = to.pitch;
  with_any_port(from, [&](const auto& in) CISOID_LAMBDA {
    with_any_port(to, [&](const auto& out) CISOID_LAMBDA {
      for (int64_t row = 0; row < rows; ++row) {
        const auto step = [&](int64_t i) CISOID_LAMBDA {
          Point<T> z = in.load(row * from_pitch + i);
          if (factors != nullptr) z = twiddled<false>(z, factor.load(row * by.pitch + i));
          if (row_factors.re != nullptr) {
            z = twiddled<false>(z, broadcast(Complex<T>{row_factors.re[row], row_factors.im[row]}));
          }
          out.store(z, row * to_pitch + i);
        };
        for (int64_t i = 0; i < count - lanes<T>; i += lanes<T>) step(i);
        step(count - lanes<T>);
      }
    });
  });
}

// `Vectors` of outputs from `first` on.
template <bool Folded, int Vectors, typename T>
HWY_INLINE void dense_vectors(const T* x, T* y, const T* matrix, int inputs, int outputs, int first,
                              T scale) {
  const Tag<T> d;
  const int64_t pitch = (outputs + lanes<T> - 1) & -lanes<T>;
  const auto signs = hn::OddEven(hn::Set(d, -1), hn::Set(d, 1));
  hn::Vec<Tag<T>> sums[Vectors];
  matrix += first;
  CISOID_UNROLL
  for (int v = 0; v < Vectors; ++v) sums[v] = hn::Set(d, *x) * hn::Load(d, matrix + v * lanes<T>);
  for (int j = 1; j < (Folded ? inputs / 2 + 1 : inputs); ++j) {
    auto input = hn::Set(d, x[j]);
    if constexpr (Folded) input = hn::MulAdd(hn::Set(d, x[inputs - j]), signs, input);
    matrix += pitch;
    CISOID_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      sums[v] = hn::MulAdd(input, hn::Load(d, matrix + v * lanes<T>), sums[v]);
    }
  }
  CISOID_UNROLL
  for (int v = 0; v < Vectors; ++v) {
    hn::StoreU(sums[v] * hn::Set(d, scale), d,
               y + std::min(first + v * lanes<T>, outputs - lanes<T>));
  }
}

template <bool Folded, int Vectors, typename T>
void dense_rows(const Rows<T>& rows, const T* matrix, int inputs, int outputs, int first) {
  for (int64_t row = 0; row < rows.count; ++row) {
    dense_vectors<Folded, Vectors>(rows.from + row * rows.from_pitch, rows.to + row * rows.to_pitch,
                                   matrix, inputs, outputs, first, rows.scale);
  }
}

template <bool Folded, typename T>
void dense(const Rows<T>& rows, const T* matrix, int inputs, int outputs) {
  static constexpr std::array by_vectors = {dense_rows<Folded, 1, T>, dense_rows<Folded, 2, T>,
                                            dense_rows<Folded, 3, T>, dense_rows<Folded, 4, T>,
                                            dense_rows<Folded, 5, T>, dense_rows<Folded, 6, T>,
                                            dense_rows<Folded, 7, T>, dense_rows<Folded, 8, T>,
                                            dense_rows<Folded, 9, T>, dense_rows<Folded, 10, T>};
  constexpr int most = static_cast<int>(by_vectors.size()) * lanes<T>;
  const auto last = by_vectors[static_cast<unsigned>(outputs - 1) % most / lanes<T>];
  if (outputs <= most) return last(rows, matrix, inputs, outputs, 0);
  Rows<T> one = rows;
  one.count = 1;
  for (int64_t row = 0; row < rows.count; ++row) {
    int first = 0;
    for (; first + most < outputs; first += most) {
      by_vectors.back()(one, matrix, inputs, outputs, first);
    }
    last(one, matrix, inputs, outputs, first);
    one.from += rows.from_pitch;
    one.to += rows.to_pitch;
  }
}

template <typename T>
constexpr FftKernels<T> kernels_of = {lanes<T>,
                                      passes<T>,
                                      head<T>,
                                      uneven_head<T>,
                                      squeeze<T>,
                                      turn<T>,
                                      multiply<T>,
                                      untangle_row<T>,
                                      untangle_column<T>,
                                      untangles_interleaved<T>,
                                      mirror_row<T>,
                                      real_products<T>,
                                      {transpose_rows<false, T>, transpose_rows<true, T>},
                                      fold<T>,
                                      end_streaming,
                                      short_kernel<T>,
                                      {dense<false, T>, dense<true, T>}};

const FftKernels<float>* single_fft() { return &kernels_of<float>; }
const FftKernels<double>* double_fft() { return &kernels_of<double>; }

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(single_fft);
HWY_EXPORT(double_fft);

template <>
const FftKernels<float>& fft_kernels() {
  return *HWY_DYNAMIC_DISPATCH(single_fft)();
}

template <>
const FftKernels<double>& fft_kernels() {
  return *HWY_DYNAMIC_DISPATCH(double_fft)();
}

}  // namespace cisoid::cpu
#endif
