// The order primitive takes four types. The other real ones pass through those, in its programs.
#pragma once

#include "cisoid/array.hpp"

namespace cisoid::ops {

// Values of one of those types that are in the same order as x's, which are real.
Array orderable(const Array& x);

// The values of a dtype that those stand for.
Array from_orderable(const Array& values, DType dtype);

}  // namespace cisoid::ops
