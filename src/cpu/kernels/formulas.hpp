// Kernels for the functions that the scalar code takes from the C library. Their formulas need a
// fused multiply-add, so a machine without one has none of them.
#pragma once

#include "cpu/kernels.hpp"

namespace cisoid::cpu {

// Null for an operation that has no such kernel. All operands are of the floating-point dtype.
ComputeKernel real_formula_kernel(backend::Op op, DType dtype);
ComputeKernel complex_formula_kernel(backend::Op op, DType dtype);

// Runs the scalar code at point first + k, for each bit k that is set in `points`.
[[gnu::cold]] void apply_by_definition(backend::Op op, DType dtype, AnyParts result,
                                       const AnyParts* operands, int64_t first,
                                       std::uint64_t points);

template <typename Number>
inline constexpr DType dtype_of_number =
    math::ComplexFloat<Number> ? (sizeof(Number) == 8 ? complex64 : complex128)
                               : (sizeof(Number) == 4 ? float32 : float64);

}  // namespace cisoid::cpu
