// The kernels of fft/kernels.hpp, compiled for each vector set.
#include <algorithm>
#include <array>

#include "cpu/fft/kernels.hpp"
#include "cpu/kernels/targets.hpp"
#include "cpu/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/fft.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/kernels/points.inl"
// The passes are made of points.
#include "cpu/kernels/passes.inl"

// One square of a head, from column `first` on. It takes a twiddle for each row but the first.
template <typename D, bool Interleaved>
HWY_INLINE void head_square(const Port<D, Interleaved>& from, int64_t first, int64_t width,
                            const hn::TFromD<D>* twiddles, PointOf<D>* x) {
  CISOID_UNROLL
  for (int j = 0; j < lanes_of<D>; ++j) x[j] = from.load(first + j * width);
  power_of_two_butterfly<lanes_of<D>, false>(x);
  CISOID_UNROLL
  for (int k = 1; k < lanes_of<D>; ++k) {
    x[k] = twiddled<false>(x[k], load_packed(twiddles, k - 1, D()));
  }
  transpose(x);
}

template <typename D>
constexpr int square_twiddles = (lanes_of<D> - 1) * 2 * lanes_of<D>;

template <bool Interleaved, typename T>
HWY_NOINLINE void head_from(const Points<T>& from, int64_t width, const T* twiddles, T* packed) {
  const Port<Tag<T>, Interleaved> port(from);
  for (int64_t next = 0; next < width; next += lanes<T>, twiddles += square_twiddles<Tag<T>>) {
    const int64_t first = std::min(next, width - lanes<T>);
    Point<T> x[lanes<T>];
    head_square(port, first, width, twiddles, x);
    CISOID_UNROLL
    for (int k = 0; k < lanes<T>; ++k) store_packed(x[k], packed, first + k);
  }
}

template <typename T>
void head(const Points<T>& from, int64_t width, const T* twiddles, T* packed) {
  (from.is_interleaved ? head_from<true, T> : head_from<false, T>)(from, width, twiddles, packed);
}

template <int Rows, typename T>
void low_head_of(const Points<T>& from, int64_t width, const Complex<T>* roots, const T* twiddles,
                 T* packed) {
  if constexpr (Rows < lanes<T> && 2 * Rows >= lanes<T>) {
    const AnyPort<T> port(from);
    for (int64_t next = 0; next < width; next += lanes<T>, twiddles += (Rows - 1) * 2 * lanes<T>) {
      const int64_t first = std::min(next, width - lanes<T>);
      Point<T> x[lanes<T>];
      CISOID_UNROLL
      for (int j = 0; j < Rows; ++j) x[j] = port.load(first + j * width);
      butterfly<Rows>(x, roots);
      CISOID_UNROLL
      for (int k = 1; k < lanes<T>; ++k) {
        x[k] = k < Rows ? twiddled<false>(x[k], load_packed(twiddles, k - 1)) : x[0];
      }
      transpose(x);
      CISOID_UNROLL
      for (int k = 0; k < lanes<T>; ++k) store_packed(x[k], packed, first + k);
    }
  }
}

template <typename T>
void low_head(int rows, const Points<T>& from, int64_t width, const Complex<T>* roots,
              const T* twiddles, T* packed) {
  switch (rows) {
    case 2: return low_head_of<2>(from, width, roots, twiddles, packed);
    case 3: return low_head_of<3>(from, width, roots, twiddles, packed);
    case 4: return low_head_of<4>(from, width, roots, twiddles, packed);
    case 5: return low_head_of<5>(from, width, roots, twiddles, packed);
    case 6: return low_head_of<6>(from, width, roots, twiddles, packed);
    default: return low_head_of<7>(from, width, roots, twiddles, packed);
  }
}

// Each vector's spare lanes are overwritten by the next. At least half are used, so only the last
// vector would stick out.
template <typename T>
void squeeze(const T* packed, int64_t points, int used, const Points<T>& to) {
  const AnyPort<T> port(to);
  for (int64_t k = 0; k + 1 < points; ++k) port.store(load_packed(packed, k), k * used);
  const T* const last = packed + (points - 1) * 2 * lanes<T>;
  const Points<T> end = to + (points - 1) * used;
  T* const im = end.is_interleaved ? end.re + 1 : end.im;
  const int step = end.is_interleaved ? 2 : 1;
  for (int lane = 0; lane < used; ++lane) {
    end.re[lane * step] = last[lane] * end.re_factor;
    im[lane * step] = last[lanes<T> + lane] * end.im_factor;
  }
}

template <typename D, int Width>
void short_rows(const Points<hn::TFromD<D>>& source, const Points<hn::TFromD<D>>& sink,
                int64_t rows, const Complex<hn::TFromD<D>>* roots, const hn::TFromD<D>* twiddles) {
  Port<D, true> from(source);
  Port<D, true> to(sink);
  for (; rows > 0; --rows) {
    PointOf<D> x[Width];
    CISOID_UNROLL
    for (int next = 0; next < Width; next += lanes_of<D>) {
      const int first = std::min(next, Width - lanes_of<D>);
      head_square(from, first, Width, twiddles + next / lanes_of<D> * square_twiddles<D>,
                  x + first);
    }
    butterfly<Width>(x, roots);
    CISOID_UNROLL
    for (int k = 0; k < Width; ++k) to.store(x[k], k * lanes_of<D>);
    from.re += 2 * source.pitch;
    to.re += 2 * sink.pitch;
  }
}

template <typename T>
ShortKernel<T> short_kernel([[maybe_unused]] int64_t n) {
  if constexpr (lanes<T> >= 4) {
    using Four = hn::CappedTag<T, 4>;
    if (n == 16 * lanes<T>) return {lanes<T>, short_rows<Tag<T>, 16>};
    if (n == 8 * lanes<T>) return {lanes<T>, short_rows<Tag<T>, 8>};
    switch (n) {
      case 16: return {4, short_rows<Four, 4>};
      case 20: return {4, short_rows<Four, 5>};
      case 24: return {4, short_rows<Four, 6>};
      case 28: return {4, short_rows<Four, 7>};
      case 32: return {4, short_rows<Four, 8>};
      case 40: return {4, short_rows<Four, 10>};
      default: break;
    }
  }
  return {};
}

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
  const AnyPort<T> in(from);
  const AnyPort<T> out(to);
  const Points<T> by = factors != nullptr ? *factors : Points<T>{};
  const Port<Tag<T>, false> factor(by);
  const int64_t from_pitch = from.pitch;
  const int64_t to_pitch = to.pitch;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t next = 0; next < count; next += lanes<T>) {
      const int64_t i = std::min(next, count - lanes<T>);
      Point<T> z = in.load(row * from_pitch + i);
      if (factors != nullptr) z = twiddled<false>(z, factor.load(row * by.pitch + i));
      if (row_factors.re != nullptr) {
        z = twiddled<false>(z, broadcast(Complex<T>{row_factors.re[row], row_factors.im[row]}));
      }
      out.store(z, row * to_pitch + i);
    }
  }
}

// Points k and half - k. `ends` marks the lanes where k is 0: there the pairs' transform wraps
// round, and the samples' bins are real.
template <typename T>
HWY_INLINE void mend_ends(Point<T>& a, Point<T>& b, hn::Mask<Tag<T>> ends, bool back) {
  if (back) {
    a.im = hn::IfThenZeroElse(ends, a.im);
    b.im = hn::IfThenZeroElse(ends, b.im);
  } else {
    b = {hn::IfThenElse(ends, a.re, b.re), hn::IfThenElse(ends, a.im, b.im)};
  }
}

template <typename P>
HWY_INLINE void untangle(P& a, P& b, const P& twiddle) {
  const P even = {a.re + b.re, a.im - b.im};
  const P odd = twiddled<false>(P{a.re - b.re, a.im + b.im}, twiddle);
  a = point_sum(even, odd);
  b = {even.re - odd.re, odd.im - even.im};
}

template <bool FromInterleaved, bool ToInterleaved, typename T>
HWY_NOINLINE void untangle_row_as(const Points<T>& from, const Points<T>& to, int64_t half,
                                  Parts<T> twiddles, bool back) {
  const Tag<T> d;
  const Port<Tag<T>, FromInterleaved> in(from);
  const Port<Tag<T>, ToInterleaved> out(to);
  for (int64_t k = 0; 2 * k <= half; k += lanes<T>) {
    const int64_t mirror = half - k - (lanes<T> - 1);
    Point<T> a = in.load(k);
    Point<T> b = in.load(mirror);
    b = {hn::Reverse(d, b.re), hn::Reverse(d, b.im)};
    if (k == 0) mend_ends<T>(a, b, hn::FirstN(d, 1), back);
    untangle(a, b, {hn::LoadU(d, twiddles.re + k), hn::LoadU(d, twiddles.im + k)});
    out.store({hn::Reverse(d, b.re), hn::Reverse(d, b.im)}, mirror);
    out.store(a, k);
  }
}

template <typename T>
void untangle_row(const Points<T>& from, const Points<T>& to, int64_t half, Parts<T> twiddles,
                  bool back) {
  static constexpr decltype(&untangle_row<T>) forms[2][2] = {
      {untangle_row_as<false, false, T>, untangle_row_as<false, true, T>},
      {untangle_row_as<true, false, T>, untangle_row_as<true, true, T>}};
  forms[from.is_interleaved][to.is_interleaved](from, to, half, twiddles, back);
}

template <typename T>
void untangle_column(const Points<T>& from, const Points<T>& to, int64_t half, Parts<T> twiddles,
                     bool back) {
  const Port<Tag<T>, false> in(from);
  const Port<Tag<T>, false> out(to);
  const int64_t from_pitch = from.pitch;
  const int64_t to_pitch = to.pitch;
  for (int64_t k = 0; 2 * k <= half; ++k) {
    Point<T> a = in.load(k * from_pitch);
    Point<T> b = in.load((half - k) * from_pitch);
    if (k == 0) mend_ends<T>(a, b, hn::FirstN(Tag<T>(), lanes<T>), back);
    untangle(a, b, broadcast(Complex<T>{twiddles.re[k], twiddles.im[k]}));
    out.store(b, (half - k) * to_pitch);
    out.store(a, k * to_pitch);
  }
}

// A product with a matrix shuffles nothing, so it gains from the widest vectors that its shortest
// result fills.
template <typename T>
using DenseTag = hn::CappedTag<T, 8>;
template <typename T>
constexpr int dense_lanes = lanes_of<DenseTag<T>>;

// `Vectors` of outputs from `first` on.
template <bool Folded, int Vectors, typename T>
HWY_INLINE void dense_vectors(const T* x, T* y, const T* matrix, int inputs, int outputs, int first,
                              T scale) {
  const DenseTag<T> d;
  const int64_t pitch = (outputs + dense_lanes<T> - 1) & -dense_lanes<T>;
  const auto signs = hn::OddEven(hn::Set(d, -1), hn::Set(d, 1));
  hn::Vec<DenseTag<T>> sums[Vectors];
  matrix += first;
  CISOID_UNROLL
  for (int v = 0; v < Vectors; ++v)
    sums[v] = hn::Set(d, *x) * hn::Load(d, matrix + v * dense_lanes<T>);
  for (int j = 1; j < (Folded ? inputs / 2 + 1 : inputs); ++j) {
    auto input = hn::Set(d, x[j]);
    if constexpr (Folded) input = hn::MulAdd(hn::Set(d, x[inputs - j]), signs, input);
    matrix += pitch;
    CISOID_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      sums[v] = hn::MulAdd(input, hn::Load(d, matrix + v * dense_lanes<T>), sums[v]);
    }
  }
  CISOID_UNROLL
  for (int v = 0; v < Vectors; ++v) {
    hn::StoreU(sums[v] * hn::Set(d, scale), d,
               y + std::min(first + v * dense_lanes<T>, outputs - dense_lanes<T>));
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
  constexpr int most = static_cast<int>(by_vectors.size()) * dense_lanes<T>;
  const auto last = by_vectors[static_cast<unsigned>(outputs - 1) % most / dense_lanes<T>];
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
constexpr FftKernels<T> kernels_of = {
    lanes<T>,           passes<T>,       head<T>,        low_head<T>,
    squeeze<T>,         turn<T>,         multiply<T>,    untangle_row<T>,
    untangle_column<T>, short_kernel<T>, dense_lanes<T>, {dense<false, T>, dense<true, T>}};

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
