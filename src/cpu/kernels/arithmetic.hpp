// Arithmetic with fewer trips through the cache than one operation on full blocks makes. Each
// step is still rounded, so the bits are the same.
#pragma once

#include "cpu/kernels.hpp"

namespace cisoid::cpu {

// One operation on two operands x and y.
struct Arithmetic {
  backend::Op op;
  DType dtype;
  bool is_reversed = false;  // It is y op x.
  bool is_y_scalar = false;  // Only the first point of a scalar's register is read.
  // x is multiplied by a third operand first.
  enum class Factor : std::uint8_t { none, varying, scalar } factor = Factor::none;
};

// Null if there is no such kernel. Its result may lie where an operand does.
ComputeKernel arithmetic_kernel(const Arithmetic& arithmetic);

// The complex product x * y, where y is first conjugated, multiplied by a real scalar, or both.
// One of the two flags must be set.
ComputeKernel product_kernel(DType dtype, bool is_conjugated, bool is_scaled);

// x * factor + y, where only the factor is real.
ComputeKernel weighted_sum_kernel(DType dtype);

}  // namespace cisoid::cpu
