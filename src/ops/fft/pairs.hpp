// Real samples two to a complex number, which halves the work of a real filter. Only samples of one
// signal are ever paired, so that no row affects another.
#pragma once

#include "cisoid/array.hpp"

namespace cisoid::ops {

// Every other element along an axis, from `first` on.
Array alternate(const Array& x, int axis, int first);

// Neighbours along an axis as real and imaginary parts, with a zero if one is left over.
Array in_pairs(const Array& x, int axis);

// The real and imaginary parts in turn, along an axis that so becomes twice as long. A transform's
// stores can do this.
Array interleaved_parts(const Array& z, int axis);

}  // namespace cisoid::ops
