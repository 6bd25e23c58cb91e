#include "ops/orderable.hpp"

#include <limits>

#include "ops/operands.hpp"

namespace cisoid::ops {
namespace {

// Unsigned integers that have been cast to signed ones are in order once this is done.
Array with_sign_bit_flipped(const Array& x) {
  return bitwise_xor(x, x.dtype() == int32 ? std::numeric_limits<std::int32_t>::min()
                                           : std::numeric_limits<std::int64_t>::min());
}

bool needs_every_bit(DType dtype) { return dtype == uint32 || dtype == uint64; }

}  // namespace

Array orderable(const Array& x) {
  if (is_inexact(x.dtype())) return x;
  const Array values = as_type(x, itemsize(x.dtype()) == 8 ? int64 : int32);
  return needs_every_bit(x.dtype()) ? with_sign_bit_flipped(values) : values;
}

Array from_orderable(const Array& values, DType dtype) {
  return as_type(needs_every_bit(dtype) ? with_sign_bit_flipped(values) : values, dtype);
}

}  // namespace cisoid::ops
