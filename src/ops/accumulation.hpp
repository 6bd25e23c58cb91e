// The type rules that sums, products and running sums share.
#pragma once

#include <optional>
#include <string_view>

#include "backend/reduction.hpp"
#include "core/dtypes.hpp"
#include "ops/operands.hpp"

namespace cisoid::ops {

// The result's type: the one asked for, or else x's with integers widened.
inline DType check_total_type(std::string_view function, const Array& x,
                              std::optional<DType> asked) {
  const DType dtype =
      asked.value_or(is_inexact(x.dtype()) ? x.dtype() : backend::wide_type(x.dtype()));
  check_cast(function, x.dtype(), dtype);
  return dtype;
}

// x as it is accumulated for a result of dtype. Only its kind changes: accumulators are wide
// anyway, and integers wrap to the same result whether they are narrowed before or after.
inline Array terms(const Array& x, DType dtype) {
  if (is_inexact(dtype)) return as_type(x, core::inexact_type(x.dtype()));
  return dtype == bool_ || is_inexact(x.dtype()) ? as_type(x, dtype) : x;
}

}  // namespace cisoid::ops
