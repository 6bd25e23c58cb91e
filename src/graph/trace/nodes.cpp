#include "graph/trace/nodes.hpp"

#include <algorithm>
#include <cstring>

#include "core/array_state.hpp"
#include "core/dtypes.hpp"
#include "graph/trace/formula.hpp"
#include "graph/run/memory.hpp"
#include "graph/trace/trace.hpp"
#include "math/numbers.hpp"

namespace cisoid::graph {
namespace {

Array record(Node node, std::span<const Array> inputs = {}) {
  Trace* trace = Trace::current();
  if (trace == nullptr) return formula([&] { return record(std::move(node), inputs); });
  for (const Array& input : inputs) {
    trace->check_member(input);
    if (node.size() != 0) node.inputs.push_back(trace->node_of(input));
  }
  return trace->add(std::move(node));
}

Array record(Node node, const Array& input) { return record(std::move(node), {&input, 1}); }

// A node with x's dtype, device and shape.
Node like(Kind kind, const Array& x) { return {kind, x.dtype(), x.device(), x.shape()}; }

backend::ScalarBytes bytes_of(const Scalar& number, DType dtype) {
  backend::ScalarBytes result;
  core::visit_dtype(dtype, [&]<typename T>(std::type_identity<T>) {
    T value;
    if constexpr (is_complex(dtype_of<T>)) {
      value = T(number.value());
    } else if (is_inexact(number.dtype())) {
      value = dtype == bool_ ? static_cast<T>(number.value() != 0.0)
                             : math::cast<T>(number.value().real());
    } else if (number.dtype() == uint64) {
      value = static_cast<T>(static_cast<std::uint64_t>(number.integer()));
    } else {
      value = static_cast<T>(number.integer());
    }
    std::memcpy(result.bytes.data(), &value, sizeof value);
  });
  return result;
}

// x, or a copy of it if it lies in memory with gaps or off its alignment. The planner stores a
// computed array densely by itself.
Array dense(const Array& x) {
  const bool in_memory = core::ArrayState::of(x).buffer != nullptr && x.size() != 0;
  const bool awkward = in_memory && (!x.is_contiguous() || alignment_of(x) < itemsize(x.dtype()));
  return awkward ? cast(x, x.dtype()) : x;
}

}  // namespace

Array constant(const Scalar& value, DType dtype, const Shape& shape, Device device) {
  return formula([&] {
    Trace& trace = *Trace::current();
    trace.scalars.push_back(bytes_of(value, dtype));
    Node node{Kind::constant, dtype, device, shape};
    node.slot = static_cast<int>(trace.scalars.size()) - 1;
    return trace.add(std::move(node));
  });
}

Array iota(const Shape& shape, int axis, DType dtype, Device device) {
  return record(
      {.kind = Kind::iota, .dtype = dtype, .device = device, .shape = shape, .axis = axis});
}

Array cast(const Array& x, DType dtype) {
  return record({Kind::cast, dtype, x.device(), x.shape()}, x);
}

Array apply(Op op, DType dtype, const std::vector<Array>& operands) {
  Node node = like(Kind::apply, operands.front());
  node.dtype = dtype;
  node.op = op;
  return record(std::move(node), operands);
}

Array pad_zeros(const Array& x, const Shape& before, const Shape& shape) {
  if (x.size() == 0) return constant(0, x.dtype(), shape, x.device());
  Node node{Kind::pad, x.dtype(), x.device(), shape};
  node.before = before;
  return record(std::move(node), x);
}

Array gather(const Array& x, const Array& indices, int axis) {
  if (x.size() == 0) return constant(0, x.dtype(), indices.shape(), x.device());
  Node node{Kind::gather, x.dtype(), x.device(), indices.shape()};
  node.axis = axis;
  return record(std::move(node), std::array{x, indices});
}

Array scatter(const Array& values, const Array& positions, std::int64_t length) {
  return record({Kind::scatter, values.dtype(), values.device(), {length}},
                std::array{values, positions});
}

Array assemble(const Shape& shape, const std::vector<Piece>& pieces) {
  Node node = like(Kind::assemble, pieces.front().values);
  node.shape = shape;
  std::vector<Array> inputs;
  for (const Piece& piece : pieces) {
    if (piece.values.size() == 0) continue;
    inputs.push_back(piece.values);
    node.layouts.push_back(piece.place);
  }
  return record(std::move(node), inputs);
}

std::pair<Array, Array> reduce(Reduction reduction, const Array& x, const std::vector<int>& axes) {
  const std::vector<Array> values = formulas([&] {
    Node node = like(Kind::reduce, x);
    node.reduction = reduction;
    node.axes = axes;
    for (const int axis : axes) node.shape[axis] = 1;
    if (reduction == Reduction::sum || reduction == Reduction::product) {
      node.dtype = backend::wide_type(x.dtype());
    }
    const Array first = record(std::move(node), x);
    if (reduction == Reduction::sum) return std::vector{first, Array()};
    return std::vector{first, record({Kind::second, int64, x.device(), first.shape()}, first)};
  });
  return {values[0], values[1]};
}

Array scan(const Array& x, int axis, bool is_plain) {
  Node node{Kind::scan, backend::wide_type(x.dtype()), x.device(), x.shape()};
  node.is_plain = is_plain;
  node.axis = axis;
  return record(std::move(node), x);
}

Array transform(const Array& x, int axis, bool inverse) {
  Node node{Kind::transform, core::complex_type(x.dtype()), x.device(), x.shape()};
  node.axes = {axis};
  node.inverse = inverse;
  return record(std::move(node), x);
}

bool transforms_plane(Device device, DType dtype, const Shape& shape, int first_axis,
                      int second_axis) {
  const std::int64_t points = shape[first_axis] * shape[second_axis];
  return !backend::prefers_shared_kernel(points, core::element_count(shape) / points) &&
         shape[second_axis] > 1 &&
         backend_for(device).filter_cost(core::complex_type(dtype), shape[first_axis],
                                         shape[second_axis]);
}

Array transform_plane(const Array& x, int first_axis, int second_axis, bool inverse) {
  Node node{Kind::transform, core::complex_type(x.dtype()), x.device(), x.shape()};
  node.axes = {std::min(first_axis, second_axis), std::max(first_axis, second_axis)};
  node.inverse = inverse;
  return record(std::move(node), x);
}

bool transforms_real(Device device, DType dtype, std::int64_t n) {
  return backend_for(device).takes_real_transform(core::complex_type(dtype), n);
}

Array transform_real(const Array& x, const std::vector<int>& axes) {
  Node node{Kind::transform, core::complex_type(x.dtype()), x.device(), x.shape()};
  node.shape[axes.back()] = x.shape()[axes.back()] / 2 + 1;
  node.axes = axes;
  node.is_real = true;
  return record(std::move(node), x);
}

Array transform_to_real(const Array& bins, const std::vector<int>& axes, std::int64_t n) {
  Node node{Kind::transform, core::real_type(bins.dtype()), bins.device(), bins.shape()};
  node.shape[axes.back()] = n;
  node.axes = axes;
  node.inverse = node.is_real = true;
  return record(std::move(node), bins);
}

Array polyphase(const Array& x, const Array& taps, int axis, const PolyphaseRates& rates) {
  return formula([&] {
    Node node = like(Kind::polyphase, x);
    node.shape[axis] = rates.outputs;
    node.axis = axis;
    node.rates = rates;
    return record(std::move(node), std::array{x, dense(taps)});
  });
}

Array transfer(const Array& x, Device device) {
  backend_for(device);
  return formula([&] { return record({Kind::transfer, x.dtype(), device, x.shape()}, dense(x)); });
}

}  // namespace cisoid::graph
