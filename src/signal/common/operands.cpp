#include "signal/common/operands.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid::signal {

DType filter_type(DType a, DType b) {
  const auto holding = [](DType dtype) {
    return is_inexact(dtype) ? dtype : itemsize(dtype) <= 2 ? float32 : float64;
  };
  return result_type(holding(a), holding(b));
}

DType convolution_type(DType a, DType b) {
  return is_inexact(a) || is_inexact(b) ? filter_type(a, b) : int64;
}

Array at_precision(const Array& x, DType dtype) {
  const DType wanted = is_complex(x.dtype()) ? core::complex_type(dtype) : core::real_type(dtype);
  return x.dtype() == wanted ? x : graph::cast(x, wanted);
}

Array squared_magnitude(const Array& x) {
  return is_complex(x.dtype()) ? square(real(x)) + square(imag(x)) : square(x);
}

Shape result_shape(std::string_view function, const Array& a, const Array& b,
                   const std::vector<Span>& spans) {
  Shape shape = a.shape();
  for (int axis = 0; axis < a.ndim(); ++axis) {
    const std::int64_t other = b.shape()[axis];
    if (const auto span = std::ranges::find(spans, axis, &Span::axis); span != spans.end()) {
      shape[axis] = span->length;
    } else if (shape[axis] == 1) {
      shape[axis] = other;
    } else if (other != 1 && other != shape[axis]) {
      core::fail(function, "shapes {} and {} do not broadcast on axis {}",
                 core::format_shape(a.shape()), core::format_shape(b.shape()), axis);
    }
  }
  core::check_shape(function, shape);
  return shape;
}

Array excerpt(const Array& x, const std::vector<Span>& spans) {
  Array inside = x;
  Shape before(x.ndim(), 0);
  Shape shape = x.shape();
  for (const auto& [axis, start, length] : spans) {
    const std::int64_t first = std::clamp<std::int64_t>(start, 0, shape[axis]);
    const std::int64_t end = std::clamp<std::int64_t>(start + length, 0, shape[axis]);
    if (end - first < shape[axis]) inside = slice(inside, {first, end}, axis);
    before[axis] = first - start;
    shape[axis] = length;
  }
  if (inside.shape() == shape) return inside;
  if (inside.size() == 0) return graph::constant(0, x.dtype(), shape, x.device());
  return graph::pad_zeros(inside, before, shape);
}

}  // namespace cisoid::signal
