#include "graph/trace/nodes.hpp"

#include <algorithm>
#include <cstring>

#include "core/array_state.hpp"
#include "core/dtypes.hpp"
#include "graph/run/memory.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/record.hpp"
#include "graph/trace/trace.hpp"
#include "math/numbers.hpp"

namespace cisoid::graph {
namespace {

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

}  // namespace

Array constant(const Scalar& value, DType dtype, const Shape& shape, Device device) {
  return formula([&] {
    Trace& trace = *Trace::current();
    trace.scalars.push_back(bytes_of(value, dtype));
    return trace.add(
        {kind::Constant{static_cast<int>(trace.scalars.size()) - 1}, dtype, device, shape});
  });
}

Array iota(const Shape& shape, int axis, DType dtype, Device device) {
  return record({kind::Iota{axis}, dtype, device, shape});
}

Array cast(const Array& x, DType dtype) {
  return record({kind::Cast{}, dtype, x.device(), x.shape()}, x);
}

Array stored(const Array& x) { return record(like(x, kind::Stored{}), x); }

Array apply(Op op, DType dtype, const std::vector<Array>& operands) {
  return record({kind::Apply{op}, dtype, operands[0].device(), operands[0].shape()}, operands);
}

Array pad_zeros(const Array& x, const Shape& before, const Shape& shape) {
  if (x.size() == 0) return constant(0, x.dtype(), shape, x.device());
  return record({kind::Pad{before}, x.dtype(), x.device(), shape}, x);
}

Array gather(const Array& x, const Array& indices, int axis) {
  if (x.size() == 0) return constant(0, x.dtype(), indices.shape(), x.device());
  return record({kind::Gather{axis}, x.dtype(), x.device(), indices.shape()},
                std::array{x, indices});
}

Array scatter(const Array& values, const Array& positions, std::int64_t length) {
  return record({kind::Scatter{}, values.dtype(), values.device(), {length}},
                std::array{values, positions});
}

Array assemble(const Shape& shape, const std::vector<Piece>& pieces) {
  kind::Assemble kind;
  std::vector<Array> inputs;
  for (const Piece& piece : pieces) {
    if (piece.values.size() == 0) continue;
    inputs.push_back(piece.values);
    kind.places.push_back(piece.place);
  }
  const Array& first = pieces.front().values;
  return record({std::move(kind), first.dtype(), first.device(), shape}, inputs);
}

std::pair<Array, Array> reduce(Reduction reduction, const Array& x, const std::vector<int>& axes) {
  const std::vector<Array> values = formulas([&] {
    Node node = like(x, kind::Reduce{reduction, axes});
    for (const int axis : axes) node.shape[axis] = 1;
    if (reduction == Reduction::sum || reduction == Reduction::product) {
      node.dtype = backend::wide_type(x.dtype());
    }
    const Array first = record(std::move(node), x);
    if (reduction == Reduction::sum) return std::vector{first, Array()};
    return std::vector{first, record({kind::Result{1}, int64, x.device(), first.shape()}, first)};
  });
  return {values[0], values[1]};
}

Array scan(const Array& x, int axis, bool is_naive) {
  return record({kind::Scan{axis, is_naive}, backend::wide_type(x.dtype()), x.device(), x.shape()},
                x);
}

Array transform(const Array& x, std::vector<int> axes, bool inverse) {
  std::ranges::sort(axes);
  return record(
      {kind::Transform{axes, inverse}, core::complex_type(x.dtype()), x.device(), x.shape()}, x);
}

Array transform_real(const Array& x, const std::vector<int>& axes) {
  Node node{kind::Transform{axes, false, true}, core::complex_type(x.dtype()), x.device(),
            x.shape()};
  node.shape[axes.back()] = x.shape()[axes.back()] / 2 + 1;
  return record(std::move(node), x);
}

Array transform_to_real(const Array& bins, const std::vector<int>& axes, std::int64_t n) {
  Node node{kind::Transform{axes, true, true}, core::real_type(bins.dtype()), bins.device(),
            bins.shape()};
  node.shape[axes.back()] = n;
  return record(std::move(node), bins);
}

Array polyphase(const Array& x, const Array& taps, int axis, const PolyphaseRates& rates) {
  return formula([&] {
    Node node = like(x, kind::Polyphase{axis, rates});
    node.shape[axis] = rates.outputs;
    return record(std::move(node), std::array{x, dense(taps)});
  });
}

std::pair<Array, Array> recurrence(const Array& x, const Array& coefficients, int axis,
                                   const std::optional<Array>& initial_state) {
  const std::vector<Array> values = formulas([&] {
    std::vector inputs = {x, dense(coefficients)};
    if (initial_state) inputs.push_back(*initial_state);
    const Array y = record(like(x, kind::Recurrence{axis}), inputs);
    Node state{kind::Result{0}, backend::wide_type(x.dtype()), x.device(), x.shape()};
    state.shape[axis] = coefficients.shape()[0];
    state.shape.push_back(coefficients.shape()[2] - 1);
    return std::vector{y, record(std::move(state), y)};
  });
  return {values[0], values[1]};
}

Array transfer(const Array& x, Device device) {
  backend_for(device);
  return formula(
      [&] { return record({kind::Transfer{}, x.dtype(), device, x.shape()}, dense(x)); });
}

}  // namespace cisoid::graph
