// Matrix products, compiled for each vector set.
#include "cpu/kernels/matmul.hpp"

#include <algorithm>

#include "backend/matmul.hpp"
#include "cpu/kernels/targets.hpp"
#include "math/numbers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/matmul.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
constexpr int lanes = hn::MaxLanes(hn::ScalableTag<T>());

// The sums take 24 of 32 registers, or 12 of 16.
constexpr int most_vectors = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;

// The part of the depth that a strip's products are taken over.
struct Span {
  int64_t first;
  int64_t last;
};

// Some rows of one strip.
template <typename T, int Rows, int Vectors>
HWY_NOINLINE void multiply_block(const PanelProduct<T>& product, int64_t row, int64_t column,
                                 Span span) {
  const hn::ScalableTag<T> d;
  constexpr int count = Rows * Vectors;
  constexpr int64_t width = int64_t{Vectors} * lanes<T>;
  const int64_t row_stride = product.row_stride;
  const int64_t depth_stride = product.depth_stride;
  const int64_t pitch = product.columns;
  const int64_t right_pitch = product.right_pitch == 0 ? width : product.right_pitch;
  const int64_t strip_start = product.right_pitch == 0 ? column * product.depth : column;
  const int64_t run = backend::running_sum_terms / product.terms;
  for (int64_t first = span.first, last = 0; first < span.last; first = last) {
    // Runs end where they would with no zeros left out, which therefore changes no sum.
    last = std::min(first - first % run + run, span.last);
    hn::Vec<decltype(d)> sums[count];
    CISOID_UNROLL
    for (int s = 0; s < count; ++s) sums[s] = hn::Zero(d);
    for (int term = 0; term < product.terms; ++term) {
      if (term == 1 && product.negates_first) {
        CISOID_UNROLL
        for (int s = 0; s < count; ++s) sums[s] = hn::Neg(sums[s]);
      }
      const T* left = product.left[term] + row * row_stride + first * depth_stride;
      const T* right = product.right[term] + strip_start + first * right_pitch;
      const T* const end = right + (last - first) * right_pitch;
      do {
        hn::Vec<decltype(d)> strip[Vectors];
        CISOID_UNROLL
        for (int v = 0; v < Vectors; ++v) strip[v] = hn::LoadU(d, right + v * lanes<T>);
        CISOID_UNROLL
        for (int r = 0; r < Rows; ++r) {
          const auto factor = hn::Set(d, left[r * row_stride]);
          CISOID_UNROLL
          for (int v = 0; v < Vectors; ++v) {
            sums[r * Vectors + v] = hn::MulAdd(factor, strip[v], sums[r * Vectors + v]);
          }
        }
        left += depth_stride;
        right += right_pitch;
      } while (right != end);
    }
    T* const corner = product.sums + row * pitch + column;
    const bool adds = product.adds || first > span.first;
    CISOID_UNROLL
    for (int s = 0; s < count; ++s) {
      T* const out = corner + s / Vectors * pitch + s % Vectors * lanes<T>;
      hn::StoreU(adds ? sums[s] + hn::LoadU(d, out) : sums[s], d, out);
    }
  }
}

template <typename T, int Rows, int Vectors = most_vectors>
void multiply_strip(const PanelProduct<T>& product, int64_t row, int64_t column, int64_t vectors,
                    Span span) {
  if constexpr (Vectors > 1) {
    if (vectors < Vectors)
      return multiply_strip<T, Rows, Vectors - 1>(product, row, column, vectors, span);
  }
  multiply_block<T, Rows, Vectors>(product, row, column, span);
}

// A filter bank is mostly zeros. This leaves out those at both ends of a strip, but never all.
template <typename T>
Span nonzero_span(const PanelProduct<T>& product, int64_t column) {
  const hn::ScalableTag<T> d;
  const int64_t width = std::min(product.strip_width, product.columns - column);
  const auto is_zero = [&](int64_t t) HWY_ATTR {
    const T* const values = product.right[0] + column * product.depth + t * width;
    for (int64_t k = 0; k < width; k += lanes<T>) {
      if (!hn::AllTrue(d, hn::Eq(hn::LoadU(d, values + k), hn::Zero(d)))) return false;
    }
    return true;
  };
  Span span = {0, product.depth};
  while (span.last > 1 && is_zero(span.last - 1)) --span.last;
  while (span.first + 1 < span.last && is_zero(span.first)) ++span.first;
  return span;
}

// Whether some rows of the left panel are finite, so that their products with zeros are zeros.
template <typename T, int Rows>
bool are_finite(const PanelProduct<T>& product, int64_t row) {
  const hn::ScalableTag<T> d;
  auto zeros = hn::Zero(d);
  for (int64_t next = 0; next < product.depth; next += lanes<T>) {
    const T* const left =
        product.left[0] + row * product.row_stride + std::min(next, product.depth - lanes<T>);
    auto some = hn::Zero(d);
    CISOID_UNROLL
    for (int r = 0; r < Rows; ++r)
      some = hn::MulAdd(hn::LoadU(d, left + r * product.row_stride), hn::Zero(d), some);
    zeros = hn::Add(zeros, some);
  }
  return hn::AllTrue(d, hn::Eq(zeros, hn::Zero(d)));
}

// Takes groups of rows for as long as they fit, and returns the next row. A group stays in the
// first-level cache while the strips pass by. `spans` is null, or has one for each strip.
template <typename T, int Rows>
int64_t multiply_rows(const PanelProduct<T>& product, int64_t row, const Span* spans) {
  for (; row + Rows <= product.rows; row += Rows) {
    const Span* span = spans != nullptr && are_finite<T, Rows>(product, row) ? spans : nullptr;
    for (int64_t column = 0; column < product.columns; column += product.strip_width) {
      const int64_t width = std::min(product.strip_width, product.columns - column);
      multiply_strip<T, Rows>(product, row, column, width / lanes<T>,
                              span == nullptr ? Span{0, product.depth} : *span++);
    }
  }
  return row;
}

template <typename T>
void multiply(const PanelProduct<T>& product) {
  constexpr int64_t most_strips = 32;
  Span nonzero[most_strips];
  int64_t left_out = 0;
  if (product.terms == 1 && product.right_pitch == 0 && product.depth_stride == 1 &&
      product.depth >= 4 * max_lanes && product.columns <= most_strips * product.strip_width) {
    for (int64_t strip = 0; strip * product.strip_width < product.columns; ++strip) {
      nonzero[strip] = nonzero_span(product, strip * product.strip_width);
      left_out += product.depth - (nonzero[strip].last - nonzero[strip].first);
    }
  }
  const Span* const spans = 4 * left_out > product.depth ? nonzero : nullptr;
  const int64_t row = multiply_rows<T, product_rows>(product, 0, spans);
  multiply_rows<T, 1>(product, multiply_rows<T, 2>(product, row, spans), spans);
}

// Some rows of one column.
template <typename T, int Rows>
void take_dots_of(const PanelProduct<T>& product, int64_t row, int64_t column) {
  const hn::ScalableTag<T> d;
  constexpr int64_t run = int64_t{backend::running_sum_terms} * lanes<T>;
  const int64_t row_stride = product.row_stride;
  const int64_t whole = product.depth - product.depth % lanes<T>;
  T totals[Rows] = {};
  for (int term = 0; term < product.terms; ++term) {
    const T* const left = product.left[term] + row * row_stride;
    const T* const right = product.right[term] + column * product.depth;
    for (int64_t first = 0; first < whole; first += run) {
      hn::Vec<decltype(d)> sums[Rows];
      CISOID_UNROLL
      for (int r = 0; r < Rows; ++r) sums[r] = hn::Zero(d);
      for (int64_t t = first, end = std::min(whole, first + run); t < end; t += lanes<T>) {
        const auto factor = hn::LoadU(d, right + t);
        CISOID_UNROLL
        for (int r = 0; r < Rows; ++r) {
          sums[r] = hn::MulAdd(hn::LoadU(d, left + r * row_stride + t), factor, sums[r]);
        }
      }
      CISOID_UNROLL
      for (int r = 0; r < Rows; ++r) totals[r] += hn::GetLane(hn::SumOfLanes(d, sums[r]));
    }
    CISOID_UNROLL
    for (int r = 0; r < Rows; ++r) {
      T rest = 0;
      for (int64_t t = whole; t < product.depth; ++t) rest += left[r * row_stride + t] * right[t];
      totals[r] += rest;
    }
    if (term + 1 == product.terms || !product.negates_first) continue;
    for (T& total : totals) total = -total;
  }
  for (int r = 0; r < Rows; ++r) {
    T& sum = product.sums[(row + r) * product.columns + column];
    sum = product.adds ? sum + totals[r] : totals[r];
  }
}

template <typename T, int Rows = product_rows>
void take_dots(const PanelProduct<T>& product, int64_t row) {
  for (; row + Rows <= product.rows; row += Rows) {
    for (int64_t column = 0; column < product.columns; ++column) {
      take_dots_of<T, Rows>(product, row, column);
    }
  }
  if constexpr (Rows > 1) take_dots<T, Rows == 2 ? 1 : Rows - 2>(product, row);
}

template <typename T>
void take_dots(const PanelProduct<T>& product) {
  take_dots<T>(product, 0);
}

template <typename T>
constexpr MatmulKernels<T> kernels_of = {lanes<T>, most_vectors* lanes<T>, multiply<T>,
                                         take_dots<T>};

MatmulKernels<float> single_products() { return kernels_of<float>; }
MatmulKernels<double> double_products() { return kernels_of<double>; }

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(single_products);
HWY_EXPORT(double_products);

template <>
MatmulKernels<float> matmul_kernels() {
  return HWY_DYNAMIC_DISPATCH(single_products)();
}

template <>
MatmulKernels<double> matmul_kernels() {
  return HWY_DYNAMIC_DISPATCH(double_products)();
}

}  // namespace cisoid::cpu
#endif
