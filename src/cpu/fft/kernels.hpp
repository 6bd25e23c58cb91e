// The innermost loops of the transforms.
//
// Most work on a `column`: one vector of points from each of n rows, so that each lane holds a
// transform of its own. Between passes a column is `packed`: each point is a vector of real parts
// and then one of imaginary parts, and the next point follows at once. Only the forward transform
// exists. Conjugating both its ends gives the inverse.
#pragma once

#include <cstdint>

#include "cpu/fft/lookahead.hpp"
#include "cpu/parts.hpp"
#include "math/numbers.hpp"

namespace cisoid::cpu {

// Complex points that a kernel reads or writes, at any alignment.
template <typename T>
struct Points {
  T* re = nullptr;
  T* im = nullptr;    // Null if the points are interleaved, or real.
  int64_t pitch = 0;  // From row to row, in points.
  bool is_interleaved = false;
  // They multiply the parts that are written. In reading, only the second one does.
  T re_factor = 1;
  T im_factor = 1;
  // Whether writes bypass the cache. Each vector must then be aligned.
  bool is_streamed = false;

  static Points deinterleaved(Parts<T> parts, int64_t pitch = 0) {
    return {parts.re, parts.im, pitch};
  }
  static Points interleaved(T* numbers, int64_t pitch = 0) {
    return {numbers, nullptr, pitch, true};
  }
  static Points real(T* numbers, int64_t pitch = 0) { return {numbers, nullptr, pitch}; }

  Points operator+(int64_t points) const {
    Points moved = *this;
    moved.re += is_interleaved ? 2 * points : points;
    if (im != nullptr) moved.im += points;
    return moved;
  }
  [[nodiscard]] Points with_pitch(int64_t points) const {
    return {re, im, points, is_interleaved, re_factor, im_factor, is_streamed};
  }
  [[nodiscard]] Points scaled(T factor) const {
    return {re, im, pitch, is_interleaved, re_factor * factor, im_factor * factor, is_streamed};
  }
  [[nodiscard]] Points conjugated(bool conjugate = true) const {
    return {re,         im, pitch, is_interleaved, re_factor, conjugate ? -im_factor : im_factor,
            is_streamed};
  }
  [[nodiscard]] Points unscaled() const { return {re, im, pitch, is_interleaved}; }
};

// A larger prime factor is cheaper by Bluestein's method.
inline constexpr int largest_radix = 127;
inline constexpr int most_head_rows = 10;

// One pass of a transform by decimation in frequency. Its column is `blocks` transforms in a row,
// and each of those is `groups` interleaved butterflies.
template <typename T>
struct Pass {
  int radix;
  int64_t blocks;
  int64_t groups;
  const math::Complex<T>* roots;     // Of the radix's odd part.
  const math::Complex<T>* twiddles;  // radix - 1 for each group.
  const std::int32_t* order;         // Last pass: the block whose first bin is each row.
};

// The passes of one radix. Each pair is for deinterleaved points and for interleaved ones. Each
// butterfly fetches the next lines_fetched lines from `ahead` into the cache.
constexpr int lines_fetched(int radix) { return (radix + 1) / 2; }
template <typename T>
struct PassKernels {
  void (*first[2])(const Pass<T>& pass, const Points<T>& from, T* packed, Lines ahead);
  void (*middle)(const Pass<T>& pass, T* packed, Lines ahead);
  void (*last[2])(const Pass<T>& pass, const T* packed, const Points<T>& to, Lines ahead);
};

// exp(-2 pi i r c / n) for the square of a matrix whose corner is (r0, c0), as the product of three
// factors. With r = r0 + j and c = c0 + lane, their exponents are r0 c0, r0 lane and j c.
template <typename T>
struct SquareTwiddles {
  int64_t first_column;
  const math::Complex<double>* roots;  // The first 2^fine_bits of n, then every 2^fine_bits-th.
  int fine_bits;
  const T* by_square;  // Packed.
  const T* by_row;     // Packed.
};

// Rows of contiguous numbers, and the factor of those that are written.
template <typename T>
struct Rows {
  const T* from;
  T* to;
  int64_t count;
  int64_t from_pitch;
  int64_t to_pitch;
  T scale;
};

// Transforms interleaved rows in one step, with no scratch. `twiddles` is as for `head` at this
// many lanes, and `roots` are those of the odd part of its width.
template <typename T>
struct ShortKernel {
  int lanes = 0;
  void (*transform)(const Points<T>& from, const Points<T>& to, int64_t rows,
                    const math::Complex<T>* roots, const T* twiddles) = nullptr;
  // Quicker for many rows, with one in each of FftKernels' lanes. Null for the longer lengths.
  decltype(transform) across = nullptr;
};

// Where a count is no multiple of the lanes, the last vector overlaps the one before it. So a count
// is at least the lanes, and only such a multiple may be worked on in place.
template <typename T>
struct FftKernels {
  int lanes;
  // 1 to 10, 16 (for a last pass alone), or an odd number up to largest_radix.
  PassKernels<T> (*passes)(int radix);
  // Starts one row's transform. Seen as `lanes` rows of `width`, it gets a butterfly down each
  // column and a twiddle for each point, and is transposed into one packed column. It fetches a
  // line for each point of that.
  void (*head)(const Points<T>& from, int64_t width, const T* twiddles, T* packed, Lines ahead);
  // The same for a number of rows that is no multiple of the lanes, from half of them to
  // most_head_rows, given the roots of its odd part. Each vector of rows makes a packed column.
  // Where they fill no vector, `squeeze` writes out the lanes in use of each packed point.
  void (*uneven_head)(int rows, const Points<T>& from, int64_t width, const math::Complex<T>* roots,
                      const T* twiddles, T* packed);
  void (*squeeze)(const T* packed, int64_t points, int used, const Points<T>& to);
  // Transposes each square of a packed column into a packed band of its own, `band_step` numbers
  // after the one before, or back from there. Twiddles may be null.
  void (*turn)(T* column, int64_t rows, T* band, int64_t band_step,
               const SquareTwiddles<T>* twiddles, bool back);
  // to = from * factors * row_factors[row], where either factor may be null. Alone among the
  // kernels, it takes real points.
  void (*multiply)(const Points<T>& from, const Points<T>& to, int64_t rows, int64_t count,
                   const Points<T>* factors, Parts<T> row_factors);
  // From the transform of `half` pairs of real samples to twice the samples' own bins, 0 to half.
  // `back` takes conjugate bins to the pairs' conjugate transform, with one point to spare.
  // Twiddle k is -i exp(-pi i k / half). The first works along a row, and the second down a
  // column, where it may work in place.
  void (*untangle_row)(const Points<T>& from, const Points<T>& to, int64_t half, Parts<T> twiddles,
                       bool back);
  void (*untangle_column)(const Points<T>& from, const Points<T>& to, int64_t half,
                          Parts<T> twiddles, bool back);
  bool untangles_interleaved;  // Whether a row is quickest with both its ends interleaved.
  // Completes the n bins of a row of real samples from those up to n / 2.
  void (*mirror_row)(const Points<T>& bins, int64_t n);
  // The real part of each of those n bins times its weight, from the ones up to n / 2. n is even,
  // and at least twice max_lanes.
  void (*real_products)(Parts<T> bins, Parts<T> weights, int64_t n, const Points<T>& to);
  // Number i of each of `lanes` rows goes to the vector at i * step, or comes back from there.
  void (*transpose_rows[2])(T* rows, int64_t pitch, int64_t count, T* vectors, int64_t step);
  // Copies the even numbers, and then the odd ones backwards and times a factor.
  void (*fold)(const T* from, int64_t count, T odd_factor, T* to);
  // Orders the thread's streamed writes before its later ones.
  void (*end_streaming)();
  // Null for most lengths.
  ShortKernel<T> (*short_kernel)(int64_t n);
  // Multiplies each row by a real matrix, which holds each input's vectors of outputs together.
  // The second is for a row of real samples. Its matrix has only the rows up to inputs / 2, whose
  // even outputs take a sample plus its mirror image, and whose odd ones take it minus that.
  void (*dense[2])(const Rows<T>& rows, const T* matrix, int inputs, int outputs);
};

template <typename T>
const FftKernels<T>& fft_kernels();
template <>
const FftKernels<float>& fft_kernels();
template <>
const FftKernels<double>& fft_kernels();

}  // namespace cisoid::cpu
