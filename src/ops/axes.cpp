#include "ops/axes.hpp"

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/operands.hpp"

namespace cisoid::ops {

Array positions(std::int64_t length, Device device) {
  return graph::iota({length}, 0, length < (1 << 29) ? int32 : int64, device);
}

Array along(const Array& line, int axis, int ndim) {
  Shape shape(ndim, 1);
  shape[axis] = line.size();
  return reshape(line, shape);
}

Array select(const Array& x, const Array& line, int axis) {
  Shape shape = x.shape();
  shape[axis] = line.size();
  return graph::gather(x, broadcast_to(along(as_type(line, int64), axis, x.ndim()), shape), axis);
}

Array extend(const Array& x, int axis, std::int64_t length) {
  if (x.shape()[axis] == length) return x;
  Shape shape = x.shape();
  shape[axis] = length;
  return graph::pad_zeros(x, Shape(shape.size()), shape);
}

Array rotate(const Array& x, const Shape& shifts) {
  if (x.size() == 0) return copy(x);
  const auto body = [](const Shape& shifts, const Array& x) {
    Array result = x;
    for (int axis = 0; axis < x.ndim(); ++axis) {
      const std::int64_t n = x.shape()[axis];
      const std::int64_t shift = (shifts[axis] % n + n) % n;
      if (shift == 0) continue;
      const Array source = positions(n, x.device()) - shift;
      result = select(result, where(source < 0, source + n, source), axis);
    }
    return copy(result);
  };
  return graph::prepared(body, shifts, x);
}

}  // namespace cisoid::ops
