// The innermost loops. Each lookup returns the code for the best vector set that the machine has.
#pragma once

#include <string_view>

#include "backend/op.hpp"
#include "backend/reduction.hpp"
#include "cpu/parts.hpp"
#include "math/numbers.hpp"

namespace cisoid::cpu {

// Such as "AVX2".
std::string_view vector_set();

// The result overlaps no operand, unless the kernel says that it may. See `max_lanes`.
using ComputeKernel = void (*)(AnyParts result, const AnyParts* operands, int64_t count);

// `second` is the type of the second operand, or of the first if there is no other.
ComputeKernel apply_kernel(backend::Op op, DType first, DType second);
ComputeKernel cast_kernel(DType to, DType from);

// Pairs point (row, i), at row * pitch + i in parts, with element row * row_stride + i * stride.
struct Walk {
  int64_t rows;
  int64_t count;
  int64_t pitch;
  int64_t row_stride;
  int64_t stride;

  // The same as one long row, if each row goes on where the last one ended.
  [[nodiscard]] Walk joined() const {
    const bool goes_on = count == pitch && row_stride == count * stride;
    return goes_on ? Walk{1, rows * count, rows * count, 0, stride} : *this;
  }
};

// Memory has any alignment, and complex numbers are interleaved there.
using MoveKernel = void (*)(AnyParts parts, std::byte* memory, const Walk& walk);
MoveKernel load_kernel(DType dtype);
MoveKernel store_kernel(DType dtype);
// These keep a complex number whole, in `re`.
MoveKernel whole_move_kernel(DType dtype, bool is_store);

// Writes `first` plus each point's element number, as int32 or int64.
using IndexKernel = void (*)(AnyParts parts, int64_t first, const Walk& walk);
IndexKernel index_kernel(DType dtype);

// The outputs that `filter` computes together, and the vectors in a row of its operands.
inline constexpr int filter_outputs = 4;
inline constexpr int filter_vectors = 2;

template <typename T>
struct FilterKernels {
  int lanes;
  // Row r of y becomes, or grows by, the sum over k of taps[k * filter_outputs + r] * row k of x.
  void (*filter)(const T* x, const T* taps, int64_t length, T* y, bool add);
  // May read max_lanes past the end of both.
  T (*dot)(const T* a, const T* b, int64_t length);
};

template <typename T>
FilterKernels<T> filter_kernels();
template <>
FilterKernels<float> filter_kernels();
template <>
FilterKernels<double> filter_kernels();

}  // namespace cisoid::cpu
