#include "signal/common/pairs.hpp"

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid::signal {

Array alternate(const Array& x, int axis, int first) { return slice(x, {first, {}, 2}, axis); }

Array interleaved_parts(const Array& z, int axis) {
  Shape in_pairs = z.shape();
  in_pairs.insert(in_pairs.begin() + axis + 1, 2);
  const Array twice = broadcast_to(expand_dims(z, axis + 1), in_pairs);
  const Array is_second = graph::cast(graph::iota(in_pairs, axis + 1, int32, z.device()), bool_);
  Shape shape = z.shape();
  shape[axis] *= 2;
  return reshape(graph::apply(graph::Op::where, core::real_type(z.dtype()),
                              {is_second, imag(twice), real(twice)}),
                 shape);
}

}  // namespace cisoid::signal
