#pragma once

#include <cstdint>

#include "cisoid/dtype.hpp"

namespace cisoid::backend {

// Each is a reducer in math/reducers.hpp, which gives its primitive's `finish` these inputs:
enum class Reduction : std::uint8_t {
  sum,      // 0: the sum, as wide_type of the operand.
  product,  // 0: the mantissa, as wide_type of the operand. 1: the int64 exponent; 0 for integers.
  minimum,  // 0: the extreme. 1: its int64 position among the reduced points, in row-major order.
  maximum,
};

// float64, complex128, uint64 for the unsigned integers, and int64 for the others and for bool.
DType wide_type(DType dtype);

}  // namespace cisoid::backend
