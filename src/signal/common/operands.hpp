// Bringing two operands to one type and device, and reading them past their ends.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "signal/convolution/convolve.hpp"

namespace cisoid::signal {

// NumPy's common type of a, b and float32. Unlike result_type, it lets int32 widen a float32.
DType filter_type(DType a, DType b);

// int64 if neither is floating-point, and otherwise filter_type.
DType convolution_type(DType a, DType b);

// x in a floating-point type's precision. It stays real if it is real, which halves later work.
Array at_precision(const Array& x, DType dtype);

Array squared_magnitude(const Array& x);

// The shape of a result with these spans, which is the operands' broadcast one on other axes.
Shape result_shape(std::string_view function, const Array& a, const Array& b,
                   const std::vector<Span>& spans);

// x[start : start + length] on each span's axis, with zeros wherever that lies outside x.
Array excerpt(const Array& x, const std::vector<Span>& spans);

}  // namespace cisoid::signal
