// The modes of linear convolution, and the operands that each takes. Errors carry `function`'s
// name.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cisoid/convolution.hpp"
#include "signal/convolution/convolve.hpp"

namespace cisoid::signal {

// The outputs that a mode keeps on one axis.
Span mode_span(Mode mode, int axis, std::int64_t in1_length, std::int64_t in2_length);

void check_equal_dimensions(std::string_view function, const Array& in1, const Array& in2);

// Mode `valid` needs one operand to be at least as long as the other on all of these axes.
void check_nested(std::string_view function, const Array& in1, const Array& in2,
                  const std::vector<int>& axes);

// Checks operands that are convolved over all axes, and gives the mode's span on each.
std::vector<Span> check_linear(std::string_view function, const Array& in1, const Array& in2,
                               Mode mode);

}  // namespace cisoid::signal
