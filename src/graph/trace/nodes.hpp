// The operations that a graph is made of. Each gives a new array, traced inside a formula and
// computed at once outside one.
//
// They take checked arguments: operands on one device, of the stated shapes and types, and axes
// counted from the front. Views need no node; see core::with_layout. Any result may be empty.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "backend/op.hpp"
#include "backend/reduction.hpp"
#include "cisoid/array.hpp"
#include "core/layout.hpp"

namespace cisoid::graph {

using backend::Op;
using backend::Reduction;

// The value, cast to dtype, at every point. It is a run-time input, and no part of the plan.
Array constant(const Scalar& value, DType dtype, const Shape& shape, Device device);

// Each point's coordinate on one axis, as int32 or int64.
Array iota(const Shape& shape, int axis, DType dtype, Device device);

// A copy, converted as math::cast does. Never from complex to real, except to bool.
Array cast(const Array& x, DType dtype);

// x, computed once into memory. Otherwise each load that reads an element-wise value computes it
// again.
Array stored(const Array& x);

// Operands of one shape, with the types that backend/op.hpp allows; dtype is the result's.
Array apply(Op op, DType dtype, const std::vector<Array>& operands);

// x placed at `before` in an array of `shape`, and zeros around it.
Array pad_zeros(const Array& x, const Shape& before, const Shape& shape);

// NumPy's take_along_axis. `indices` is int64 with the result's shape, which is x's on the other
// axes. An index outside the axis gives zero.
Array gather(const Array& x, const Array& indices, int axis);

// A 1-D array with result[positions[p]] = values[p]; a position outside it is skipped. `positions`
// is int64, of values' shape, and names each element of the result exactly once.
Array scatter(const Array& values, const Array& positions, std::int64_t length);

// An array whose elements at `place`, a layout over the row-major result, are `values`.
struct Piece {
  Array values;
  core::Layout place;
};

// Pieces of one dtype that together cover the shape, written in order.
Array assemble(const Shape& shape, const std::vector<Piece>& pieces);

// The two values that backend::Reduction lists; a sum has only the first. Reduced axes are kept,
// with length 1. `axes` ascends, may be empty, and names no axis of length 0.
std::pair<Array, Array> reduce(Reduction reduction, const Array& x, const std::vector<int>& axes);

// The running sum, as backend::wide_type. A naive one of doubles is quicker, but its rounding
// errors add up, so it is for terms that come from single precision.
Array scan(const Array& x, int axis, bool is_naive = false);

// The unscaled Fourier transform along one axis, or two if backend::Spectral allows it. x is
// floating-point, and is best left real if it is real. The result is complex, of x's precision.
Array transform(const Array& x, std::vector<int> axes, bool inverse);

// The same for real samples, if backend::Spectral allows it, and its inverse. The bins run up to
// n / 2 on the last of the axes.
Array transform_real(const Array& x, const std::vector<int>& axes);
Array transform_to_real(const Array& bins, const std::vector<int>& axes, std::int64_t n);

struct PolyphaseRates {
  std::int64_t up;
  std::int64_t down;
  std::int64_t offset;
  std::int64_t outputs;  // outputs * down + offset must not pass 2^62.
};

// backend::Polyphase along an axis of length 1 or more. x is floating-point. `taps` is 1-D, not
// empty, and of x's type or its real type.
Array polyphase(const Array& x, const Array& taps, int axis, const PolyphaseRates& rates);

// backend::Recurrence along an axis of length 1 or more: the output, and the final state. x is
// floating-point. `coefficients` is (sections, 2, order + 1), on the CPU, and float64, or
// complex128 if x is complex too. A state is of x's wide_type. It has x's shape with the sections
// on that axis, and one more axis of `order`.
std::pair<Array, Array> recurrence(const Array& x, const Array& coefficients, int axis,
                                   const std::optional<Array>& initial_state);

// A copy on another device.
Array transfer(const Array& x, Device device);

}  // namespace cisoid::graph
