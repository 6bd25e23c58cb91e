// Writing to the elements that arrays of integers pick.
#pragma once

#include <vector>

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct AssignAtOptions {
  int axis = 0;  ///< The axis of the first array of indices. The others follow it.
};

/// NumPy's x[i, j] = values. The arrays of indices broadcast to one shape, which takes the place of
/// their axes in x's. `values` is broadcast to the shape that results, and cast as by assign.
///
/// A negative index counts from the end. Where an element is picked twice, the last value in
/// row-major order is kept, on every device. The call waits for the device, to throw
/// std::out_of_range for an index past either end before anything is written.
///
///     assign_at(x, {array({2, 0, 2})}, array({7, 8, 9}));  // [0, 0, 0] becomes [8, 0, 9]
void assign_at(const Array& x, const std::vector<Array>& indices, const Operand& values,
               const AssignAtOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
