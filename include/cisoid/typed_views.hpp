// Views that read an array's memory as another type. Those of a fused function's argument
// are read-only.
#pragma once

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// NumPy's x.view(dtype). If the item sizes differ, the last axis changes length: it must be
/// contiguous, and x's rows must start and end at whole items of the new type.
///
/// Throws DTypeError between bool and another type. A traced array goes only between a complex type
/// and that of its parts, and otherwise throws TraceError.
///
///     view_as(array({1.0F, 2.0F}), complex64)  // [1+2i]
[[nodiscard]] Array view_as(const Array& x, DType dtype);

/// NumPy's x.real and x.imag. The imaginary part of a real array is read-only zeros.
[[nodiscard]] Array real_view(const Array& x);
[[nodiscard]] Array imag_view(const Array& x);

}  // namespace cisoid
#pragma GCC visibility pop
