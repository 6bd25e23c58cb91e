#include "ops/fft/pairs.hpp"

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/axes.hpp"

namespace cisoid::ops {

Array alternate(const Array& x, int axis, int first) { return slice(x, {first, {}, 2}, axis); }

Array in_pairs(const Array& x, int axis) {
  const Array evens = alternate(x, axis, 0);
  return make_complex(evens, extend(alternate(x, axis, 1), axis, evens.shape()[axis]));
}

Array interleaved_parts(const Array& z, int axis) {
  Shape doubled = z.shape();
  doubled.insert(doubled.begin() + axis + 1, 2);
  const Array twice = broadcast_to(expand_dims(z, axis + 1), doubled);
  const Array is_second = graph::cast(graph::iota(doubled, axis + 1, int32, z.device()), bool_);
  Shape shape = z.shape();
  shape[axis] *= 2;
  return reshape(graph::apply(graph::Op::where, core::real_type(z.dtype()),
                              {is_second, imag(twice), real(twice)}),
                 shape);
}

}  // namespace cisoid::ops
