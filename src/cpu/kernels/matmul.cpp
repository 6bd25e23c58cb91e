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

// Some rows of one strip.
template <typename T, int Rows, int Vectors>
HWY_NOINLINE void multiply_block(const PanelProduct<T>& product, int64_t row, int64_t column) {
  const hn::ScalableTag<T> d;
  constexpr int count = Rows * Vectors;
  constexpr int64_t width = int64_t{Vectors} * lanes<T>;
  const int64_t row_stride = product.row_stride;
  const int64_t depth_stride = product.depth_stride;
  const int64_t pitch = product.columns;
  const int64_t right_pitch = product.right_pitch == 0 ? width : product.right_pitch;
  const int64_t strip_start = product.right_pitch == 0 ? column * product.depth : column;
  const int64_t run = backend::running_sum_terms / product.terms;
  for (int64_t first = 0; first < product.depth; first += run) {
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
      const T* const end = right + std::min(run, product.depth - first) * right_pitch;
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
    const bool adds = product.adds || first > 0;
    CISOID_UNROLL
    for (int s = 0; s < count; ++s) {
      T* const out = corner + s / Vectors * pitch + s % Vectors * lanes<T>;
      hn::StoreU(adds ? sums[s] + hn::LoadU(d, out) : sums[s], d, out);
    }
  }
}

template <typename T, int Rows, int Vectors = most_vectors>
void multiply_strip(const PanelProduct<T>& product, int64_t row, int64_t column, int64_t vectors) {
  if constexpr (Vectors > 1) {
    if (vectors < Vectors)
      return multiply_strip<T, Rows, Vectors - 1>(product, row, column, vectors);
  }
  multiply_block<T, Rows, Vectors>(product, row, column);
}

// Takes groups of rows for as long as they fit, and returns the next row. A group stays in the
// first-level cache while the strips pass by.
template <typename T, int Rows>
int64_t multiply_rows(const PanelProduct<T>& product, int64_t row) {
  for (; row + Rows <= product.rows; row += Rows) {
    for (int64_t column = 0; column < product.columns; column += product.strip_width) {
      const int64_t width = std::min(product.strip_width, product.columns - column);
      multiply_strip<T, Rows>(product, row, column, width / lanes<T>);
    }
  }
  return row;
}

template <typename T>
void multiply(const PanelProduct<T>& product) {
  const int64_t row = multiply_rows<T, product_rows>(product, 0);
  multiply_rows<T, 1>(product, multiply_rows<T, 2>(product, row));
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
