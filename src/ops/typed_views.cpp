#include "cisoid/typed_views.hpp"

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid {
namespace {

// A write to a copy would be lost, so it is refused.
Array read_only(const Array& x) { return core::with_layout(x, core::layout_of(x), false); }

Array retyped(const Array& x, DType dtype, core::Layout layout) {
  core::ArrayState state = core::ArrayState::of(x);
  state.dtype = dtype;
  state.layout = std::move(layout);
  return core::ArrayState::make(std::move(state));
}

// A fused function cannot write to its arguments, so their views need not follow them.
Array traced_view(const Array& x, const graph::TypedViews::Read& read,
                  graph::TypedViews::Merge merge) {
  if (!graph::is_tracing() || !graph::is_computed(x)) return read_only(read(x));
  return graph::Trace::current()->typed_views.add(x, read, std::move(merge));
}

Array part_view(const Array& z, int part) {
  if (core::is_traced(z)) {
    return traced_view(
        z, [part](const Array& base) { return part == 0 ? real(base) : imag(base); },
        [part](const Array& base, const Array& view) {
          return part == 0 ? make_complex(view, imag(base)) : make_complex(real(base), view);
        });
  }
  core::Layout layout = core::layout_of(z);
  for (std::int64_t& stride : layout.strides) stride *= 2;
  layout.offset = 2 * layout.offset + part;
  return retyped(z, core::real_type(z.dtype()), std::move(layout));
}

// Real numbers from the parts of complex ones, or the reverse.
Array regrouped(const Array& x, const Shape& shape) {
  if (!is_complex(x.dtype())) return make_complex(slice(x, {0, {}, 2}), slice(x, {1, {}, 2}));
  return reshape(stack({ravel(real(x)), ravel(imag(x))}, {.axis = 1}), shape);
}

Array traced_view_as(const Array& x, DType dtype, const Shape& shape) {
  if (core::real_type(x.dtype()) != core::real_type(dtype)) {
    core::fail<TraceError>("view",
                           "a traced array has no memory to read as {}; use astype, or "
                           "take the view outside fuse",
                           name(dtype));
  }
  return traced_view(
      x, [shape](const Array& base) { return regrouped(base, shape); },
      [](const Array& base, const Array& view) { return regrouped(view, base.shape()); });
}

}  // namespace

Array view_as(const Array& x, DType dtype) {
  if (dtype == x.dtype()) return x;
  if (dtype == bool_ || x.dtype() == bool_) {
    core::fail<DTypeError>("view", "a bool's byte must stay 0 or 1; use astype");
  }
  const int from = itemsize(x.dtype());
  const int to = itemsize(dtype);
  core::Layout layout = core::layout_of(x);
  if (from != to) {
    if (x.ndim() == 0 || layout.shape.back() * from % to != 0) {
      core::fail("view", "the last axis of shape {} of {} does not hold a whole number of {}",
                 core::format_shape(x.shape()), name(x.dtype()), name(dtype));
    }
    layout.shape.back() = layout.shape.back() * from / to;
    core::check_shape("view", layout.shape);
  }
  if (x.size() == 0) return graph::constant(0, dtype, layout.shape, x.device());
  if (core::is_traced(x)) return traced_view_as(x, dtype, layout.shape);
  if (from == to) return retyped(x, dtype, std::move(layout));

  if (x.shape().back() > 1 && x.strides().back() != 1) {
    core::fail("view", "the last axis must be contiguous to change the item size; copy it first");
  }
  const auto rescale = [&](std::int64_t& elements) {
    if (elements * from % to != 0) {
      core::fail("view", "a row starts partway into an item of {}; copy it first", name(dtype));
    }
    elements = elements * from / to;
  };
  rescale(layout.offset);
  for (int axis = 0; axis < x.ndim() - 1; ++axis) {
    if (layout.shape[axis] > 1) rescale(layout.strides[axis]);
  }
  layout.strides.back() = 1;
  return retyped(x, dtype, std::move(layout));
}

Array real_view(const Array& x) { return is_complex(x.dtype()) ? part_view(x, 0) : x; }

Array imag_view(const Array& x) {
  return is_complex(x.dtype()) ? part_view(x, 1) : read_only(imag(x));
}

}  // namespace cisoid
