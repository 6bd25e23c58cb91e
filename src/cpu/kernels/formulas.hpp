// Kernels for the operations that take more than a few instructions.
#pragma once

#include "cpu/kernels.hpp"

namespace cisoid::cpu {

// The letter that backend/op.hpp has for a type.
template <typename T>
inline constexpr char kind_of = math::is_same<T, bool> ? 'b'
                                : math::Integer<T>     ? 'i'
                                : math::Float<T>       ? 'f'
                                                       : 'c';

template <typename T>
constexpr bool takes_type(backend::Op op) {
  return backend::info(op).types.find(kind_of<T>) != std::string_view::npos;
}

// Whether an operation on operands of type T has its kernel here.
template <typename T>
constexpr bool is_formula(backend::Op op) {
  using enum backend::Op;
  if (op == sqrt || op == abs || op == sign || op == divide) return math::ComplexFloat<T>;
  return backend::is_costly(op) || op == hypot || op == floor_divide || op == remainder;
}

ComputeKernel integer_formula_kernel(backend::Op op, DType dtype);
// Null for an operation with no formula yet, and on a machine with no fused multiply-add.
ComputeKernel real_formula_kernel(backend::Op op, DType dtype);
ComputeKernel complex_formula_kernel(backend::Op op, DType dtype);

// The scalar code of src/math, for floating-point types. It touches only `count` points.
ComputeKernel definition_kernel(backend::Op op, DType dtype);
// Runs that at point first + k, for each bit k that is set in `points`.
[[gnu::cold]] void apply_by_definition(backend::Op op, DType dtype, AnyParts result,
                                       const AnyParts* operands, int64_t first,
                                       std::uint64_t points);

template <typename Number>
inline constexpr DType dtype_of_number =
    math::ComplexFloat<Number> ? (sizeof(Number) == 8 ? complex64 : complex128)
                               : (sizeof(Number) == 4 ? float32 : float64);

}  // namespace cisoid::cpu
