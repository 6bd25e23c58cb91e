#pragma once

#include "cisoid/array.hpp"
#include "cisoid/elementwise.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// The matrix product over the last two axes, as numpy.matmul. The other axes broadcast. A 1-D `a`
/// is a row and a 1-D `b` a column, and the result then lacks that axis. Nothing is conjugated.
///
/// The result has the type of a * b, so integers wrap. Throws std::invalid_argument if an operand
/// is 0-D or the shapes do not fit.
///
///     matmul(reshape(array({1, 2, 3, 4}), {2, 2}), array({1, 10}))  // [21, 43]
Array matmul(const Array& a, const Array& b, const OutOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
