// Building blocks for formulas along one axis. Axes are counted from the front.
#pragma once

#include <cstdint>

#include "cisoid/array.hpp"

namespace cisoid::ops {

// 0, 1, ..., length - 1. They are int32 where sums of a few of them fit that, since it is cheaper.
Array positions(std::int64_t length, Device device);

// A 1-D array as a view that broadcasts along one axis of an array with ndim axes.
Array along(const Array& line, int axis, int ndim);

// x at the positions that a 1-D integer array names along an axis.
Array select(const Array& x, const Array& line, int axis);

// x with zeros appended along an axis, up to a length that is at least its own.
Array extend(const Array& x, int axis, std::int64_t length);

// A copy of x, rolled along each axis by that axis's shift.
Array rotate(const Array& x, const Shape& shifts);

}  // namespace cisoid::ops
